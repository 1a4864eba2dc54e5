#include "worlds.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(storm, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

/* What holds for every storm. Returns its first run. */
static const cJSON *check_runs(const command_result *result, int count)
{
    const cJSON *runs = json_at(result->json, "runs");
    cr_assert_eq(cJSON_GetArraySize(runs), count);
    for (const cJSON *run = runs->child; run; run = run->next) {
        cr_expect_str_eq(json_string(run, "scene_hash"), json_string(runs, "0.scene_hash"));
        cr_expect_gt(json_number(run, "placements.materialized"), 1000);
        cr_expect_eq(json_number(run, "placements.failed"), 0);
        cr_expect_eq(json_number(run, "requests.made"),
                     json_number(run, "requests.complete") + json_number(run, "requests.cancelled"));
        cr_expect_gt(json_number(run, "frames_to_complete"), 0);
        cr_expect_gt(json_number(run, "memory.peak_bytes"), 0);
        cr_expect_eq(json_number(run, "memory.final_bytes"), 0);
        int frames = (int)json_number(run, "frames_with_work");
        cr_expect_eq(cJSON_GetArraySize(json_at(run, "samples.wall_ms")), frames);
        cr_expect_eq(cJSON_GetArraySize(json_at(run, "samples.cpu_ms")), frames);
    }
    return runs->child;
}

Test(storm, modes_differ_in_their_limits_and_not_in_their_scene)
{
    scratch_generate(2, 1);
    command_result plain = succeeded(run_storm("--tile", "31,32", "--tile", "32,32", "--permits-build", "4"));
    const cJSON *run = check_runs(&plain, 3);
    cr_expect_str_eq(json_string(run, "mode"), "roost");
    cr_expect_gt(json_number(run, "budget_use"), 0);
    cr_expect_str_eq(json_string(run->next, "mode"), "sync");
    cr_expect_eq(json_number(run->next, "settings.workers"), 0);
    cr_expect_geq(json_number(run->next, "frames_to_complete"), json_number(run->next, "reads.total") / 16);
    cr_expect_gt(json_number(run->next->next, "settings.workers"), 0);
    cr_expect_str_eq(json_string(run->next->next, "settings.permits_build"), "off");
    cr_expect(cJSON_IsNull(json_at(run->next->next, "budget_use")));

    command_result varied =
        succeeded(run_storm("--tile", "32,32", "--tile", "31,32", "--mode", "roost", "--workers", "3",
                            "--animate", "*", "--static-batch-limit", "7"));
    cr_expect_str_eq(json_string(check_runs(&varied, 1), "scene_hash"), json_string(run, "scene_hash"));
    cr_expect_gt(json_number(varied.json, "runs.0.animated"), 0);
    command_free(&plain);
    command_free(&varied);
}

Test(storm, sync_loads_as_many_files_a_frame_as_it_is_told)
{
    scratch_generate(2, 1);
    command_result slow = succeeded(run_storm("--frames", "1", "--mode", "sync", "--sync-loads", "3"));
    const cJSON *run = check_runs(&slow, 1);
    double least_frames = json_number(run, "reads.total") / 3;
    cr_expect_eq(json_number(run, "sync_loads"), 3);
    cr_expect_geq(json_number(run, "frames_to_complete"), least_frames);
    cr_expect_leq(json_number(run, "frames_to_complete"), least_frames + 2);

    command_result at_once = succeeded(run_storm("--frames", "1", "--sync-loads", "off"));
    const cJSON *sync = check_runs(&at_once, 3)->next;
    cr_expect_str_eq(json_string(sync, "sync_loads"), "off");
    cr_expect_eq(json_number(sync, "frames_to_complete"), 1);
    cr_expect_str_eq(json_string(sync, "scene_hash"), json_string(run, "scene_hash"));
    cr_expect(!cJSON_HasObjectItem(sync->next, "sync_loads"), "the other modes do not heed it");
    command_free(&slow);
    command_free(&at_once);
}

Test(storm, teleport_cycles_over_blocks)
{
    scratch_generate(6, 1);
    command_result result = succeeded(run_storm("--frames", "40", "--period", "10"));
    cr_expect_eq(json_number(check_runs(&result, 3), "requests.made"), 5 + 1 + 5 + 1);
    command_free(&result);
}

Test(storm, teleport_on_a_single_block_loads_it_again)
{
    scratch_generate(1, 1);
    command_result result =
        succeeded(run_storm("--frames", "400", "--period", "200", "--mode", "sync", "--skip-idle"));
    const cJSON *run = check_runs(&result, 1);
    cr_expect_eq(json_number(run, "instances_created"), 2 * json_number(run, "placements.materialized"));
    command_free(&result);
}

Test(storm, flight_leaves_tiles_and_returns_to_them)
{
    scratch_generate(3, 1);
    command_result result = succeeded(run_storm("--scenario", "flight", "--frames", "100", "--period", "20",
                                                "--load-radius", "1", "--up-axis", "y"));
    const cJSON *run = check_runs(&result, 3);
    cr_expect_gt(json_number(run->next, "requests.made"), 3);
    command_free(&result);
}

Test(storm, border_reads_no_file_twice)
{
    scratch_generate(1, 5);
    command_result result = succeeded(run_storm("--scenario", "border", "--frames", "240", "--load-radius",
                                                "1", "--cache-mb", "0", "--skip-idle"));
    for (const cJSON *run = check_runs(&result, 3); run; run = run->next) {
        cr_expect_gt(json_number(run, "reads.files"), 50);
        cr_expect_eq(json_number(run, "reads.most_of_one_file"), 1);
    }
    command_free(&result);
}

Test(storm, churn_has_every_request_answered_once)
{
    scratch_generate(3, 1);
    command_result result = succeeded(run_storm("--scenario", "churn", "--frames", "30"));
    const cJSON *run = check_runs(&result, 3);
    cr_expect_eq(json_number(run, "requests.made"), 30 * 3 + 3);
    cr_expect_gt(json_number(run, "requests.cancelled"), 0);
    command_free(&result);
}

/* Decoded textures make four tiles outgrow the smallest cap. */
#define HEAVY_FLAGS "--frames", "1", "--decode-dxt", "on"

Test(storm, a_memory_cap_holds_and_costs_no_placement)
{
    scratch_generate(2, 2);
    command_result free_run = succeeded(run_storm(HEAVY_FLAGS, "--mode", "sync"));
    cr_expect_gt(json_number(free_run.json, "runs.0.memory.peak_bytes"), 16 << 20);
    command_result capped = succeeded(run_storm(HEAVY_FLAGS, "--memory-mb", "16", "--workers", "2"));
    for (const cJSON *run = check_runs(&capped, 3); run; run = run->next) {
        cr_expect_str_eq(json_string(run, "scene_hash"), json_string(free_run.json, "runs.0.scene_hash"));
        cr_expect_leq(json_number(run, "memory.peak_bytes"), 16 << 20);
    }
    command_free(&free_run);
    command_free(&capped);
}

/* A low upload limit has decoded textures pile up, as they do behind a slow renderer. */
Test(storm, idle_workers_return_resident_memory, .disabled = !WITH_MIMALLOC)
{
    scratch_generate(3, 3);
    command_result result = succeeded(
        run_storm(HEAVY_FLAGS, "--mode", "roost", "--workers", "4", "--upload-mb", "0.25", "--rest", "30"));
    const cJSON *memory = json_at(result.json, "runs.0.memory");
    double kept = json_number(memory, "resident_end_bytes") - json_number(memory, "resident_start_bytes");
    cr_expect_leq(kept, 16 << 20, "%.0f bytes stayed resident", kept);
    command_free(&result);
}

Test(storm, wrong_data_says_what_is_there)
{
    scratch_generate(1, 1);
    test_path absent = temp_dir_path(&scratch, "absent");
    expect_refusal(command_run("storm", "--data", absent.text, "--map", "storm"), 1, absent.text);
    expect_refusal(command_run("storm", "--data", scratch.path, "--map", "calm"), 1, "storm");
    expect_refusal(command_run("storm", "--data", scratch.path, "--map", "calm", "--scenario", "flight"), 1,
                   "storm");
    expect_refusal(run_storm("--tile", "1,2"), 1, "32,32");

    command_result partly = run_storm("--tile", "1,2", "--tile", "32,32", "--mode", "sync");
    cr_expect_eq(partly.status, 1);
    cr_expect_gt(json_number(partly.json, "runs.0.placements.materialized"), 0);
    command_free(&partly);
}

static void check_trace(const char *path)
{
    char *text = test_read_file(path, NULL);
    cJSON *trace = cJSON_Parse(text);
    int worker_jobs = 0;
    int main_steps = 0;
    for (const cJSON *event = json_at(trace, "traceEvents")->child; event; event = event->next) {
        if (strcmp(json_string(event, "ph"), "X") != 0 || json_number(event, "pid") != 1)
            continue;
        cr_assert_geq(json_number(event, "dur"), 0);
        bool is_main = json_number(event, "tid") == 1000;
        bool is_upload = strcmp(json_string(event, "name"), "upload") == 0;
        cr_assert(is_main || !is_upload);
        main_steps += is_upload;
        worker_jobs += !is_main && cJSON_HasObjectItem(event, "args");
    }
    cr_expect(worker_jobs > 50 && main_steps > 50, "%d jobs, %d steps", worker_jobs, main_steps);
    cJSON_Delete(trace);
    free(text);
}

Test(storm, table_plot_and_trace_show_every_mode)
{
    scratch_generate(1, 1);
    test_path plot = temp_dir_path(&scratch, "plot.svg");
    test_path trace = temp_dir_path(&scratch, "trace.json");
    command_result result = succeeded(
        command_run("storm", STORM_FLAGS, "--tile", "32,32", "--plot", plot.text, "--trace", trace.text));
    cr_expect(strstr(result.out, "unbudgeted") && strstr(result.out, "Scene hash"));
    cr_expect_str_empty(result.err, "no progress bar without a terminal");
    char *svg = test_read_file(plot.text, NULL);
    cr_expect(strstr(svg, ">sync<") && strstr(svg, "budget 2 ms") && strstr(svg, "</svg>"));
    cr_expect(!strstr(svg, "nan") && !strstr(svg, "inf"));
    check_trace(trace.text);
    free(svg);
    command_free(&result);
}

Test(storm, soak_stays_flat)
{
    scratch_generate(1, 1);
    /* ASan holds freed memory back, which would pass for growth. */
    setenv("ASAN_OPTIONS", "abort_on_error=1:quarantine_size_mb=1", 1);
    /* With these settings no thread comes or goes, so a single one more fails the soak. */
    command_result result = succeeded(command_run("soak", STORM_FLAGS, "--minutes", "0", "--frames", "4",
                                                  "--worker-priority", "low", "--spare-workers", "0"));
    cr_expect_not_null(strstr(result.out, "stayed flat"));
    command_free(&result);
}

Test(storm, an_interrupt_removes_the_generated_world)
{
    int watch = inotify_init1(IN_CLOEXEC);
    cr_assert_geq(inotify_add_watch(watch, scratch.path, IN_CREATE), 0);
    setenv("TMPDIR", scratch.path, 1);
    signal(SIGINT, SIG_DFL);
    pid_t process = command_start((const char *const[]){"storm", NULL}, STDOUT_FILENO, STDERR_FILENO);
    /* Wait for the folder: ThreadSanitizer makes a file there before the program starts. */
    for (bool has_folder = false; !has_folder;) {
        _Alignas(struct inotify_event) char events[1024];
        ssize_t size = read(watch, events, sizeof events);
        cr_assert_gt(size, 0);
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            has_folder |= (event->mask & IN_ISDIR) != 0;
            at += sizeof *event + event->len;
        }
    }
    kill(process, SIGINT);
    cr_expect_eq(command_wait(process), 128 + SIGINT);
    cr_expect_eq(rmdir(scratch.path), 0, "the folder is not empty");
    mkdir(scratch.path, 0700); /* for scratch_remove */
    close(watch);
}
