/* roost inspect on real tiles and buildings, against the answers of an independent reader. */
#include "fixtures.h"
#include "support/corpus.h"
#include "support/test_archive.h"

#include <glob.h>
#include <math.h>
#include <roost/placement.h>
#include <stdio.h>

TestSuite(inspect_world_corpus, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static double tolerance(const char *key, double expected)
{
    if (strcmp(key, "surface_area") == 0)
        return expected * 0.001;
    return strstr(key, "height") || strcmp(key, "coverage") == 0 ? 0.01 : 0;
}

static void expect_value(const char *file, const char *key, const cJSON *found, const cJSON *expected)
{
    cr_assert(found && found->type == expected->type, "%s: %s", file, key);
    if (cJSON_IsNumber(expected))
        cr_expect_leq(fabs(found->valuedouble - expected->valuedouble), tolerance(key, expected->valuedouble),
                      "%s: %s is %g, not %g", file, key, found->valuedouble, expected->valuedouble);
    if (cJSON_IsArray(expected))
        cr_assert_eq(cJSON_GetArraySize(found), cJSON_GetArraySize(expected), "%s: %s", file, key);
    int index = 0;
    for (const cJSON *item = expected->child; item; item = item->next, index++)
        expect_value(
            file, item->string ? item->string : key,
            item->string ? cJSON_GetObjectItem(found, item->string) : cJSON_GetArrayItem(found, index), item);
}

static void expect_every_line(command_result (*inspect)(const char *corpus, const char *file))
{
    const char *corpus = corpus_or_skip();
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/expected_world.jsonl", corpus);
    char *answers = test_read_file(path, NULL);
    size_t lines = 0;
    const char *rest = answers;
    for (cJSON *expected; (expected = cJSON_ParseWithOpts(rest, &rest, false)); cJSON_Delete(expected)) {
        const char *kind = json_string(expected, "kind");
        if (strcmp(kind, "ground") != 0 && strcmp(kind, "building") != 0)
            continue;
        const char *file = json_string(expected, "file");
        command_result result = succeeded(inspect(corpus, file));
        expect_value(file, "the line", result.json, expected);
        command_free(&result);
        lines++;
    }
    cr_expect_geq(lines, 31);
    free(answers);
}

static command_result inspect_on_disk(const char *corpus, const char *file)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", corpus, file);
    return command_run("inspect", "--json", path);
}

static command_result inspect_in_folder(const char *corpus, const char *file)
{
    return command_run("inspect", "--json", "--data", corpus, file);
}

Test(inspect_world_corpus, gives_every_ground_and_building_line_on_disk)
{
    expect_every_line(inspect_on_disk);
}

Test(inspect_world_corpus, gives_them_in_a_folder)
{
    expect_every_line(inspect_in_folder);
}

#ifdef RST_MPQ
/* The archive has the files that start as this one does, and the WDTs beside it. */
static command_result inspect_in_archive(const char *corpus, const char *file)
{
    char pattern[1024];
    glob_t found;
    (void)snprintf(pattern, sizeof pattern, "%s/%.*s*", corpus, (int)(strrchr(file, '.') - file), file);
    cr_assert_eq(glob(pattern, 0, NULL, &found), 0);
    stpcpy(strrchr(pattern, '/'), "/*.wdt");
    glob(pattern, GLOB_APPEND, NULL, &found);
    test_member members[32];
    cr_assert_leq(found.gl_pathc, GEN_COUNT(members));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        members[i] = (test_member){.path = found.gl_pathv[i] + strlen(corpus) + 1, .packing = PACK_STORED};
        members[i].data = test_read_file(found.gl_pathv[i], &members[i].size);
    }
    (void)remove(IN_SCRATCH("a.mpq"));
    test_archive_save(&(test_archive){.members = {members, (uint32_t)found.gl_pathc}}, IN_SCRATCH("a.mpq"));
    for (size_t i = 0; i < found.gl_pathc; i++)
        free((void *)members[i].data);
    globfree(&found);
    return command_run("inspect", "--json", "--data", IN_SCRATCH("a.mpq"), file);
}

Test(inspect_world_corpus, gives_them_in_an_archive)
{
    expect_every_line(inspect_in_archive);
}
#endif

Test(inspect_world_corpus, a_partial_map_starts_on_a_tile_that_is_there)
{
    command_result result = succeeded(
        inspect_in_folder(corpus_or_skip(), "shadowmoon/world/maps/shadowmoonvalley2/shadowmoonvalley2.wdt"));
    cr_expect(json_number(result.json, "present_tiles") == 4 && json_number(result.json, "tiles") > 4);
    cr_expect(fabs(32 - json_number(result.json, "start.0") / ROOST_TILE_YARDS - 29) < 1);
    cr_expect(fabs(32 - json_number(result.json, "start.1") / ROOST_TILE_YARDS - 32) < 1);
    cr_expect_gt(json_number(result.json, "start.2"), 0, "above the sea");
    command_free(&result);
}
