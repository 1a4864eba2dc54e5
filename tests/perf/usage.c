#include "worlds.h"

#include <criterion/criterion.h>
#include <roost/settings.h>
#include <stdio.h>
#include <string.h>

TestSuite(usage, .timeout = 300);

Test(usage, version_is_the_librarys)
{
    command_result result = succeeded(command_run("--version"));
    char expected[64];
    snprintf(expected, sizeof expected, "roost %s\n", roost_version());
    cr_expect_str_eq(result.out, expected);
    command_free(&result);
}

Test(usage, help_has_examples_and_every_setting)
{
    command_result result = succeeded(command_run("--help"));
    cr_expect(strstr(result.out, "tune") && strstr(result.out, "Examples:"));
    command_free(&result);
    result = succeeded(command_run("storm", "--help"));
    cr_expect(strstr(result.out, "--budget-ms") && strstr(result.out, "Examples:"));
    for (size_t i = 0; roost_setting_at(i); i++)
        cr_expect_not_null(strstr(result.out, roost_setting_at(i)->help));
    command_free(&result);
}

Test(usage, wrong_usage_names_the_flag)
{
    expect_refusal(command_run("stormy"), 2, "stormy: unknown command");
    expect_refusal(command_run("storm", "--speed"), 2, "--speed: unknown flag");
    expect_refusal(command_run("storm", "--json", "--frames"), 2, "--frames: needs a value");
    expect_refusal(command_run("storm", "--json=yes"), 2, "takes no value");
    expect_refusal(command_run("storm", "flight"), 2, "flight: unexpected argument");
    expect_refusal(command_run("storm", "--frames", "1.5"), 2, "--frames: \"1.5\" is not a whole number");
    expect_refusal(command_run("storm", "--hz", "nan"), 2, "--hz");
    expect_refusal(command_run("storm", "--mode", "fast"), 2, "roost, sync, unbudgeted, all");
    expect_refusal(command_run("storm", "--sync-loads", "0"), 2, "from 1 to 1000000, or off");
    expect_refusal(command_run("storm", "--frames", "off"), 2, "--frames: \"off\"");
    expect_refusal(command_run("storm", "--tile", "64,1"), 2, "--tile: \"64,1\"");
    expect_refusal(command_run("storm", "--tile", "3"), 2, "--tile: \"3\"");
    expect_refusal(command_run("storm", "--tile", "3,3", "--scenario", "churn"), 2, "--scenario");
    expect_refusal(command_run("storm", "--content", "water,weather"), 2, "--content: \"weather\" is not");
    expect_refusal(command_run("tune", "--content", "models,"), 2, "--content: \"\" is not");
    expect_refusal(command_run("soak", "--content", "wat"), 2, "--content: \"wat\" is not");
    expect_refusal(command_run("storm", "--scenario", "stand"), 2, "--at: needed");
    expect_refusal(command_run("storm", "--at", "3,3"), 2, "--at: goes only with");
    expect_refusal(command_run("storm", "--scenario", "stand", "--at", "3"), 2, "--at: \"3\"");
    expect_refusal(command_run("storm", "--workers", "-7"), 2, "--workers");
    expect_refusal(command_run("storm", "--data", "."), 2, "--map");
    expect_refusal(command_run("storm", "--map", "azeroth"), 2, "--data");
    expect_refusal(command_run("tune", "--budget-ms", "off"), 2, "--budget-ms");
}

Test(usage, control_characters_do_not_reach_the_terminal)
{
    expect_refusal(command_run("\033[2J\377"), 2, "[2J\\x");
    command_result result = command_run("\033[2J\377");
    cr_expect_null(strpbrk(result.err, "\033\377"));
    command_free(&result);
}

Test(usage, an_output_that_cannot_be_written_is_refused_before_the_run)
{
    expect_refusal(command_run("storm", "--plot", "/nonexistent/plot.svg"), 1, "/nonexistent/plot.svg");
    expect_refusal(command_run("tune", "--out", "."), 1, "cannot be written");
}
