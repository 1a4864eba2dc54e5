/* roost inspect on real files, against the answers of an independent reader. */
#include "fixtures.h"
#include "support/corpus.h"

#include <math.h>
#include <stdio.h>

TestSuite(inspect_corpus, .timeout = 300);

static void expect_same_point(const cJSON *found, const cJSON *expected, const char *key, double within)
{
    const cJSON *point = json_at(expected, key);
    expect_point(found, key, json_number(point, "0"), json_number(point, "1"), json_number(point, "2"),
                 within);
}

static void expect_pose(const char *file, const cJSON *expected)
{
    char sequence[32];
    char time[32];
    (void)snprintf(sequence, sizeof sequence, "%.0f", json_number(expected, "sequence"));
    (void)snprintf(time, sizeof time, "%f", json_number(expected, "time_ms"));
    command_result result =
        succeeded(command_run("inspect", file, "--json", "--sequence", sequence, "--time-ms", time));
    double diagonal = hypot(hypot(json_number(expected, "max.0") - json_number(expected, "min.0"),
                                  json_number(expected, "max.1") - json_number(expected, "min.1")),
                            json_number(expected, "max.2") - json_number(expected, "min.2"));
    for (const cJSON *value = expected->child; value; value = value->next)
        if (cJSON_IsArray(value))
            expect_same_point(json_at(result.json, "pose"), expected, value->string, 0.005 * diagonal);
    command_free(&result);
}

static void expect_line(const char *corpus, const cJSON *expected)
{
    char file[1024];
    (void)snprintf(file, sizeof file, "%s/%s", corpus, json_string(expected, "file"));
    command_result result = succeeded(command_run("inspect", file, "--json"));
    for (const cJSON *value = expected->child; value; value = value->next) {
        const char *key = value->string;
        if (strcmp(key, "poses") == 0) {
            for (const cJSON *pose = value->child; pose; pose = pose->next)
                expect_pose(file, pose);
        } else if (cJSON_IsArray(value)) {
            expect_same_point(result.json, expected, key, 0.02);
        } else if (strcmp(key, "surface_area") == 0) {
            cr_expect_float_eq(json_number(result.json, key), value->valuedouble, value->valuedouble * 0.001,
                               "%s", file);
        } else if (strcmp(key, "file") != 0) {
            cr_expect(cJSON_Compare(json_at(result.json, key), value, true), "%s: %s", file, key);
        }
    }
    command_free(&result);
}

Test(inspect_corpus, a_real_map_lists_the_tile_beside_it)
{
    command_result result =
        succeeded(command_run("inspect", "--json", "--data", corpus_or_skip(), "tiles/azeroth.wdt"));
    int found = 0;
    for (const cJSON *tile = json_at(result.json, "tile_list")->child; tile; tile = tile->next)
        found += json_number(tile, "col") == 38 && json_number(tile, "row") == 46;
    cr_expect_eq(found, 1);
    command_free(&result);
}

Test(inspect_corpus, gives_every_model_and_tile_line)
{
    const char *corpus = corpus_or_skip();
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/expected.jsonl", corpus);
    char *answers = test_read_file(path, NULL);
    size_t lines = 0;
    const char *rest = answers;
    for (cJSON *expected; (expected = cJSON_ParseWithOpts(rest, &rest, false)); cJSON_Delete(expected)) {
        if (strcmp(json_string(expected, "kind"), "scene") != 0) {
            expect_line(corpus, expected);
            lines++;
        }
    }
    cr_expect_eq(rest[strspn(rest, "\r\n")], '\0', "a line is not JSON");
    cr_expect_gt(lines, 100);
    free(answers);
}
