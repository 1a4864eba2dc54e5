#include "fixtures.h"

#include <unistd.h>

TestSuite(generate, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

Test(generate, writes_the_tiles_that_it_reports)
{
    command_result made = succeeded(
        command_run("generate", IN_SCRATCH("new"), "--cols", "2", "--rows", "1", "--scale", "2", "--json"));
    cr_expect_str_eq(json_string(made.json, "map"), "storm");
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

Test(generate, names_what_it_cannot_do)
{
    temp_dir_write_text(&scratch, "file", "");
    expect_refusal(command_run("generate", IN_SCRATCH("file"), "--cols", "1"), 1, "Not a directory");
    expect_refusal(command_run("generate"), 2, "needs one DIR");
    expect_refusal(command_run("generate", ""), 2, "needs one DIR");
    expect_refusal(command_run("generate", scratch.path, "--rows", "65"), 2, "--rows");
}
