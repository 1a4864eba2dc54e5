#include "fixture.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(data_folder, .init = stack_set_up, .fini = stack_tear_down, .timeout = 120);

static void link_to(const char *target, const char *name)
{
    cr_assert_eq(symlink(target, temp_dir_path(&stack.dir, name).text), 0);
}

Test(data_folder, files_are_found_in_any_case_under_any_spelling_of_their_folder)
{
    stack_put("d/WORLD/Trees/Oak.M2", "oak");
    stack_put("d/World/trees/Elm Tree.m2", "elm");
    stack_put("d/world/Forêt/ash.m2", "ash");
    stack_open("d");
    cr_assert_str_eq(stack_text("world/trees/oak.mdx"), "oak");
    cr_assert_str_eq(stack_text("World\\TREES\\ELM TREE.MDL"), "elm");
    cr_assert_str_eq(stack_text("WORLD/FORêT\\ash.m2"), "ash");
    expect_failure(stack_try("World/Trees/Oa"), ROOST_NOT_FOUND, stack.test.error, "world/trees/oa: no such");
    expect_failure(stack_try("World/Trees/Oak.m2/a"), ROOST_NOT_FOUND, stack.test.error, "no such file");
    cr_assert_str_eq(stack_listing("World\\Trees"), "world/trees/oak.m2 world/trees/elm tree.m2 ");
    cr_assert_str_eq(stack_listing("none"), "");
}

Test(data_folder, a_path_in_capitals_needs_no_listing_and_wins_with_or_without_one)
{
    stack_put("d/WORLD/OAK.M2", "capitals");
    stack_put("d/WORLD/Oak.m2", "mixed");
    stack_put("d/WORLD/OAK00.SKIN", "skin");
    stack_open("d");
    cr_assert_eq(rst_files_mount(stack.files, &stack.test.context), ROOST_OK);
    size_t blocks = stack.test.live_blocks;
    cr_assert_str_eq(stack_text("world/oak.m2"), "capitals");
    cr_assert_str_eq(stack_text("world/oak00.skin"), "skin");
    cr_assert_eq(stack.test.live_blocks, blocks);
    cr_assert_eq(stack_try("world/elm.m2"), ROOST_NOT_FOUND);
    cr_assert_gt(stack.test.live_blocks, blocks);
    cr_assert_str_eq(stack_text("world/oak.m2"), "capitals");
}

Test(data_folder, a_data_path_works_however_it_is_typed)
{
    stack_put("Mes données/Été 2/A.blp", "a");
    link_to("Mes données/Été 2", "link");
    static const char *const typed[] = {"Mes données/Été 2", "Mes données/Été 2/", "link", "./link//"};
    for (size_t i = 0; i < GEN_COUNT(typed); i++) {
        stack_open(typed[i]);
        cr_assert_str_eq(stack_text("a.blp"), "a");
        cr_assert_str_eq(stack_listing(""), "a.blp ");
    }
}

Test(data_folder, a_relative_data_path_outlives_a_change_of_working_folder)
{
    stack_put("d/a", "a");
    cr_assert_eq(chdir(stack.dir.path), 0);
    cr_assert_eq(rst_files_create(&stack.test.context, (const char *[]){"d"}, 1, NULL, &stack.files),
                 ROOST_OK);
    cr_assert_eq(chdir("/"), 0);
    cr_assert_str_eq(stack_text("a"), "a");
}

Test(data_folder, no_game_path_leaves_the_root)
{
    stack_put("outside", "outside");
    stack_put("d/a/b", "b");
    stack_open("d");
    expect_failure(stack_try("a\\..\\..\\outside"), ROOST_INVALID, stack.test.error, "leave the data root");
    expect_failure(stack_try(temp_dir_path(&stack.dir, "outside").text), ROOST_INVALID, stack.test.error,
                   "relative");
    cr_assert(strstr(stack_listing(".."), "leave the data root"));
}

Test(data_folder, links_are_followed_and_their_loops_are_not)
{
    stack_put("elsewhere/Rock.m2", "rock");
    link_to("../elsewhere", "d/World");
    link_to("../d", "elsewhere/back");
    link_to("nowhere", "d/dangling");
    link_to("self", "d/self");
    stack_open("d");
    cr_assert_str_eq(stack_text("world/back/world/rock.m2"), "rock");
    cr_assert_str_eq(stack_listing(""), "world/rock.m2 ");
    cr_assert_eq(stack_try("dangling"), ROOST_NOT_FOUND);
    expect_failure(stack_try("self"), ROOST_IO_ERROR, stack.test.error, "self: open: too many symbolic");
}

Test(data_folder, links_that_multiply_paths_are_refused)
{
    for (int depth = 0; depth < 30; depth++) { /* each level leads to the next twice */
        char target[16];
        char name[16];
        (void)snprintf(target, sizeof target, "../%d", depth + 1);
        for (const char *letter = "aA"; *letter; letter++) {
            (void)snprintf(name, sizeof name, "%d/%c", depth, *letter);
            link_to(target, name);
        }
    }
    stack_open("0");
    expect_failure(stack_try("a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/b"), ROOST_OVER_LIMIT, stack.test.error,
                   "spellings on disk: over the limit of 4096");
    stack_open("14");
    cr_assert(strstr(stack_listing(""), "links to folders: over the limit of 16384"));
}

Test(data_folder, later_paths_override_and_a_wrong_one_is_one_warning)
{
    stack_put("base/a", "base a");
    stack_put("base/b", "base b");
    stack_put("mod/A", "mod a");
    stack_open("base", "typo", "mod");
    cr_assert_str_eq(stack_text("a"), "mod a");
    rst_files_refresh(stack.files);
    cr_assert_str_eq(stack_text("b"), "base b");
    cr_assert(stack.test.warning_count == 1 && test_context_warned(&stack.test, "typo: data path: no such"));
}

Test(data_folder, a_wrong_data_path_fails_every_read_until_it_is_there)
{
    stack_put("notes.txt", "words");
    stack_open("notes.txt");
    expect_failure(stack_try("a"), ROOST_UNSUPPORTED, stack.test.error, "neither a folder nor an MPQ");
    stack_open("late");
    expect_failure(stack_try("a"), ROOST_INVALID, stack.test.error, "late: data path: no such folder");
    stack_put("late/a", "a");
    cr_assert_str_eq(stack_text("a"), "a");
    rst_files *files;
    expect_failure(rst_files_create(&stack.test.context, (const char *[]){NULL}, 1, NULL, &files),
                   ROOST_INVALID, stack.test.error, "data_paths[0]");
}

Test(data_folder, a_new_file_shows_after_a_refresh)
{
    stack_put("d/Old", "old");
    stack_open("d");
    cr_assert_eq(stack_try("new"), ROOST_NOT_FOUND);
    stack_put("d/New", "new");
    rst_files_refresh(stack.files);
    cr_assert_str_eq(stack_text("new"), "new");
}

Test(data_folder, a_fifo_or_folder_is_named_and_never_waited_for)
{
    cr_assert_eq(mkfifo(temp_dir_path(&stack.dir, "d/Pipe.m2").text, 0600), 0);
    stack_put("d/folder.m2/a", "a");
    stack_open("d");
    expect_failure(stack_try("pipe.m2"), ROOST_UNSUPPORTED, stack.test.error, "pipe.m2: open: it is a FIFO");
    expect_failure(stack_try("folder.m2"), ROOST_UNSUPPORTED, stack.test.error, "it is a folder");
    stack_open("d/Pipe.m2");
    expect_failure(stack_try("a"), ROOST_UNSUPPORTED, stack.test.error, "it is a FIFO");
}

static roost_code shrink_then_read(void *disk_path, const rst_reader *file)
{
    cr_assert_eq(truncate(disk_path, 2), 0);
    return rst_reader_take_all(&stack.test.context, file, &(rst_bytes){0});
}

Test(data_folder, a_file_that_shrinks_while_open_is_a_read_error)
{
    stack_put("d/a", "four");
    stack_open("d");
    test_path path = temp_dir_path(&stack.dir, "d/a");
    expect_failure(rst_files_with(stack.files, &stack.test.context, "a", shrink_then_read, path.text),
                   ROOST_IO_ERROR, stack.test.error, "a: read: the file shrank");
}

Test(data_folder, a_file_over_the_limit_is_refused_unread)
{
    stack_put("d/a", "");
    stack_open("d");
    stack.test.byte_cap = 1 << 20;
    static const off_t sizes[] = {ROOST_MAX_FILE_BYTES, ROOST_MAX_FILE_BYTES + 1, (off_t)1 << 36};
    for (size_t i = 0; i < GEN_COUNT(sizes); i++) {
        cr_assert_eq(truncate(temp_dir_path(&stack.dir, "d/a").text, sizes[i]), 0);
        expect_failure(stack_try("a"), i ? ROOST_OVER_LIMIT : ROOST_NO_MEMORY, stack.test.error,
                       i ? "a: file size" : "a: memory");
    }
}

Test(data_folder, remembered_listings_are_bounded)
{
    char name[256];
    for (int i = 0; i < 100; i++) {
        (void)snprintf(name, sizeof name, "many/%0240dA", i);
        stack_put(name, "found");
    }
    for (int i = 0; i < 200; i++) { /* 5 MB of names in all */
        (void)snprintf(name, sizeof name, "d/%d", i);
        link_to("../many", name);
    }
    stack_open("d");
    for (int i = 0; i < 200; i++) {
        (void)snprintf(name, sizeof name, "%d/%0240da", i, 7);
        cr_assert_str_eq(stack_text(name), "found");
    }
    cr_assert_lt(stack.test.live_bytes, 1100000);
}

/* Makes the data folder "d", whose subfolders 0, 1 and so on each have a listing of half a megabyte. */
static void open_large_folders(int count)
{
    char name[256];
    stack_put("many/Found", "found");
    test_path found = temp_dir_path(&stack.dir, "many/Found");
    for (int i = 0; i < 2100; i++) {
        (void)snprintf(name, sizeof name, "many/%04d%0236d", i, 0);
        cr_assert_eq(link(found.text, temp_dir_path(&stack.dir, name).text), 0);
    }
    for (int i = 0; i < count; i++) {
        (void)snprintf(name, sizeof name, "d/%d", i);
        link_to("../many", name);
    }
    stack_open("d");
}

/* Reads from the folders in turn, and counts the reads that allocated a listing besides the file. */
static int count_listings(int folders, int rounds)
{
    int listings = 0;
    for (int i = 0; i < folders * rounds; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%d/found", i % folders);
        stack.test.allocations = 0;
        cr_assert_str_eq(stack_text(name), "found");
        listings += stack.test.allocations > 1;
    }
    return listings;
}

Test(data_folder, large_folders_read_in_turn_do_not_evict_each_other)
{
    open_large_folders(24);
    for (int folders = 3; folders <= 24; folders *= 2) {
        stack_open("d");
        count_listings(folders, 2);
        cr_assert_eq(count_listings(folders, 3), 0, "with %d folders", folders);
    }
}

Test(data_folder, past_their_limit_listings_stay_bounded_and_most_still_serve)
{
    open_large_folders(34); /* 32 fit */
    count_listings(34, 2);
    cr_assert_lt(count_listings(34, 4), 34 * 4 / 2);
    cr_assert_lt(stack.test.live_bytes, (16 << 20) + 20000);
}

Test(data_folder, listings_give_way_when_memory_runs_out)
{
    open_large_folders(6);
    count_listings(6, 2);
    stack.test.byte_cap = stack.test.live_bytes;
    cr_assert_eq(stack_try("0/found"), ROOST_NO_MEMORY);
    cr_assert_lt(stack.test.live_bytes, 1100000);
    cr_assert_str_eq(stack_text("0/found"), "found");
}

Test(data_folder, a_companion_is_spelled_as_the_file_that_it_belongs_to)
{
    static const char *const kinds[][2] = {{".M2", "00.skin"},
                                           {".M2", "0004-01.ANIM"},
                                           {".ADT", "_obj0.adt"},
                                           {".ADT", "_Tex0.adt"},
                                           {".WMO", "_012.wmo"}};
    /* The second of each pair has a companion that a search without regard to its owner would meet first. */
    static const char *const stems[][2] = {{"a/Frog", "a/frog"}, {"B/frog", "b/frog"}};
    char name[64];
    for (size_t i = 0; i < GEN_COUNT(kinds) * 4; i++) {
        for (size_t part = 0; part < 2; part++) {
            (void)snprintf(name, sizeof name, "d/%s%s", stems[i / 2 % 2][i % 2], kinds[i / 4][part]);
            stack_put(name, stems[i / 2 % 2][i % 2]);
        }
    }
    stack_put("d/c/toad.m2", "toad");
    stack_put("d/c/TOAD.m2", "TOAD");
    stack_put("d/c/toad00.SKIN", "toad");
    stack_put("d/c/TOAD00.skin", "TOAD");
    stack_put("d/c/Newt.m2", "");
    stack_put("d/C/NEWT00.skin", "the only one");
    stack_open("d");
    for (size_t i = 0; i < GEN_COUNT(kinds) * 4; i++) {
        (void)snprintf(name, sizeof name, "%s%s", stems[i / 2 % 2][1], kinds[i / 4][i % 2]);
        cr_assert_str_eq(stack_text(name), stems[i / 2 % 2][0], "%s", name);
    }
    cr_assert_str_eq(stack_text("c/toad.m2"), "toad");
    cr_assert_str_eq(stack_text("c/toad00.skin"), "toad");
    cr_assert_str_eq(stack_text("c/newt00.skin"), "the only one");
}

static bool go_on(void *user, const char *path)
{
    (void)user, (void)path;
    return true;
}

static roost_code read_and_list(void)
{
    roost_code code = stack_try("world/a.m2");
    return code ? code : rst_files_list(stack.files, &stack.test.context, "world", go_on, NULL);
}

Test(data_folder, survives_every_refusal)
{
    stack_put("d/World/A.m2", "a");
    stack_put("d/World/Deep/B.m2", "b");
    stack_sweep("d", read_and_list);
}
