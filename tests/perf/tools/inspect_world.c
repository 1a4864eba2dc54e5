/* roost inspect on terrain, water and buildings */
#include "world_fixtures.h"

#include <stdio.h>

TestSuite(inspect_world, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

#define inspect_file(...) command_run("inspect", "--json", __VA_ARGS__)

static void expect_meadow(const cJSON *report)
{
    cr_expect_eq(json_number(report, "terrain.triangles"), 4 * (128 * 128 - 4));
    cr_expect_float_eq(json_number(report, "terrain.surface_area"), (128 * 128 - 4) * 625.0 / 36, 10);
    cr_expect(json_number(report, "terrain.min_height") == 7 &&
              json_number(report, "terrain.max_height") == 7);
    cr_expect(json_number(report, "terrain.textures") == 3 && json_number(report, "terrain.layers") == 512);
    expect_point(report, "terrain.coverage", 0.8, 0.2, 0, 0.001);
    cr_expect(json_number(report, "water.cells") == 6 && json_number(report, "water.mean_height") == 9);
}

Test(inspect_world, a_tile_has_its_terrain_and_water_whether_split_or_not)
{
    save_file("Whole.adt", meadow(gen_adt));
    save_file("Split.adt", meadow(gen_adt_root));
    save_file("Split_TEX0.adt", meadow(gen_adt_tex0));
    command_result results[] = {inspect_file(IN_SCRATCH("Whole.adt"), "--up-axis", "y"),
                                inspect_file(IN_SCRATCH("Split.adt")),
                                inspect_file("--data", scratch.path, "split.adt")};
    for (size_t i = 0; i < GEN_COUNT(results); i++) {
        expect_meadow(succeeded(results[i]).json);
        cr_expect_str_empty(results[i].err);
        command_free(&results[i]);
    }
    save_file("bare.adt", gen_adt(&(gen_tile){0}));
    command_result bare = succeeded(inspect_file(IN_SCRATCH("bare.adt")));
    cr_expect(cJSON_IsNull(json_at(bare.json, "terrain")) && json_number(bare.json, "water.cells") == 0);
    cr_expect(cJSON_IsNull(json_at(bare.json, "water.mean_height")));
    command_free(&bare);
}

Test(inspect_world, damaged_terrain_leaves_the_placements_and_the_reverse)
{
    gen_bytes file = meadow(gen_adt);
    file.size = offset_of(&file, "KNCM") + 50;
    save_file("a.adt", file);
    command_result result = succeeded(inspect_file(IN_SCRATCH("a.adt")));
    cr_expect(json_number(result.json, "wmos") == 1 && cJSON_IsNull(json_at(result.json, "terrain")));
    expect_words(result.err, "a.adt: MCNK");
    command_free(&result);

    save_file("b.adt", meadow(gen_adt_root));
    save_file("b_tex0.adt", meadow(gen_adt_tex0));
    temp_dir_write_text(&scratch, "b_obj0.adt", "words");
    result = inspect_file(IN_SCRATCH("b.adt"));
    cr_expect(result.status == 1 && !cJSON_GetObjectItem(result.json, "wmos"));
    expect_meadow(result.json);
    expect_words(result.err, "b_obj0.adt: magic");
    command_free(&result);
}

Test(inspect_world, a_building_is_described_without_a_group_that_is_missing)
{
    save_inn("Inn.wmo");
    command_result whole = succeeded(inspect_file(IN_SCRATCH("Inn.wmo")));
    cr_expect_str_eq(json_string(whole.json, "kind"), "building");
    cr_expect(json_number(whole.json, "groups") == 3 && json_number(whole.json, "interior_groups") == 2);
    cr_expect(json_number(whole.json, "portals") == 2 && json_number(whole.json, "liquid_cells") == 4);
    cr_assert_eq(remove(IN_SCRATCH("Inn_001.wmo")), 0);
    command_result part = succeeded(inspect_file("--data", scratch.path, "inn.wmo"));
    expect_words(json_string(part.json, "warnings.0"), "inn_001.wmo: no such file");
    cr_expect(cJSON_IsFalse(json_at(part.json, "group_list.1.loaded")));
    cr_expect_lt(json_number(part.json, "triangles"), json_number(whole.json, "triangles"));
    command_free(&whole);
    command_free(&part);
}

Test(inspect_world, a_group_or_a_horizon_says_what_to_inspect_instead)
{
    save_inn("Inn.wmo");
    save_file("a.wdl", gen_wdl(&(gen_map){.tiles = {1}}, level_ground, NULL, NULL));
    expect_refusal(inspect_file(IN_SCRATCH("Inn_001.wmo")), 1, "inspect the root");
    expect_refusal(inspect_file("--data", scratch.path, "inn_001.wmo"), 1, "inspect the root");
    expect_refusal(inspect_file(IN_SCRATCH("a.wdl")), 1, "inspect the .wdt");
    expect_refusal(inspect_file(IN_SCRATCH("none.wmo")), 1, "none.wmo: no such file");
    expect_refusal(inspect_file(IN_SCRATCH("none.wdl")), 1, "none.wdl: no such file");
}
