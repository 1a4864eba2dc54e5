/* roost check --content */
#include "world_fixtures.h"

#include <stdio.h>

TestSuite(check_content, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

#define TILE "World/Maps/Isle/Isle_1_1.adt"
#define ALL "--content", "all"
#define ISLE "--data", scratch.path, "--map", "Isle"

static void save_isle(void)
{
    const gen_map map = {.tiles = {[1] = 2}, .flags = 4};
    save_file("World/Maps/Isle/Isle.wdt", gen_wdt(&map));
    save_file("World/Maps/Isle/Isle.wdl", gen_wdl(&map, level_ground, NULL, NULL));
    save_file(TILE, meadow(gen_adt_root));
    save_file("World/Maps/Isle/Isle_1_1_obj0.adt", meadow(gen_adt_obj0));
    save_file("World/Maps/Isle/Isle_1_1_tex0.adt", meadow(gen_adt_tex0));
    save_inn("Inn.wmo");
    save_model("chair.m2", gen_static_model(264, "wall.blp", 1));
    const char *const textures[] = {"grass.blp", "rock.blp", "floor.blp", "wall.blp"};
    for (size_t i = 0; i < GEN_COUNT(textures); i++)
        save_texture(textures[i]);
}

static void expect_finding(command_result result, int failed, int warnings, const char *words)
{
    with_totals(result, 1, failed, warnings);
    cr_expect(json_number(result.json, "tiles") == 1 && json_number(result.json, "buildings") == 1);
    expect_words(result.out, words);
    command_free(&result);
}

Test(check_content, a_folder_and_a_map_miss_each_file_only_when_asked)
{
    static const struct {
        const char *file, *words;
        int failed, warnings;
    } losses[] = {
        {"notes.txt", "", 0, 0},
        {"rock.blp", "\"used_by\":[\"world/maps/isle/isle_1_1.adt\"]", 0, 1},
        {"floor.blp", "\"used_by\":[\"inn.wmo\"]", 0, 1},
        {"Inn_001.wmo", "inn.wmo: groups: 1 of 3 did not load", 1, 1},
        {"World/Maps/Isle/Isle_1_1_tex0.adt", "isle_1_1_tex0.adt: magic", 0, 1},
        {"World/Maps/Isle/Isle.wdl", "isle.wdl: magic", 1, 0},
    };
    for (size_t i = 0; i < GEN_COUNT(losses); i++) {
        save_isle();
        temp_dir_write_text(&scratch, losses[i].file, "some words");
        expect_finding(check_json(scratch.path, ALL), losses[i].failed, losses[i].warnings, losses[i].words);
        expect_finding(check_json(ISLE, ALL), losses[i].failed, losses[i].warnings, losses[i].words);
        expect_totals(check_json(scratch.path), 1, 0, 0);
        expect_totals(check_json(ISLE), 1, 0, 0);
    }
}

Test(check_content, damaged_terrain_fails_and_a_missing_root_is_named_once)
{
    save_isle();
    gen_bytes file = meadow(gen_adt);
    file.size = offset_of(&file, "KNCM") + 50;
    save_file(TILE, file);
    expect_totals(check_json(ISLE, "--content", "buildings"), 0, 0, 0);
    command_result result = check_json(ISLE, "--content", "terrain");
    cr_expect_eq(result.status, 1);
    expect_words(json_string(result.json, "failed.0.error"), "isle_1_1.adt: MCNK");
    command_free(&result);

    save_isle();
    cr_assert_eq(remove(IN_SCRATCH("Inn.wmo")), 0);
    result = with_totals(check_json(ISLE, ALL), 0, 1, 0);
    cr_expect_str_eq(json_string(result.json, "failed.0.used_by.0"), "world/maps/isle/isle_1_1.adt");
    command_free(&result);
}

Test(check_content, a_map_of_one_building_has_its_groups_checked)
{
    save_isle();
    save_file("World/Maps/Inn/Inn.wdt", gen_wdt(&(gen_map){.building = &(gen_placement){.path = "inn.wmo"}}));
    cr_assert_eq(remove(IN_SCRATCH("Inn_002.wmo")), 0);
    expect_finding(check_json("--data", scratch.path, "--map", "inn", ALL), 1, 1,
                   "inn_002.wmo: no such file");
}

Test(check_content, a_patched_group_stands_for_its_building_and_a_root_may_be_named_like_one)
{
    save_inn("base/Inn.wmo");
    save_texture("base/floor.blp");
    save_texture("base/wall.blp");
    save_inn("mod/hut_001.wmo");
    temp_dir_write_text(&scratch, "mod/inn_002.wmo", "");
    command_result result =
        with_totals(check_json(IN_SCRATCH("mod"), "--data", IN_SCRATCH("base"), ALL), 0, 1, 1);
    cr_expect_eq(json_number(result.json, "buildings"), 2);
    cr_expect_str_eq(json_string(result.json, "failed.0.path"), "inn.wmo");
    command_free(&result);
}

Test(check_content, a_file_on_disk_is_a_model_unless_its_kind_is_asked_for)
{
    save_isle();
    expect_totals(check_json(IN_SCRATCH("Inn.wmo")), 1, 1, 0);
    expect_finding(check_json(IN_SCRATCH("Inn.wmo"), IN_SCRATCH(TILE), IN_SCRATCH("chair.m2"), ALL), 0, 2,
                   "grass.blp: no such file");
}
