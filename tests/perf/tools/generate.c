#include "fixtures.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(generate, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

Test(generate, writes_the_tiles_that_it_reports)
{
    command_result made = succeeded(
        command_run("generate", IN_SCRATCH("new"), "--cols", "2", "--rows", "1", "--scale", "2", "--json"));
    cr_expect_str_eq(json_string(made.json, "map"), "storm");
    cr_expect_str_eq(json_string(made.json, "weight"), "light");
    cr_expect_eq(json_number(made.json, "tiles"), 2);
    cr_expect_eq(json_number(made.json, "first_tile.0"), 31);
    cr_expect_eq(json_number(made.json, "last_tile.1"), 32);
    cr_expect_eq(access(IN_SCRATCH("new/World/Maps/storm/storm.wdt"), R_OK), 0);
    command_result tile =
        succeeded(command_run("inspect", IN_SCRATCH("new/World/Maps/storm/storm_31_32.adt"), "--json"));
    cr_expect_float_eq(json_number(tile.json, "placements"), 4400, 200);
    command_free(&made);
    command_free(&tile);
}

#define generate_one_tile(...) command_run("generate", "--cols", "1", "--rows", "1", __VA_ARGS__)

static double size_of(const char *name)
{
    struct stat status;
    cr_assert_eq(stat(IN_SCRATCH(name), &status), 0, "%s is missing", name);
    return (double)status.st_size;
}

Test(generate, takes_a_weight_and_leaves_a_folder_named_like_an_archive_a_folder)
{
    cr_assert_eq(mkdir(IN_SCRATCH("patch.MPQ"), 0777), 0);
    command_result made = succeeded(generate_one_tile(IN_SCRATCH("patch.MPQ"), "--weight", "real", "--json"));
    cr_expect_str_eq(json_string(made.json, "weight"), "real");
    cr_expect_gt(size_of("patch.MPQ/World/Maps/storm/storm_32_32.adt"), 2.8e6);
    command_free(&made);
}

#ifdef RST_MPQ

static command_result storm_on(const char *name)
{
    return succeeded(command_run("storm", "--data", IN_SCRATCH(name), "--map", "storm", "--hz", "2000",
                                 "--content", "all", "--tile", "32,32", "--json"));
}

Test(generate, an_archive_gives_the_scene_of_the_folder)
{
    temp_dir_write_text(&scratch, "world.mpq", "to be replaced");
    command_result results[] = {succeeded(generate_one_tile(IN_SCRATCH("loose"))),
                                succeeded(generate_one_tile(IN_SCRATCH("world.mpq"))),
                                {0},
                                {0}};
    results[2] = storm_on("loose");
    results[3] = storm_on("world.mpq");
    cr_expect_gt(json_number(results[3].json, "runs.0.placements.materialized"), 2000);
    cr_expect_str_eq(json_string(results[3].json, "runs.0.scene_hash"),
                     json_string(results[2].json, "runs.0.scene_hash"));
    cr_expect_eq(count_at(results[3].json, "runs.0.messages"), count_at(results[2].json, "runs.0.messages"));
    for (size_t i = 0; i < GEN_COUNT(results); i++)
        command_free(&results[i]);

    size_t size;
    char *archive = test_read_file(IN_SCRATCH("world.mpq"), &size);
    cr_expect_eq(512 << archive[14], 4096, "the sectors are of another size");
    cr_expect_lt(size, 12000000, "it is not compressed");
    free(archive);
    glob_t left;
    cr_expect_eq(glob(IN_SCRATCH("world.mpq.*"), 0, NULL, &left), GLOB_NOMATCH, "the loose files are left");
    globfree(&left);
    char astray[sizeof scratch.path + 32];
    (void)snprintf(astray, sizeof astray, "%s/absent/world.mpq", scratch.path);
    expect_refusal(generate_one_tile(astray), 1, "No such file or directory");
}

#else

Test(generate, an_archive_needs_a_build_that_has_them)
{
    expect_refusal(generate_one_tile(IN_SCRATCH("world.mpq")), 1, "without ROOST_MPQ");
}

#endif

Test(generate, names_what_it_cannot_do)
{
    temp_dir_write_text(&scratch, "file", "");
    expect_refusal(command_run("generate", IN_SCRATCH("file"), "--cols", "1"), 1, "Not a directory");
    expect_refusal(command_run("generate"), 2, "needs one DIR");
    expect_refusal(command_run("generate", ""), 2, "needs one DIR");
    expect_refusal(command_run("generate", scratch.path, "--rows", "65"), 2, "--rows");
    expect_refusal(command_run("generate", scratch.path, "--weight", "heavy"), 2, "--weight");
}
