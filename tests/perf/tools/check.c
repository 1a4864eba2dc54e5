#include "fixtures.h"
#include "support/corpus.h"
#include "support/test_archive.h"

#include <stdio.h>
#include <unistd.h>

TestSuite(check, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static void save_mixed_folder(void)
{
    save_texture("Art/Good.BLP");
    temp_dir_write_text(&scratch, "art/bad.blp", "BLP1 is another game's");
    save_model("Deep/Down/Fine.M2", gen_static_model(264, "ART\\good.blp", 1));
    save_model("bare.m2", gen_static_model(256, "art\\lost.blp", 1));
    save_model("bare_too.m2", gen_static_model(274, "art\\lost.blp", 1));
    save_model("smudged.m2", gen_static_model(260, "art\\bad.blp", 1));
    save_model("skinless.m2", gen_static_model(264, "art\\good.blp", 1));
    cr_assert_eq(unlink(IN_SCRATCH("skinless00.skin")), 0);
    temp_dir_write_text(&scratch, "empty.m2", "");
    temp_dir_write_text(&scratch, "notes.txt", "not a model");
}

Test(check, a_folder_gives_each_fault_once_for_any_number_of_workers)
{
    save_mixed_folder();
    command_result result = with_totals(check_json(scratch.path), 6, 2, 2);
    cr_expect_str_eq(json_string(result.json, "failed.0.path"), "empty.m2");
    cr_expect_str_eq(json_string(result.json, "failed.0.source"), scratch.path);
    expect_words(json_string(result.json, "failed.1.error"), "skinless00.skin is missing");
    expect_words(json_string(result.json, "warnings.0.warning"), "BLP1");
    expect_words(json_string(result.json, "warnings.1.warning"), "art/lost.blp");
    cr_expect_str_eq(json_string(result.json, "warnings.1.used_by.1"), "bare_too.m2");
    const char *const workers[] = {"0", "4"};
    for (size_t i = 0; i < GEN_COUNT(workers); i++) {
        command_result again = check_json(scratch.path, "--workers", workers[i]);
        cr_expect_str_eq(again.out, result.out);
        command_free(&again);
    }
    command_free(&result);

    result = command_run("check", scratch.path);
    cr_expect_eq(result.status, 1);
    expect_words(result.out, "; used by bare.m2 and 1 more\n");
    expect_words(result.out, "skinless00.skin is missing\n6 models, 2 failed, 2 warnings\n");
    command_free(&result);
}

Test(check, files_are_checked_alone_with_textures_from_the_data_paths)
{
    save_mixed_folder();
    expect_totals(check_json(IN_SCRATCH("Deep/Down/Fine.M2")), 1, 0, 1);
    expect_totals(check_json(IN_SCRATCH("Deep/Down/Fine.M2"), "--data", scratch.path), 1, 0, 0);
    expect_totals(check_json(IN_SCRATCH("Deep"), "--data", scratch.path), 1, 0, 0);
    command_result result =
        with_totals(check_json(IN_SCRATCH("smudged.m2"), IN_SCRATCH("notes.txt"), IN_SCRATCH("Deep"),
                               IN_SCRATCH("smudged.m2"), IN_SCRATCH("none/gone.m2")),
                    4, 2, 2);
    expect_words(json_string(result.json, "failed.0.error"), "gone.m2: no such file");
    cr_expect_str_eq(json_string(result.json, "failed.1.path"), IN_SCRATCH("notes.txt"));
    cr_expect_str_eq(json_string(result.json, "warnings.0.used_by.0"), IN_SCRATCH("smudged.m2"));
    command_free(&result);
}

Test(check, more_models_than_are_loaded_at_once)
{
    for (int i = 0; i < 200; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "m%d.m2", i);
        save_model(name, gen_static_model(i % 10 ? 256 : 999, "a.blp", 1));
    }
    expect_totals(check_json(scratch.path), 200, 20, 1);
}

Test(check, a_lost_anim_file_is_a_warning)
{
    save_model("a.m2", gen_full_model(264));
    save_texture("Textures/Base.blp");
    save_texture("Textures/Shine.blp");
    expect_totals(check_json(scratch.path), 1, 0, 0);
    cr_assert_eq(unlink(IN_SCRATCH("a0004-00.anim")), 0);
    const char *const names[] = {"", "a.m2"};
    for (size_t i = 0; i < GEN_COUNT(names); i++) {
        command_result result = with_totals(check_json(IN_SCRATCH(names[i])), 1, 0, 1);
        expect_words(json_string(result.json, "warnings.0.warning"), "a0004-00.anim");
        command_free(&result);
    }
}

Test(check, a_file_warns_of_the_same_textures_as_its_folder)
{
    gen_model model = gen_static_model(264, NULL, 1);
    model.textures = (__typeof__(model.textures))GEN_ITEMS(gen_texture, {.path = "a.blp"},
                                                           {.path = "replaceable.blp", .type = 11});
    save_model("a.m2", model);
    expect_totals(check_json(scratch.path), 1, 0, 2);
    expect_totals(check_json(IN_SCRATCH("a.m2")), 1, 0, 2);
}

Test(check, a_warning_comes_once_however_many_paths_give_it)
{
    save_model("one/a.m2", gen_static_model(264, "lost.blp", 1));
    save_model("two/b.m2", gen_static_model(264, "lost.blp", 1));
    command_result result = with_totals(check_json(IN_SCRATCH("one"), IN_SCRATCH("two")), 2, 0, 1);
    cr_expect_eq(count_at(result.json, "warnings.0.used_by"), 2);
    cr_expect_str_eq(json_string(result.json, "warnings.0.source"), IN_SCRATCH("one"));
    cr_expect_str_eq(json_string(result.json, "warnings.0.other_sources.0"), IN_SCRATCH("two"));
    command_free(&result);
    expect_totals(check_json(IN_SCRATCH("one"), IN_SCRATCH("two/b.m2")), 2, 0, 1);
}

Test(check, a_listfile_leads_to_companions)
{
    gen_model model = gen_static_model(274, NULL, 1);
    model.chunked = true;
    model.skin_file_id = 7;
    save_model("a.m2", model);
    cr_assert_eq(rename(IN_SCRATCH("a00.skin"), IN_SCRATCH("other.skin")), 0);
    temp_dir_write_text(&scratch, "list.csv", "7;other.skin\n");
    expect_totals(check_json(scratch.path), 1, 1, 0);
    expect_totals(check_json(scratch.path, IN_SCRATCH("a.m2"), "--listfile", IN_SCRATCH("list.csv")), 2, 0,
                  0);
}

Test(check, names_stay_text)
{
    temp_dir_write_text(&scratch, HOSTILE ".m2", "");
    command_result result = with_totals(check_json(scratch.path), 1, 1, 0);
    cr_expect_str_eq(json_string(result.json, "failed.0.path"), HOSTILE_SHOWN ".m2");
    command_free(&result);
    result = command_run("check", scratch.path, IN_SCRATCH(HOSTILE ".m2"));
    expect_words(result.out, HOSTILE_SHOWN ".m2");
    cr_expect_null(strpbrk(result.out, "\033\xFF"));
    command_free(&result);
}

Test(check, nothing_to_check_is_said)
{
    expect_totals(check_json(scratch.path), 0, 0, 1);
    temp_dir_write_text(&scratch, "broken.mpq", "not an archive");
    expect_totals(check_json(IN_SCRATCH("broken.mpq"), IN_SCRATCH("gone.mpq")), 0, 2, 0);
    expect_refusal(command_run("check"), 2, "needs a PATH");
    expect_refusal(command_run("check", scratch.path, "--data", IN_SCRATCH("gone")), 1, "--data");
}

#ifdef RST_MPQ
Test(check, an_archive_is_listed_and_loaded)
{
    gen_model model = gen_static_model(264, "lost.blp", 1);
    gen_model_files files = gen_m2(&model);
    test_archive_save(
        &(test_archive){
            .members =
                GEN_ITEMS(test_member, {.path = "World\\A.M2", .data = files.m2.data, .size = files.m2.size},
                          {.path = "World\\A00.skin", .data = files.skin.data, .size = files.skin.size},
                          {.path = "World\\Cut.m2", .data = files.m2.data, .size = 100})},
        IN_SCRATCH("patch-4.MPQ"));
    gen_model_files_free(&files);
    const char *const names[] = {"patch-4.MPQ", ""}; /* alone, and as a Data folder */
    for (size_t i = 0; i < GEN_COUNT(names); i++) {
        command_result result = with_totals(check_json(IN_SCRATCH(names[i])), 2, 1, 1);
        cr_expect_str_eq(json_string(result.json, "failed.0.path"), "world/cut.m2");
        command_free(&result);
    }
    temp_dir_write_text(&scratch, "patch-2.MPQ", "not an archive");
    command_result result = with_totals(check_json(scratch.path), 2, 1, 2);
    expect_words(json_string(result.json, "warnings.0.path"), "patch-2.MPQ");
    command_free(&result);
}
#endif

Test(check, a_generated_tile_is_faultless)
{
    scratch_generate(1, 1);
    expect_totals(check_json(scratch.path), 88, 0, 0);
}

static command_result check_corpus(const char *folder)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", corpus_or_skip(), folder);
    return check_json(path);
}

Test(check, every_real_folder_passes_but_the_bad_one)
{
    const char *const with_models[] = {"jadeforest", "wotlk", "tbc", "classic", "later",
#ifdef RST_MPQ
                                       "archives"
#endif
    };
    for (size_t i = 0; i < GEN_COUNT(with_models); i++) {
        command_result result = succeeded(check_corpus(with_models[i]));
        cr_expect_gt(json_number(result.json, "models"), 0, "%s", with_models[i]);
        command_free(&result);
    }
    expect_totals(check_corpus("tiles"), 0, 0, 1);
    expect_totals(check_corpus("textures"), 0, 0, 1);
    command_result result = with_totals(check_corpus("bad"), 2, 2, 0);
    expect_words(json_string(result.json, "failed.0.error"), "axe_1h_axe_a_0100.skin is missing");
    expect_words(json_string(result.json, "failed.1.error"), "version: 0 ");
    command_free(&result);
}
