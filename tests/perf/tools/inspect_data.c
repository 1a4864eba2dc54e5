/* roost inspect --data */
#include "fixtures.h"
#include "support/test_archive.h"

#include <generate/map.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(inspect_data, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static const char *const files[] = {"Pets/Owl.M2",         "Art/Bark.blp",    "Art/123456",
                                    "Maps/Whole.adt",      "Maps/Split.adt",  "Maps/A.wdt",
                                    "Maps/Split_obj0.adt", "Pets/Owl00.skin", "Pets/Owl0004-00.anim"};

enum {
    DESCRIBED = 7 /* the rest of `files` are companions */
};

static void save_files(void)
{
    const gen_tile tile = {.doodads = GEN_ITEMS(gen_placement, {"a.m2", .id = 1}, {"a.m2", .id = 1}),
                           .buildings = GEN_ITEMS(gen_placement, {"inn.wmo", .id = 2})};
    save_model(files[0], gen_full_model(264));
    save_texture(files[1]);
    save_texture(files[2]);
    save_file(files[3], gen_adt(&tile));
    save_file(files[4], gen_adt_root(&tile));
    save_file(files[5], gen_wdt(&(gen_map){.tiles = {3}}));
    save_file(files[6], gen_adt_obj0(&tile));
}

static void expect_same_as_on_disk(const char *data)
{
    setenv("TMPDIR", "/nonexistent", 1); /* nothing is copied */
    const char *const game_paths[DESCRIBED] = {"PETS\\owl.mdx",      "art/bark.BLP",    "art\\123456",
                                               "maps/whole.adt",     "MAPS\\SPLIT.ADT", "maps/a.wdt",
                                               "maps/split_obj0.adt"};
    for (size_t i = 0; i < DESCRIBED; i++) {
        command_result on_disk = succeeded(command_run("inspect", "--json", IN_SCRATCH(files[i])));
        command_result in_data = succeeded(command_run("inspect", "--json", "--data", data, game_paths[i]));
        cr_expect_str_eq(json_string(in_data.json, "file"), game_paths[i]);
        cJSON_DeleteItemFromObject(on_disk.json, "file");
        cJSON_DeleteItemFromObject(in_data.json, "file");
        cr_expect(cJSON_Compare(on_disk.json, in_data.json, true), "%s%s", on_disk.out, in_data.out);
        command_free(&on_disk);
        command_free(&in_data);
    }
    command_result posed = succeeded(command_run("inspect", "--data", data, files[0], "--sequence", "3"));
    command_free(&posed);
}

Test(inspect_data, a_game_path_in_a_folder_reads_like_its_file)
{
    save_files();
    expect_same_as_on_disk(scratch.path);
}

#ifdef RST_MPQ
Test(inspect_data, a_game_path_in_an_archive_reads_like_its_file)
{
    save_files();
    test_member members[GEN_COUNT(files)];
    char names[GEN_COUNT(files)][32];
    for (size_t i = 0; i < GEN_COUNT(files); i++) {
        stpcpy(names[i], files[i]);
        *strchr(names[i], '/') = '\\';
        members[i] = (test_member){.path = names[i]};
        members[i].data = test_read_file(IN_SCRATCH(files[i]), &members[i].size);
    }
    test_archive_save(&(test_archive){.members = GEN_ARRAY(members)}, IN_SCRATCH("patch.mpq"));
    for (size_t i = 0; i < GEN_COUNT(files); i++)
        free((void *)members[i].data);
    expect_same_as_on_disk(IN_SCRATCH("patch.mpq"));
}
#endif

Test(inspect_data, faults_name_the_game_path)
{
    save_files();
    cr_assert_eq(unlink(IN_SCRATCH("Pets/Owl0004-00.anim")), 0);
    command_result result = succeeded(command_run("inspect", "--json", "--data", scratch.path, files[0]));
    cr_expect_eq(count_at(result.json, "warnings"), 1, "its missing textures are not looked for");
    expect_words(json_string(result.json, "warnings.0"), "pets/owl0004-00.anim");
    command_free(&result);

    temp_dir_write_text(&scratch, "art/empty.blp", "");
    const char *const refusals[][2] = {{"art/empty.blp", "roost: art/empty.blp: "},
                                       {"a/none.m2", "a/none.m2: no such file"},
                                       {"a/none.adt", "a/none.adt: no such file"},
                                       {"a/none", "a/none: no such file"},
                                       {"../a.blp", "../a.blp"}};
    for (size_t i = 0; i < GEN_COUNT(refusals); i++)
        expect_refusal(command_run("inspect", "--data", scratch.path, refusals[i][0]), 1, refusals[i][1]);
    expect_refusal(command_run("inspect", "--data", IN_SCRATCH("gone"), "a.m2"), 1, "gone");
}
