/* Storms with streamed textures, a slow source, a busy host and a heavier world. */
#include "tools/fixtures.h"

#include <stdlib.h>
#include <string.h>

TestSuite(storm_loads, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static const char *const ways[] = {"base-level", "swap"};

#define storm_all(...) succeeded(run_storm("--content", "all", __VA_ARGS__))
#define storm_tile(...) storm_all("--tile", "32,32", __VA_ARGS__)

Test(storm_loads, a_streamed_tile_ends_as_a_whole_one_does)
{
    scratch_generate(1, 1);
    command_result whole = storm_tile("--mode", "sync");
    cr_expect_eq(json_number(whole.json, "runs.0.reads.refinements"), 0);
    for (size_t i = 0; i < 2; i++) {
        command_result streamed = storm_tile("--texture-streaming", "on", "--refine-by", ways[i]);
        const cJSON *run = json_at(streamed.json, "runs.0");
        cr_expect_str_eq(json_string(run, "scene_hash"), json_string(whole.json, "runs.0.scene_hash"));
        cr_expect_str_eq(json_string(run, "world_hash"), json_string(whole.json, "runs.0.world_hash"));
        cr_expect(cJSON_Compare(json_at(run, "renderer_bytes"), json_at(whole.json, "runs.0.renderer_bytes"),
                                true));
        cr_expect_gt(json_number(run, "reads.refinements"), 0);
        cr_expect_gt(json_number(run, "ms_to_full_detail"), json_number(run, "ms_to_complete"));
        command_free(&streamed);
    }
    command_free(&whole);
}

#define storm_standing(...) storm_all("--scenario", "stand", "--at", "32,32", "--mode", "sync", __VA_ARGS__)

Test(storm_loads, detail_is_full_near_the_camera_and_less_beyond)
{
    scratch_generate(2, 1);
    command_result whole = storm_standing("--detail-yards", "5");
    cr_expect(cJSON_IsNull(json_at(whole.json, "runs.0.nearest_coarse_yards")));
    for (size_t i = 0; i < 2; i++) {
        command_result streamed =
            storm_standing("--detail-yards", "5", "--texture-streaming", "on", "--refine-by", ways[i]);
        cr_expect_gt(json_number(streamed.json, "runs.0.nearest_coarse_yards"), 5);
        cr_expect_lt(json_number(streamed.json, "runs.0.nearest_coarse_yards"), 800);
        cr_expect_lt(json_number(streamed.json, "runs.0.renderer_bytes.textures"),
                     json_number(whole.json, "runs.0.renderer_bytes.textures"));
        command_free(&streamed);
    }
    command_free(&whole);
}

Test(storm_loads, a_streamed_flight_ends_on_one_scene_and_its_refinement_is_shown)
{
    scratch_generate(2, 1);
    test_path plot = temp_dir_path(&scratch, "plot.svg");
    test_path trace = temp_dir_path(&scratch, "trace.json");
    command_result result =
        storm_all("--scenario", "flight", "--frames", "30", "--period", "20", "--texture-streaming", "on",
                  "--refine-by", "swap", "--plot", plot.text, "--trace", trace.text);
    cr_expect_str_eq(json_string(result.json, "runs.0.world_hash"),
                     json_string(result.json, "runs.1.world_hash"));
    char *svg = test_read_file(plot.text, NULL);
    cr_expect(strstr(svg, " reads<") && strstr(svg, " refined<"));
    cr_expect(!strstr(svg, ">0 reads<") && !strstr(svg, ">0 refined<"));
    char *events = test_read_file(trace.text, NULL);
    cr_expect(strstr(events, "\"cat\":\"read\"") && strstr(events, "\"cat\":\"refinement\""));
    free(svg);
    free(events);
    command_free(&result);
}

Test(storm_loads, slow_reads_a_hung_one_and_busy_threads_leave_the_scene_as_it_is)
{
    scratch_generate(1, 1);
    command_result plain = storm_tile("--mode", "sync");
    command_result loaded = storm_tile("--mode", "roost", "--workers", "2", "--worker-priority", "normal",
                                       "--read-ms", "0.1", "--hang-read", ".BLP", "--busy-threads", "1");
    cr_expect_str_eq(json_string(loaded.json, "runs.0.world_hash"),
                     json_string(plain.json, "runs.0.world_hash"));
    expect_words(json_string(loaded.json, "runs.0.hung_read.path"), ".blp");
    cr_expect_eq(json_number(loaded.json, "busy_threads"), 1);
    cr_expect_gt(json_number(loaded.json, "runs.0.memory.renderer_pool_bytes"),
                 json_number(loaded.json, "runs.0.renderer_bytes.textures"));
    command_free(&plain);
    command_free(&loaded);
}

Test(storm_loads, a_read_that_hangs_on_the_only_thread_is_let_go)
{
    scratch_generate(1, 1);
    command_result result = storm_tile("--mode", "sync", "--hang-read", ".m2");
    cr_expect(cJSON_IsTrue(json_at(result.json, "runs.0.hung_read.stalled")));
    command_free(&result);
}

Test(storm_loads, wrong_usage_names_the_flag)
{
    expect_refusal(command_run("storm", "--busy-threads", "off"), 2, "from 0 to 1024, or all");
    expect_refusal(command_run("soak", "--read-ms", "-1"), 2, "--read-ms");
    expect_refusal(run_storm("--weight", "real"), 2, "--weight: applies to the generated world");
    expect_refusal(command_run("tune", STORM_FLAGS, "--form", "mpq"), 2, "--form: applies");
}
