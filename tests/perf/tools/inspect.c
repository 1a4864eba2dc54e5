#include "fixtures.h"

#include <generate/map.h>
#include <math.h>
#include <unistd.h>

TestSuite(inspect, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

#define inspect_json(...) succeeded(command_run("inspect", "--json", __VA_ARGS__))

Test(inspect, counts_the_parts_of_every_version)
{
    const uint32_t versions[] = {256, 260, 264, 272, 274};
    for (size_t i = 0; i < GEN_COUNT(versions); i++) {
        save_model("Full.M2", gen_full_model(versions[i]));
        command_result result = inspect_json(IN_SCRATCH("Full.M2"));
        const struct {
            const char *key;
            uint32_t value;
        } expected[] = {{"version", versions[i]},
                        {"vertices", 10},
                        {"triangles", 6},
                        {"submeshes", 3},
                        {"batches", 3},
                        {"bones", 4},
                        {"sequences", 5},
                        {"textures", 3},
                        {"particle_emitters", 2},
                        {"texture_list.2.type", 11},
                        {"sequence_list.1.length_ms", 2000},
                        {"batch_list.2.geoset", 101}};
        for (size_t k = 0; k < GEN_COUNT(expected); k++)
            cr_expect_eq(json_number(result.json, expected[k].key), expected[k].value, "%s", expected[k].key);
        cr_expect_float_eq(json_number(result.json, "surface_area"), (3 + sqrt(3)) / 2 + 0.5 + 1, 1e-6);
        cr_expect_null(cJSON_GetObjectItem(result.json, "pose"));
        command_free(&result);
    }
}

Test(inspect, poses_a_moment_in_either_set_of_axes)
{
    save_model("a.m2", gen_animated_model(264, "a.blp", 2));
    command_result result = inspect_json(IN_SCRATCH("a.m2"), "--sequence", "0", "--time-ms", "250");
    expect_point(result.json, "pose.min", 0, 0, 0, 1e-3);
    expect_point(result.json, "pose.max", 2, 2, 2.5, 1e-3);
    expect_point(result.json, "pose.mean", 0.5, 0.5, 0.625, 1e-3);
    command_free(&result);
    result = inspect_json(IN_SCRATCH("a.m2"), "--sequence", "0", "--up-axis", "y");
    expect_point(result.json, "pose.mean", 0.5, 0.5, -0.5, 1e-3);
    command_free(&result);
}

Test(inspect, a_model_without_triangles_has_no_pose)
{
    save_model("a.m2", (gen_model){.sequences = GEN_ITEMS(gen_sequence, {.duration = 100})});
    command_result result = inspect_json(IN_SCRATCH("a.m2"), "--sequence", "0");
    cr_expect(cJSON_IsNull(json_at(result.json, "pose")));
    cr_expect_eq(json_number(result.json, "surface_area"), 0);
    command_free(&result);
}

Test(inspect, a_lost_anim_file_costs_only_its_poses)
{
    save_model("a.m2", gen_full_model(264));
    cr_assert_eq(unlink(IN_SCRATCH("a0004-00.anim")), 0);
    command_result result = inspect_json(IN_SCRATCH("a.m2"), "--sequence", "0");
    expect_words(json_string(result.json, "warnings.0"), "a0004-00.anim");
    expect_words(result.err, "a0004-00.anim");
    cr_expect(cJSON_IsFalse(json_at(result.json, "sequence_list.3.loaded")));
    command_free(&result);
    expect_refusal(command_run("inspect", IN_SCRATCH("a.m2"), "--sequence", "3"), 1,
                   "sequence 3: its .anim file");
}

Test(inspect, a_listfile_names_textures)
{
    save_model("a.m2", gen_full_model(274));
    temp_dir_write_text(&scratch, "list.csv", "1001;Textures/Listed.blp\n");
    command_result result = inspect_json(IN_SCRATCH("a.m2"), "--listfile", IN_SCRATCH("list.csv"));
    cr_expect_str_eq(json_string(result.json, "texture_list.0.path"), "textures/listed.blp");
    cr_expect_eq(json_number(result.json, "texture_list.1.file_id"), 1002);
    command_free(&result);
}

Test(inspect, a_tile_is_the_same_whole_or_split)
{
    const gen_tile tile = {.col = 32,
                           .row = 32,
                           .doodads = GEN_ITEMS(gen_placement, {"A.mdx", .id = 1, .position = {-10, -20, 3}},
                                                {"a.M2", .id = 2, .position = {-20, -40, 6}},
                                                {"b.m2", .id = 3, .position = {-30, -60, 9}}),
                           .buildings = GEN_ITEMS(gen_placement, {"inn.wmo", .id = 4}, {"inn.wmo", .id = 5})};
    save_file("whole.ADT", gen_adt(&tile));
    save_file("split.adt", gen_adt_root(&tile));
    save_file("split_obj0.adt", gen_adt_obj0(&tile));
    const char *const files[] = {"whole.ADT", "split.adt", "split_obj0.adt"};
    for (size_t i = 0; i < GEN_COUNT(files); i++) {
        command_result result = inspect_json(IN_SCRATCH(files[i]));
        cr_expect_eq(json_number(result.json, "placements"), 3);
        cr_expect_eq(json_number(result.json, "models"), 2);
        cr_expect_eq(json_number(result.json, "wmos"), 2);
        cr_expect_eq(json_number(result.json, "model_list.0.placements"), 2);
        expect_point(result.json, "mean_position", -20, -40, 6, 0.01);
        command_free(&result);
    }
    save_file("empty.adt", gen_adt(&(gen_tile){0}));
    command_result result = inspect_json(IN_SCRATCH("empty.adt"));
    cr_expect(cJSON_IsNull(json_at(result.json, "mean_position")));
    command_free(&result);
}

Test(inspect, the_default_sequence_is_an_index_or_null)
{
    gen_model model = {.sequences = GEN_ITEMS(gen_sequence, {.id = 4, .duration = 10}, {.duration = 10})};
    save_model("a.m2", model);
    command_result result = inspect_json(IN_SCRATCH("a.m2"));
    cr_expect_eq(json_number(result.json, "default_sequence"), 1);
    command_free(&result);
    save_model("a.m2", (gen_model){0});
    result = inspect_json(IN_SCRATCH("a.m2"));
    cr_expect(cJSON_IsNull(json_at(result.json, "default_sequence")));
    command_free(&result);
}

Test(inspect, a_map_lists_its_tiles_or_its_building)
{
    const char *const files[] = {"a.WdT", "123456"};
    for (size_t i = 0; i < GEN_COUNT(files); i++) {
        save_file(files[i], gen_wdt(&(gen_map){.tiles = {[2] = 1 << 5, [63] = (uint64_t)1 << 63}}));
        command_result result = inspect_json(IN_SCRATCH(files[i]));
        cr_expect_str_eq(json_string(result.json, "kind"), "map");
        cr_expect(json_number(result.json, "tiles") == 2 && json_number(result.json, "wmos") == 0);
        cr_expect_eq(json_number(result.json, "tile_list.0.col"), 5);
        cr_expect_eq(json_number(result.json, "tile_list.0.row"), 2);
        cr_expect_eq(json_number(result.json, "tile_list.1.col"), 63);
        command_free(&result);
    }
    save_file("keep.wdt", gen_wdt(&(gen_map){.building = &(gen_placement){.path = "World\\Keep.WMO"}}));
    command_result result = inspect_json(IN_SCRATCH("keep.wdt"));
    cr_expect(json_number(result.json, "tiles") == 0 && json_number(result.json, "wmos") == 1);
    cr_expect_str_eq(json_string(result.json, "wmo_list.0.path"), "world/keep.wmo");
    command_free(&result);

    cr_assert_eq(truncate(IN_SCRATCH("keep.wdt"), 1000), 0);
    expect_refusal(command_run("inspect", IN_SCRATCH("keep.wdt")), 1, "keep.wdt: MAIN: cut off");
    save_file("tile.wdt", gen_adt(&(gen_tile){0}));
    expect_refusal(command_run("inspect", IN_SCRATCH("tile.wdt")), 1, "not a map");
    save_texture("texture.wdt");
    expect_refusal(command_run("inspect", IN_SCRATCH("texture.wdt")), 1, "not a map");
    expect_refusal(command_run("inspect", IN_SCRATCH("none.wdt")), 1, "none.wdt: no such file");
}

Test(inspect, a_texture_is_known_by_its_extension_or_its_bytes)
{
    const char *const files[] = {"a.BlP", "123456"};
    for (size_t i = 0; i < GEN_COUNT(files); i++) {
        save_texture(files[i]);
        command_result result = inspect_json(IN_SCRATCH(files[i]));
        cr_expect_str_eq(json_string(result.json, "format"), "dxt5");
        cr_expect_eq(json_number(result.json, "width"), 16);
        cr_expect_eq(json_number(result.json, "height"), 8);
        cr_expect_eq(json_number(result.json, "levels"), 5);
        command_free(&result);
    }
}

Test(inspect, people_get_lines_and_tables)
{
    save_model("a.m2", gen_animated_model(264, "Bark.blp", 2));
    command_result result = succeeded(command_run("inspect", IN_SCRATCH("a.m2"), "--sequence", "0"));
    expect_words(result.out, "\nvertices             4\n");
    expect_words(result.out, "\n  max                3, 3, 3\n");
    expect_words(result.out, "\npose\n  sequence           0\n");
    expect_words(result.out,
                 "  index      type       file_id    path\n  0          0          0          bark.blp\n");
    cr_expect_str_empty(result.err);
    command_free(&result);
}

Test(inspect, names_stay_text)
{
    save_model(HOSTILE ".m2", gen_static_model(264, "caf\xC3\xA9" HOSTILE ".blp", 1));
    command_result result = inspect_json(IN_SCRATCH(HOSTILE ".m2"));
    expect_words(json_string(result.json, "file"), HOSTILE_SHOWN);
    cr_expect_str_eq(json_string(result.json, "texture_list.0.path"), "caf\xC3\xA9" HOSTILE_SHOWN ".blp");
    command_free(&result);
    result = succeeded(command_run("inspect", IN_SCRATCH(HOSTILE ".m2")));
    expect_words(result.out, HOSTILE_SHOWN ".blp");
    cr_expect_null(strpbrk(result.out, "\033\xFF"));
    command_free(&result);
    expect_refusal(command_run("inspect", IN_SCRATCH(HOSTILE ".adt")), 1, HOSTILE_SHOWN ".adt: no such file");
}

Test(inspect, bad_data_and_wrong_usage_have_their_own_statuses)
{
    save_model("a.m2", gen_static_model(264, "a.blp", 1));
    save_texture("a.blp");
    temp_dir_write_text(&scratch, "empty.blp", "");
    expect_refusal(command_run("inspect", IN_SCRATCH("none.m2"), "--json"), 1, "none.m2: no such file");
    expect_refusal(command_run("inspect", IN_SCRATCH("empty.blp")), 1, "empty");
    expect_refusal(command_run("inspect", IN_SCRATCH("a00.skin")), 1, "it is a .skin file");
    expect_refusal(command_run("inspect", scratch.path), 1, "a folder or an archive");
    expect_refusal(command_run("inspect"), 2, "needs one FILE");
    expect_refusal(command_run("inspect", "a.m2", "b.m2"), 2, "needs one FILE");
    expect_refusal(command_run("inspect", IN_SCRATCH("a.m2"), "--time-ms", "5"), 2, "needs --sequence");
    expect_refusal(command_run("inspect", IN_SCRATCH("a.m2"), "--sequence", "1"), 2,
                   "no sequence 1: it has 1");
    expect_refusal(command_run("inspect", IN_SCRATCH("a.blp"), "--sequence", "0"), 2,
                   "only a model has poses");
}
