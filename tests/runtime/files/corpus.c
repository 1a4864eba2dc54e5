/* Real tiles, maps, buildings, textures and archives. */
#include "support/corpus.h"

#include "fixture.h"
#include "support/command.h"
#include "support/parser_check.h"
#include "support/test_archive.h"

#include <roost/load.h>

#include <stdio.h>

TestSuite(files_corpus, .init = stack_set_up, .fini = stack_tear_down, .timeout = 240);

static test_path in_corpus(const char *name)
{
    test_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", corpus_or_skip(), name);
    return path;
}

static void open_corpus(const char *name)
{
    cr_assert_eq(
        rst_files_create(&stack.test.context, (const char *[]){in_corpus(name).text}, 1, NULL, &stack.files),
        ROOST_OK);
}

static void check_tile(const cJSON *expected)
{
    const char *file = json_string(expected, "file");
    const roost_listing *listing;
    cr_assert_eq(roost_load_listing(in_corpus(file).text, NULL, &listing, NULL), ROOST_OK, "%s", file);
    cr_assert_eq(listing->placement_count, json_number(expected, "placements"), "%s", file);
    cr_assert_eq(listing->model_path_count, json_number(expected, "models"), "%s", file);
    cr_assert_eq(listing->building_count, json_number(expected, "wmos"), "%s", file);
    for (int axis = 0; axis < 3 && listing->placement_count; axis++) {
        double sum = 0;
        for (uint32_t i = 0; i < listing->placement_count; i++)
            sum += listing->placements[i].transform.m[4 * axis + 3];
        double mean = cJSON_GetArrayItem(json_at(expected, "mean_position"), axis)->valuedouble;
        cr_assert_float_eq(sum / listing->placement_count, mean, 0.01, "%s", file);
    }
    roost_free_listing(listing);
}

Test(files_corpus, tiles_match_an_independent_reader)
{
    char *text = test_read_file(in_corpus("expected.jsonl").text, NULL);
    int tiles = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        cJSON *expected = cJSON_Parse(line);
        if (strcmp(json_string(expected, "kind"), "tile") == 0) {
            check_tile(expected);
            tiles++;
        }
        cJSON_Delete(expected);
    }
    free(text);
    cr_assert_geq(tiles, 6);
}

Test(files_corpus, a_map_has_the_tile_that_lies_beside_it)
{
    open_corpus("tiles");
    rst_map *map;
    cr_assert_eq(rst_map_load(stack.files, &stack.test.context, "azeroth.wdt", &map), ROOST_OK);
    cr_assert(map->tiles[51] >> 30 & 1 && !(map->tiles[30] >> 51 & 1));
    stack.test.context.release(map);
}

Test(files_corpus, the_inn_shows_each_of_its_doodads_in_one_set)
{
    open_corpus("tiles");
    rst_building *inn;
    cr_assert_eq(rst_building_load(stack.files, &stack.test.context, "inn.wmo", &inn), ROOST_OK);
    roost_placement placed = {0};
    roost_listing listing = {.building_paths = (const char *[]){"inn.wmo"},
                             .building_path_count = 1,
                             .buildings = &placed,
                             .building_count = 1};
    uint32_t counts[4];
    for (; placed.identity.doodad_set < 4; placed.identity.doodad_set++) {
        rst_grouping *grouping;
        cr_assert_eq(rst_group_placements(&stack.test.context, "inn", &listing, (const rst_building *[]){inn},
                                          ROOST_UP_Z, false, &grouping),
                     ROOST_OK);
        counts[placed.identity.doodad_set] = grouping->placement_count - 1;
        stack.test.context.release(grouping);
    }
    cr_assert_eq(counts[1] + counts[2] + counts[3] - 2 * counts[0], 863);
    stack.test.context.release(inn);
}

static bool check_texture(void *count, const char *path)
{
    static test_context own;
    test_context_init(&own);
    rst_bytes file;
    cr_assert_eq(rst_files_read(stack.files, &stack.test.context, path, &file), ROOST_OK);
    cr_assert_eq(blp_parser.check(&own, file.data, file.size), ROOST_OK, "%s: %s", path, own.error.message);
    stack.test.context.release(file.data);
    ++*(int *)count;
    return true;
}

Test(files_corpus, a_texture_of_each_encoding_loads_with_every_option)
{
    open_corpus("textures");
    int count = 0;
    cr_assert_eq(rst_files_list(stack.files, &stack.test.context, "", check_texture, &count), ROOST_OK);
    cr_assert_geq(count, 10);
}

#ifdef RST_MPQ

static bool read_listed(void *count, const char *path)
{
    rst_bytes bytes;
    cr_assert_eq(rst_files_read(stack.files, &stack.test.context, path, &bytes), ROOST_OK, "%s",
                 stack.test.error.message);
    gen_bytes expected = test_archive_read(in_corpus("archives/patch-S.MPQ").text, path);
    cr_assert(bytes.size == expected.size && memcmp(bytes.data, expected.data, bytes.size) == 0, "%s", path);
    gen_bytes_free(&expected);
    stack.test.context.release(bytes.data);
    ++*(int *)count;
    return true;
}

Test(files_corpus, every_file_of_a_real_archive_is_listed_and_reads_as_in_stormlib)
{
    open_corpus("archives/patch-S.MPQ");
    int count = 0;
    cr_assert_eq(rst_files_list(stack.files, &stack.test.context, "", read_listed, &count), ROOST_OK);
    cr_assert_eq(count, 622); /* its table also has the list and the attributes */
    cr_assert_eq(stack.test.warning_count, 0);
}

#endif
