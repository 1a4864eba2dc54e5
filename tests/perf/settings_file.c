#include "worlds.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

TestSuite(settings_file, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

/* Every key of version 1. Users keep such files, so this text never changes. */
static const char version_1[] = "; Written by roost tune. Pass it to --settings.\n"
                                "version = 1\n"
                                "workers = 2\n"
                                "worker_priority = normal\n"
                                "budget_ms = 1.5\n"
                                "permits_mailbox = 300\n"
                                "permits_upload = off\n"
                                "permits_build = 200\n"
                                "permits_release = 100\n"
                                "upload_mb = 12\n"
                                "static_batch_limit = 128\n"
                                "animated_batch_limit = 16\n"
                                "animate = \"roost,flag\"\n"
                                "animate_deny = \"\"\n"
                                "visibility_end = 900\n"
                                "visibility_margin = 30\n"
                                "load_radius = 1.5\n"
                                "unload_radius = auto\n"
                                "memory_mb = 256\n"
                                "cache_mb = 64\n"
                                "up_axis = y\n"
                                "winding = cw\n"
                                "cast_shadows = off\n"
                                "wmo_doodads = off\n"
                                "decode_dxt = off\n"
                                "complete_mips = on\n"
                                "debug = off\n";

static command_result run_with(const char *text, const char *flag, const char *value)
{
    temp_dir_write_text(&scratch, "roost.ini", text);
    return run_storm("--tile", "32,32", "--mode", "roost", "--settings",
                     temp_dir_path(&scratch, "roost.ini").text, flag, value);
}

Test(settings_file, version_1_opens_and_flags_win)
{
    scratch_generate(1, 1);
    command_result result = succeeded(run_with(version_1, "--cache-mb", "32"));
    const cJSON *settings = json_at(result.json, "runs.0.settings");
    cr_expect_eq(json_number(settings, "workers"), 2);
    cr_expect_eq(json_number(settings, "budget_ms"), 1.5);
    cr_expect_eq(json_number(settings, "cache_mb"), 32);
    cr_expect_str_eq(json_string(settings, "permits_upload"), "off");
    cr_expect_str_eq(json_string(settings, "animate"), "roost,flag");
    cr_expect_str_eq(json_string(settings, "animate_deny"), "");
    cr_expect_str_eq(json_string(settings, "up_axis"), "y");
    command_free(&result);
}

Test(settings_file, a_file_as_people_save_it_reads_the_same)
{
    scratch_generate(1, 1);
    char long_value[401] = "";
    memset(long_value, 'a', sizeof long_value - 1);
    char text[1024];
    snprintf(text, sizeof text,
             "\xEF\xBB\xBF# mine\r\n[Roost]\r\n\r\nWORKERS=2 ; two\r\n\tBudget-MS = '1.5'  # short\r\n"
             "   up_axis: Y\ranimate =  ; nothing\r\nanimate_deny = %s",
             long_value);
    command_result result = succeeded(run_with(text, NULL, NULL));
    const cJSON *settings = json_at(result.json, "runs.0.settings");
    cr_expect_eq(json_number(settings, "workers"), 2);
    cr_expect_eq(json_number(settings, "budget_ms"), 1.5);
    cr_expect_str_eq(json_string(settings, "up_axis"), "y");
    cr_expect_str_eq(json_string(settings, "animate"), "");
    cr_expect_str_eq(json_string(settings, "animate_deny"), long_value);
    command_free(&result);
}

Test(settings_file, faults_have_their_line_and_cause)
{
    static const char *const cases[][2] = {
        {"workers = 1\nwrokers = 2\n", "roost.ini: line 2: wrokers"},
        {"; first\r\n\r\nbudget_ms = fast\r\n", "line 3: budget_ms"},
        {"budget_ms = 1,5\n", "line 1: budget_ms"},
        {"budget_ms = 1\nBudget-ms = 2\n", "line 2: Budget-ms: already set on line 1"},
        {"workers 2\nnonsense = 1\n", "line 1: expected \"name = value\""},
        {"animate = \"roost\n", "line 1: animate: quotes"},
        {"version = 2\n", "line 1: version: this release reads version 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(run_with(cases[i][0], NULL, NULL), 1, cases[i][1]);
    char endless[6000] = "\n";
    memset(endless + 1, 'a', sizeof endless - 2);
    expect_refusal(run_with(endless, NULL, NULL), 1, "line 2: longer than the limit");
}

Test(settings_file, what_is_not_a_text_file_is_named)
{
    test_path path = temp_dir_path(&scratch, "wide.ini");
    expect_refusal(command_run("storm", "--settings", path.text), 1, "wide.ini: No such file");
    temp_dir_write(&scratch, "wide.ini", "\xFF\xFEw\0=\0", 6);
    expect_refusal(command_run("storm", "--settings", path.text), 1, "UTF-16");
    expect_refusal(command_run("storm", "--settings", scratch.path), 1, "Is a directory");
    expect_refusal(command_run("storm", "--settings", "/dev/zero"), 1, "limit of 1 MB");
}

Test(settings_file, tune_writes_its_best_trial_and_storm_reads_it)
{
    scratch_generate(1, 1);
    test_path path = temp_dir_path(&scratch, "tuned.ini");
    command_result tuned = succeeded(command_run("tune", STORM_FLAGS, "--tile", "32,32", "--budget-ms", "3",
                                                 "--animate", "a,b", "--json", "--out", path.text));
    const cJSON *trials = json_at(tuned.json, "trials");
    cr_expect_geq(cJSON_GetArraySize(trials), 2);
    const cJSON *best = cJSON_GetArrayItem(trials, (int)json_number(tuned.json, "best"));
    command_result storm =
        succeeded(run_storm("--tile", "32,32", "--mode", "roost", "--settings", path.text));
    cr_expect(cJSON_Compare(json_at(best, "settings"), json_at(storm.json, "runs.0.settings"), true));
    cr_expect_eq(json_number(best, "settings.budget_ms"), 3);
    command_free(&tuned);
    command_free(&storm);
}
