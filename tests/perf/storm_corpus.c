#include "support/corpus.h"
#include "worlds.h"

#include <stdio.h>
#include <string.h>

TestSuite(storm_corpus, .timeout = 300);

static test_path in_corpus(const char *name)
{
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", corpus_or_skip(), name);
    return path;
}

static void check_scene(const cJSON *expected)
{
    test_path data = in_corpus(json_string(expected, "data"));
    const cJSON *tiles = json_at(expected, "tiles");
    cr_assert_leq(cJSON_GetArraySize(tiles), 2);
    const cJSON *last = cJSON_GetArrayItem(tiles, cJSON_GetArraySize(tiles) - 1);
    command_result result = succeeded(command_run(
        "storm", "--json", "--hz", "2000", "--mode", "roost", "--data", data.text, "--map",
        json_string(expected, "map"), "--tile", json_string(tiles, "0"), "--tile", last->valuestring,
        "--wmo-doodads", cJSON_IsTrue(json_at(expected, "wmo_doodads")) ? "on" : "off"));
    for (const cJSON *count = json_at(expected, "placements")->child; count; count = count->next) {
        double found = json_number(json_at(result.json, "runs.0.placements"), count->string);
        cr_expect_eq(found, count->valuedouble, "%s: %g, not %g", count->string, found, count->valuedouble);
    }
    command_free(&result);
}

Test(storm_corpus, scenes_have_the_expected_placements)
{
    char *text = test_read_file(in_corpus("expected.jsonl").text, NULL);
    int scenes = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        cJSON *expected = cJSON_Parse(line);
        if (strcmp(json_string(expected, "kind"), "scene") == 0) {
            check_scene(expected);
            scenes++;
        }
        cJSON_Delete(expected);
    }
    cr_expect_gt(scenes, 0);
    free(text);
}

Test(storm_corpus, one_hash_for_any_workers_mode_and_animation)
{
    static const char *const variants[][4] = {{"--workers", "1", "--mode", "all"},
                                              {"--workers", "2", "--mode", "roost"},
                                              {"--workers", "4", "--mode", "roost"},
                                              {"--animate", "*", "--mode", "roost"},
                                              {"--memory-mb", "48", "--workers", "4"}};
    test_path data = in_corpus("jadeforest");
    char hash[32] = "";
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        const char *const *flags = variants[i];
        command_result result = succeeded(
            command_run("storm", "--json", "--hz", "2000", "--data", data.text, "--map", "jadeforest",
                        "--tile", "34,28", "--wmo-doodads", "off", flags[0], flags[1], flags[2], flags[3]));
        for (const cJSON *run = json_at(result.json, "runs")->child; run; run = run->next) {
            if (!hash[0])
                snprintf(hash, sizeof hash, "%s", json_string(run, "scene_hash"));
            cr_expect_str_eq(json_string(run, "scene_hash"), hash);
            cr_expect_eq(json_number(run, "placements.materialized"), 2201);
            cr_expect_eq(cJSON_GetArraySize(json_at(run, "missing_models")), 1);
        }
        command_free(&result);
    }
}

/* Its WDT lists the whole map, of which two tiles are there. */
Test(storm_corpus, every_scenario_ends_on_one_scene)
{
    static const char *const scenarios[] = {"teleport", "flight", "churn", "border"};
    test_path data = in_corpus("jadeforest");
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        command_result result =
            succeeded(command_run("storm", "--json", "--hz", "2000", "--data", data.text, "--map",
                                  "jadeforest", "--scenario", scenarios[i], "--frames", "130"));
        for (const cJSON *run = json_at(result.json, "runs")->child; run; run = run->next) {
            cr_expect_eq(json_number(run, "placements.total"), 4545, "%s", scenarios[i]);
            if (strcmp(scenarios[i], "border") == 0)
                cr_expect_eq(json_number(run, "reads.most_of_one_file"), 1);
        }
        command_free(&result);
    }
}
