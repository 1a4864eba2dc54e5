/* Storms that ask for terrain, water and buildings. */
#include "support/corpus.h"
#include "support/test_archive.h"
#include "tools/fixtures.h"

#include <generate/world.h>
#include <roost/placement.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(storm_content, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

#define MOST_TERRAIN_BYTES 5.5e6 /* of a tile in the renderer, with its water */

/* `world` has the `map` and the `tiles`; `flags` ends in NULL. */
static command_result storm_world(const cJSON *world, const char *data, const char *const *flags)
{
    const char *words[40] = {"storm", "--json", "--hz", "4000",  "--content",
                             "all",   "--data", data,   "--map", json_string(world, "map")};
    size_t count = 10;
    for (const cJSON *tile = json_at(world, "tiles")->child; tile; tile = tile->next) {
        cr_assert_lt(count, 30);
        words[count++] = "--tile";
        words[count++] = tile->valuestring;
    }
    while (*flags)
        words[count++] = *flags++;
    return succeeded(command_run_list(words));
}

#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void expect_same(const cJSON *run, const cJSON *other, const char *key)
{
    cr_expect(cJSON_Compare(json_at(run, key), json_at(other, key), true), "%s differs", key);
}

/* Frees `result`. */
static void expect_same_world(command_result result, const cJSON *first)
{
    for (const cJSON *run = json_at(result.json, "runs")->child; run; run = run->next) {
        for (const char *const *key =
                 FLAGS("world_hash", "placements", "terrain", "water", "buildings", "renderer_bytes");
             *key; key++)
            expect_same(run, first, *key);
        cr_expect_leq(json_number(run, "memory.peak_bytes"),
                      json_number(run, "settings.memory_mb") * (1 << 20));
    }
    command_free(&result);
}

/* Returns the first storm, with which the others agree. */
static command_result check_world(const cJSON *world, const char *folder)
{
    command_result first = storm_world(world, folder, FLAGS("--workers", "1", "--mode", "roost"));
    const cJSON *run = json_at(first.json, "runs.0");
    expect_same_world(storm_world(world, folder, FLAGS("--workers", "4", "--memory-mb", "48")), run);
#ifdef RST_MPQ
    test_path archive = temp_dir_path(&scratch, "world.mpq");
    remove(archive.text);
    test_archive_pack(folder, archive.text, &(test_selection){.every = 1, .largest_compressed = 4096});
    folder = archive.text;
#endif
    expect_same_world(storm_world(world, folder, FLAGS("--workers", "2", "--mode", "roost")), run);
    cr_expect_gt(json_number(run, "renderer_bytes.terrain"), 0);
    cr_expect_leq(json_number(run, "renderer_bytes.terrain"),
                  MOST_TERRAIN_BYTES * json_number(run, "terrain.tiles"));
    cr_expect_eq(json_number(run, "ms_to_full_detail"), json_number(run, "ms_to_complete"));
    return first;
}

static void check_real_world(const cJSON *expected)
{
    char folder[1024];
    snprintf(folder, sizeof folder, "%s/%s", corpus_or_skip(), json_string(expected, "data"));
    command_result result = check_world(expected, folder);
    for (const char *const *key = FLAGS("placements", "terrain", "water", "buildings"); *key; key++) {
        const cJSON *found = json_at(json_at(result.json, "runs.0"), *key);
        for (const cJSON *count = json_at(expected, *key)->child; count; count = count->next)
            cr_expect_eq(json_number(found, count->string), count->valuedouble, "%s.%s", *key, count->string);
    }
    command_free(&result);
}

Test(storm_content, real_worlds_are_as_expected_however_they_load)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/expected_world.jsonl", corpus_or_skip());
    char *text = test_read_file(path, NULL);
    int worlds = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        cJSON *expected = cJSON_Parse(line);
        if (strcmp(json_string(expected, "kind"), "world") == 0) {
            check_real_world(expected);
            worlds++;
        }
        cJSON_Delete(expected);
    }
    cr_expect_gt(worlds, 0);
    free(text);
}

Test(storm_content, a_generated_world_is_the_same_however_it_loads)
{
    test_path folder = temp_dir_path(&scratch, "loose");
    char error[256] = "";
    cr_assert(
        world_generate(folder.text, &(world_options){.seed = 1, .cols = 2, .rows = 1}, error, sizeof error),
        "%s", error);
    cJSON *world = cJSON_Parse("{\"map\": \"storm\", \"tiles\": [\"31,32\", \"32,32\"]}");
    command_result result = check_world(world, folder.text);
    cr_expect_eq(json_number(result.json, "runs.0.terrain.tiles"), 2);
    cr_expect_gt(json_number(result.json, "runs.0.water.cells"), 0);
    cr_expect_gt(json_number(result.json, "runs.0.buildings.triangles"), 0);
    cJSON_Delete(world);
    command_free(&result);
}

#define storm_of(content) succeeded(run_storm("--frames", "1", "--mode", "sync", "--content", content))

Test(storm_content, each_kind_comes_alone_and_changes_no_other)
{
    static const struct {
        const char *name, *key, *count;
    } kinds[] = {{"models", "placements", "placements.total"},
                 {"terrain", "terrain", "terrain.tiles"},
                 {"water", "water", "water.cells"},
                 {"buildings", "buildings", "buildings.total"}};
    scratch_generate(2, 1);
    command_result all = storm_of("Models,terrain,water,buildings");
    const cJSON *whole = json_at(all.json, "runs.0");
    for (size_t i = 0; i < GEN_COUNT(kinds); i++) {
        command_result alone = storm_of(kinds[i].name);
        const cJSON *run = json_at(alone.json, "runs.0");
        expect_same(run, whole, kinds[i].key);
        for (size_t j = 0; j < GEN_COUNT(kinds); j++)
            cr_expect_eq(json_number(run, kinds[j].count) > 0, i == j, "%s: %s", kinds[i].name,
                         kinds[j].count);
        if (i == 0)
            expect_same(run, whole, "scene_hash");
        cr_expect_str_neq(json_string(run, "world_hash"), json_string(whole, "world_hash"));
        command_free(&alone);
    }
    command_free(&all);
}

Test(storm_content, effects_add_to_the_world_and_leave_the_models_as_they_were)
{
    scratch_generate(1, 1);
    command_result models = storm_of("models"), effects = storm_of("effects");
    const cJSON *without = json_at(models.json, "runs.0"), *with = json_at(effects.json, "runs.0");
    expect_same(with, without, "placements");
    expect_same(with, without, "scene_hash");
    cr_expect_str_neq(json_string(with, "world_hash"), json_string(without, "world_hash"));
    cr_expect_eq(json_number(without, "effects.emitters"), 0);
    cr_expect_geq(json_number(with, "effects.instances"), 3);
    cr_expect_gt(json_number(with, "effects.emitters"), json_number(with, "effects.instances"));
    command_free(&models);
    command_free(&effects);
}

Test(storm_content, the_camera_stands_on_the_ground_inside_its_horizon)
{
    scratch_generate(3, 1);
    command_result result = succeeded(run_storm("--scenario", "stand", "--at", "31,32", "--content",
                                                "terrain", "--load-radius", "0", "--up-axis", "y"));
    const double half = ROOST_TILE_YARDS / 2;
    float height = world_ground_height(&(world_options){.seed = 1, .cols = 3, .rows = 1}, -half, half);
    expect_point(result.json, "camera", -half, height, -half, 0.01);
    cr_expect_eq(json_number(result.json, "runs.0.terrain.tiles"), 1);
    cr_expect_eq(json_number(result.json, "runs.0.horizon.tiles"), 2);
    command_free(&result);
    expect_refusal(run_storm("--scenario", "stand", "--at", "1,2"), 1, "storm_1_2.adt");
}

Test(storm_content, flight_and_churn_pass_the_audit_and_the_table_has_the_counts)
{
    scratch_generate(2, 1);
    command_result result =
        succeeded(command_run("storm", STORM_FLAGS, "--content", "all", "--scenario", "flight", "--frames",
                              "40", "--period", "10", "--load-radius", "1"));
    for (const char *const *words = FLAGS("World hash", "Terrain: 2 tiles", "Water: ", "Buildings: "); *words;
         words++)
        expect_words(result.out, *words);
    command_free(&result);
    result = succeeded(run_storm("--content", "all", "--scenario", "churn", "--frames", "20"));
    cr_expect_eq(json_number(result.json, "runs.0.terrain.tiles"), 2);
    command_free(&result);
}
