/* Storms on small maps that are unlike the generated world. */
#include "tools/fixtures.h"

#include <generate/map.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(storm_maps, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static const char *const scenarios[] = {"teleport", "flight", "border", "churn"};

static void save_rock(const char *path)
{
    save_texture("rock.blp");
    save_model(path, gen_static_model(264, "rock.blp", 1));
}

/* Tile 32,32, with one placement of each of three paths. */
static void save_tile(const char *file, const char *first, const char *second, const char *third)
{
    const gen_placement doodads[] = {{.path = first, .id = 1, .position = {-10, -10, 0}},
                                     {.path = second, .id = 2, .position = {-20, -10, 0}},
                                     {.path = third, .id = 3, .position = {-30, -10, 0}}};
    save_file(file, gen_adt(&(gen_tile){.col = 32, .row = 32, .doodads = GEN_ARRAY(doodads)}));
}

static void expect_in_every_scenario(double materialized)
{
    for (size_t i = 0; i < GEN_COUNT(scenarios); i++) {
        command_result result = succeeded(run_storm("--scenario", scenarios[i], "--frames", "10"));
        cr_expect_eq(json_number(result.json, "runs.0.placements.materialized"), materialized, "%s",
                     scenarios[i]);
        command_free(&result);
    }
}

Test(storm_maps, a_map_without_terrain_plays_every_scenario)
{
    save_rock("rock.m2");
    save_file("cave.wmo",
              gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = "rock.m2"},
                                                           {.path = "rock.m2", .position = {1}})}));
    save_file("world/maps/storm/storm.wdt",
              gen_wdt(&(gen_map){.building = &(gen_placement){.path = "cave.wmo"}}));
    expect_in_every_scenario(2);
}

Test(storm_maps, a_map_without_a_wdt_plays_every_scenario)
{
    save_rock("rock.m2");
    save_tile("World/Maps/Storm/STORM_32_32.ADT", "rock.m2", "rock.m2", "rock.m2");
    expect_in_every_scenario(3);
}

Test(storm_maps, tiles_that_an_extraction_lacks_are_counted_and_damaged_ones_fail)
{
    save_rock("rock.m2");
    save_tile("world/maps/storm/storm_32_32.adt", "rock.m2", "rock.m2", "rock.m2");
    save_file("world/maps/storm/storm.wdt", gen_wdt(&(gen_map){.tiles[32] = UINT64_C(3) << 32}));
    command_result result = succeeded(run_storm("--scenario", "border", "--frames", "5"));
    cr_expect_eq(json_number(result.json, "runs.0.requests.missing"), 1);
    cr_expect_eq(json_number(result.json, "runs.0.requests.complete"), 1);
    command_free(&result);

    temp_dir_write_text(&scratch, "world/maps/storm/storm_33_32.adt", "this is not a tile");
    result = run_storm("--scenario", "border", "--frames", "5");
    cr_expect_eq(result.status, 1);
    expect_words(result.err, "storm_33_32.adt");
    cr_expect_eq(json_number(result.json, "runs.0.placements.materialized"), 3);
    command_free(&result);
}

static void expect_plain(const char *text)
{
    cr_expect_null(strpbrk(text, "\033\xFF"), "a raw byte in: %.400s", text);
}

Test(storm_maps, names_stay_text_in_every_output)
{
    save_rock("good<&" HOSTILE ".m2");
    temp_dir_write_text(&scratch, "broken" HOSTILE ".m2", "this is not a model");
    save_tile("world/maps/<m" HOSTILE "/<m" HOSTILE "_32_32.adt", "good<&" HOSTILE ".m2",
              "broken" HOSTILE ".m2", "absent" HOSTILE ".m2");
    test_path plot = temp_dir_path(&scratch, "plot.svg");
    test_path trace = temp_dir_path(&scratch, "trace.json");
    const char *map = "<m" HOSTILE;
    command_result table =
        succeeded(command_run("storm", STORM_FLAGS, "--map", map, "--tile", "32,32", "--plot", plot.text,
                              "--trace", trace.text, "--debug", "on"));
    expect_plain(table.out);
    expect_plain(table.err);
    expect_words(table.out, "Missing models (1):\n  absent" HOSTILE_SHOWN ".m2\n");
    expect_words(table.out, "Failed models (1):\n  broken" HOSTILE_SHOWN ".m2\n");

    command_result json = succeeded(run_storm("--map", map, "--tile", "32,32"));
    expect_plain(json.out);
    cr_expect_str_eq(json_string(json.json, "map"), "<m" HOSTILE_SHOWN);
    cr_expect_str_eq(json_string(json.json, "runs.0.missing_models.0"), "absent" HOSTILE_SHOWN ".m2");
    cr_expect_eq(json_number(json.json, "runs.0.placements.materialized"), 1);
    cr_expect_eq(json_number(json.json, "runs.0.placements.failed"), 1);

    char *svg = test_read_file(plot.text, NULL);
    expect_plain(svg);
    cr_expect_null(strstr(svg, "<m"));
    char *events = test_read_file(trace.text, NULL);
    expect_plain(events);
    expect_words(events, "good<&\\\\x1B[2j\\\"");
    cJSON *parsed = cJSON_Parse(events);
    cr_expect_not_null(parsed);
    cJSON_Delete(parsed);
    free(events);
    free(svg);
    command_free(&json);
    command_free(&table);
}
