/* roost check --map */
#include "fixtures.h"
#include "support/corpus.h"

#include <generate/map.h>
#include <stdio.h>
#include <unistd.h>

TestSuite(check_map, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

#define CHECK_ISLE "--data", scratch.path, "--map", "Isle"

/* Two tiles that share an oak, with an inn that holds a chair. */
static void save_isle(void)
{
    save_file("World/Maps/Isle/Isle.wdt", gen_wdt(&(gen_map){.tiles = {[1] = 6}}));
    save_file("World/Maps/Isle/Isle_1_1.adt",
              gen_adt(&(gen_tile){.doodads = GEN_ITEMS(gen_placement, {"Oak.mdx", .id = 1}),
                                  .buildings = GEN_ITEMS(gen_placement, {"Inn.wmo", .id = 2})}));
    const gen_tile split = {.doodads = GEN_ITEMS(gen_placement, {"Oak.mdx", .id = 1}, {"owl.m2", .id = 3})};
    save_file("World/Maps/Isle/Isle_2_1.adt", gen_adt_root(&split));
    save_file("World/Maps/Isle/Isle_2_1_obj0.adt", gen_adt_obj0(&split));
    save_file("inn.wmo", gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = "Chair.mdl"})}));
    save_model("oak.m2", gen_static_model(264, "bark.blp", 1));
    save_model("chair.m2", gen_static_model(256, "bark.blp", 1));
    save_model("owl.m2", gen_full_model(264));
    save_texture("bark.blp");
    save_texture("Textures/Base.blp");
    save_texture("Textures/Shine.blp");
    temp_dir_write_text(&scratch, "unplaced.m2", "");
}

Test(check_map, every_file_that_the_tiles_need_is_missed_once)
{
    static const struct {
        const char *file, *words;
        int models, failed;
    } losses[] = {
        {"oak.m2", "oak.m2: no such file", 3, 1},
        {"oak00.skin", "oak00.skin is missing", 3, 1},
        {"chair.m2", "chair.m2: no such file", 3, 1},
        {"inn.wmo", "inn.wmo: no such file", 2, 1},
        {"bark.blp", "bark.blp: no such file", 3, 0},
        {"owl0004-00.anim", "owl0004-00.anim", 3, 0},
        {"World/Maps/Isle/Isle_1_1.adt", "isle_1_1.adt: the map lists it", 2, 0},
    };
    save_isle();
    expect_totals(check_json(CHECK_ISLE), 3, 0, 0);
    for (size_t i = 0; i < GEN_COUNT(losses); i++) {
        save_isle();
        cr_assert_eq(unlink(IN_SCRATCH(losses[i].file)), 0);
        command_result result =
            with_totals(check_json(CHECK_ISLE), losses[i].models, losses[i].failed, !losses[i].failed);
        cr_expect_eq(json_number(result.json, "tiles"), 2);
        expect_words(result.out, losses[i].words);
        command_free(&result);
    }
}

Test(check_map, a_failed_model_names_its_tiles_for_any_number_of_workers)
{
    save_isle();
    temp_dir_write_text(&scratch, "oak.m2", "");
    command_result result = with_totals(check_json(CHECK_ISLE, "--workers", "0"), 3, 1, 0);
    cr_expect_str_eq(json_string(result.json, "failed.0.used_by.1"), "world/maps/isle/isle_2_1.adt");
    command_result again = check_json(CHECK_ISLE, "--workers", "4");
    cr_expect_str_eq(again.out, result.out);
    command_free(&result);
    command_free(&again);
}

Test(check_map, a_damaged_tile_or_wdt_fails_and_costs_only_itself)
{
    save_isle();
    temp_dir_write_text(&scratch, "World/Maps/Isle/Isle.wdt", "");
    expect_totals(check_json(CHECK_ISLE), 3, 1, 0);
    cr_assert_eq(unlink(IN_SCRATCH("World/Maps/Isle/Isle.wdt")), 0);
    expect_totals(check_json(CHECK_ISLE), 3, 0, 0);
    temp_dir_write_text(&scratch, "World/Maps/Isle/Isle_1_1.adt", "");
    expect_totals(check_json(CHECK_ISLE), 2, 1, 0);
}

Test(check_map, tiles_can_be_chosen_and_a_map_can_be_one_building)
{
    save_isle();
    expect_totals(check_json(CHECK_ISLE, "--tile", "2,1"), 2, 0, 0);
    expect_totals(check_json(CHECK_ISLE, "--tile", "9,9"), 0, 1, 0);
    save_file("World/Maps/Inn/Inn.wdt", gen_wdt(&(gen_map){.building = &(gen_placement){.path = "inn.wmo"}}));
    expect_totals(check_json("--data", scratch.path, "--map", "inn"), 1, 0, 0);
}

Test(check_map, a_wrong_map_says_what_is_there)
{
    save_isle();
    command_result result = with_totals(check_json("--data", scratch.path, "--map", "calm"), 0, 1, 0);
    expect_words(json_string(result.json, "failed.0.error"), "the maps are: isle");
    command_free(&result);
    expect_totals(check_json("--data", scratch.path, "--map", "../isle"), 0, 1, 0);
    expect_refusal(command_run("check", "--map", "isle"), 2, "--data");
    expect_refusal(command_run("check", scratch.path, "--tile", "1,1"), 2, "--map");
}

Test(check_map, a_real_tile_lacks_one_of_its_models)
{
    char data[1024];
    (void)snprintf(data, sizeof data, "%s/jadeforest", corpus_or_skip());
    command_result result =
        check_json("--data", data, "--map", "jadeforest", "--tile", "34,28", "--wmo-doodads", "off");
    cr_expect_eq(json_number(result.json, "models"), 83);
    cr_expect_eq(count_at(result.json, "failed"), 1);
    command_free(&result);
}
