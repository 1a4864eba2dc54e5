/* The order of the archives in a game's Data folder. */
#include "fixture.h"

#ifdef RST_MPQ

#include "support/test_archive.h"

#include <stdio.h>
#include <sys/stat.h>

TestSuite(game_folder, .init = stack_set_up, .fini = stack_tear_down, .timeout = 60);

static test_path in_data(const char *name)
{
    char path[128];
    (void)snprintf(path, sizeof path, "WoW/Data/%s", name);
    return temp_dir_path(&stack.dir, path);
}

/* Its file "who" holds its name. */
static void put_archive(const char *name)
{
    test_archive_save(&(test_archive){.members = GEN_ITEMS(test_member, {"who", .data = name})},
                      in_data(name).text);
}

/* Takes the archives away from the top, and expects each to be the one that served. */
static void expect_order(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_archive(names[i]);
    while (count--) {
        stack_open(count % 2 ? "WoW" : "WoW/Data/");
        cr_assert_str_eq(stack_text("who"), names[count]);
        cr_assert_eq(remove(in_data(names[count]).text), 0);
    }
    cr_assert_eq(stack.test.warning_count, 0);
}

Test(game_folder, archives_override_in_the_games_order)
{
    static const char *const names[] = {"model.MPQ",
                                        "enGB/lichking-speech-enGB.MPQ",
                                        "enGB/expansion-speech-enGB.MPQ",
                                        "enGB/lichking-locale-engb.MPQ",
                                        "enGB/expansion-locale-enGB.MPQ",
                                        "enGB/speech-enGB.MPQ",
                                        "enGB/locale-enGB.MPQ",
                                        "common-2.mpq",
                                        "common.MPQ",
                                        "lichking.MPQ",
                                        "Expansion.MPQ",
                                        "expansion1.MPQ",
                                        "enGB/base-enGB.MPQ",
                                        "enGB/patch-enGB.MPQ",
                                        "patch.MPQ",
                                        "enGB/patch-enGB-2.MPQ",
                                        "enGB/patch-enGB-A.MPQ",
                                        "patch-2.MPQ",
                                        "patch-9.MPQ",
                                        "patch-a.mpq",
                                        "Patch-B.MPQ",
                                        "patch-z.MPQ",
                                        "alternate.MPQ"};
    expect_order(names, GEN_COUNT(names));
}

Test(game_folder, patches_of_a_locale_that_sorts_late_come_last)
{
    expect_order(
        (const char *[]){"ruRU/patch-ruRU.MPQ", "patch-Z.MPQ", "ruRU/patch-ruRU-2.MPQ", "alternate.MPQ"}, 4);
}

Test(game_folder, loose_files_override_archives_and_an_unpacked_patch_keeps_its_place)
{
    put_archive("patch-3.MPQ");
    static const char *const loose[][2] = {{"WoW/Data/patch-2.MPQ/Who", "patch-3.MPQ"},
                                           {"WoW/Data/patch-4.MPQ/Who", "WoW/Data/patch-4.MPQ/Who"},
                                           {"WoW/Data/WHO", "WoW/Data/WHO"},
                                           {"WoW/who", "WoW/who"}};
    for (size_t i = 0; i < GEN_COUNT(loose); i++) {
        stack_put(loose[i][0], loose[i][0]);
        stack_open("WoW");
        cr_assert_str_eq(stack_text("who"), loose[i][1]);
    }
}

Test(game_folder, what_the_game_would_not_load_is_skipped_with_a_warning)
{
    put_archive("deDE/patch-deDE.MPQ");
    put_archive("enUS/locale-enUS.MPQ");
    put_archive("patch-10.MPQ");
    stack_open("WoW");
    cr_assert_str_eq(stack_text("who"), "enUS/locale-enUS.MPQ");
    cr_assert(test_context_warned(&stack.test, "patch-10.MPQ: skipped"));
    cr_assert(test_context_warned(&stack.test, "there are 2, and enUS is used"));
    stack_open("WoW", "WoW/Data/patch-10.MPQ");
    cr_assert_str_eq(stack_text("who"), "patch-10.MPQ");
}

Test(game_folder, a_damaged_archive_is_named_and_the_others_serve)
{
    put_archive("common.MPQ");
    stack_put("WoW/Data/patch.MPQ", "");
    stack_put("WoW/Data/patch-2.MPQ", "MPQ\x1A and no more");
    cr_assert_eq(mkfifo(in_data("patch-3.MPQ").text, 0600), 0);
    stack_open("WoW/Data");
    cr_assert_str_eq(stack_text("who"), "common.MPQ");
    cr_assert_eq(stack.test.warning_count, 3);
    cr_assert(test_context_warned(&stack.test, "/patch.MPQ: magic: the archive is empty"));
    cr_assert(test_context_warned(&stack.test, "/patch-2.MPQ: "));
    cr_assert(test_context_warned(&stack.test, "/patch-3.MPQ: open: it is a FIFO"));
}

static roost_code read_who(void)
{
    return stack_try("who");
}

Test(game_folder, survives_every_refusal)
{
    put_archive("common.MPQ");
    put_archive("enUS/locale-enUS.MPQ");
    stack_put("WoW/Data/patch-2.MPQ/other", "");
    stack_sweep("WoW", read_who);
}

#endif
