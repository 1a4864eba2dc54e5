#include "parser_check.h"

#include "require.h"

#include <generate/blp.h>
#include <generate/map.h>
#include <roost/m2/texture_build.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FILE_NAME "sample"
#define BYTE_CAP ((size_t)64 << 20)

static roost_code settle(const test_context *test, roost_code code)
{
    REQUIRE(test->live_blocks == 0);
    REQUIRE(!code || test->error.code == code);
    REQUIRE(!code || strncmp(test->error.message, FILE_NAME ": ", sizeof FILE_NAME + 1) == 0);
    REQUIRE(test->warning_count <= 32);
    return code;
}

static void check_texture(const roost_texture *texture, rst_texture_options options)
{
    static const uint32_t block_sizes[] = {4, 8, 8, 16, 16};
    REQUIRE(texture->format <= ROOST_PIXELS_DXT5 && texture->level_count >= 1 && texture->level_count <= 14);
    REQUIRE(!options.decode_dxt || texture->format == ROOST_PIXELS_RGBA8);
    uint32_t side = texture->format == ROOST_PIXELS_RGBA8 ? 1 : 4;
    uint32_t width = texture->width;
    uint32_t height = texture->height;
    uint32_t end = 0;
    for (uint32_t i = 0; i < texture->level_count; i++) {
        const roost_texture_level *level = &texture->levels[i];
        REQUIRE(level->width == width && level->height == height && level->offset == end);
        REQUIRE(level->row_size == (width + side - 1) / side * block_sizes[texture->format]);
        REQUIRE(level->size == (height + side - 1) / side * level->row_size && level->size > 0);
        bool is_last = i + 1 == texture->level_count;
        REQUIRE(width * height == 1 ? is_last : !(is_last && options.complete_mips));
        end += level->size;
        width -= (width + 1) / 2 * (width > 1);
        height -= (height + 1) / 2 * (height > 1);
    }
    REQUIRE(end == texture->size && texture->bytes >= (const uint8_t *)(texture + 1));
    volatile uint8_t last = texture->bytes[end - 1]; /* for the sanitizer to see */
    (void)last;
}

static roost_code check_blp(test_context *test, const uint8_t *data, size_t size)
{
    roost_code code = ROOST_OK;
    test_reader file;
    test_reader_init(&file, test, (test_file){FILE_NAME, data, size});
    for (int i = 0; !code && i < 6; i++) {
        rst_texture_options options = {i & 1, i & 6, .max_side = i & 4 ? 1 : 0};
        roost_texture *texture;
        code = rst_texture_read(&test->context, &file.reader, options, &texture);
        if (!code)
            check_texture(texture, options);
        test->context.release(texture);
    }
    return settle(test, code);
}

static void check_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        REQUIRE(isfinite(values[i]));
}

static void check_box(const roost_box *box)
{
    for (int i = 0; i < 3; i++)
        REQUIRE(isfinite(box->min[i]) && isfinite(box->max[i]) && box->min[i] <= box->max[i]);
}

static void check_placements(const roost_placement *placements, uint32_t count, const char *const *paths,
                             uint32_t path_count)
{
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(placements[i].path_index < path_count);
        REQUIRE(strlen(paths[placements[i].path_index]) <= ROOST_MAX_PATH);
        check_finite(placements[i].transform.m, 12);
    }
}

static void check_grouping(const rst_grouping *grouping)
{
    uint32_t end = 0;
    for (uint32_t i = 0; i < grouping->group_count; i++) {
        const rst_group *group = &grouping->groups[i];
        REQUIRE(group->first == end && group->count > 0 && strlen(group->path) <= ROOST_MAX_PATH);
        for (end = group->first; end < group->first + group->count; end++) {
            check_finite(grouping->transforms[end].m, 12);
            REQUIRE((grouping->identities[end].origin == ROOST_ORIGIN_BUILDING) == group->is_building);
        }
        if (group->is_building)
            check_box(&group->bounds);
    }
    REQUIRE(end == grouping->placement_count);
}

static roost_code check_listing(test_context *test, const roost_listing *listing,
                                const rst_building *const *buildings)
{
    check_placements(listing->placements, listing->placement_count, listing->model_paths,
                     listing->model_path_count);
    check_placements(listing->buildings, listing->building_count, listing->building_paths,
                     listing->building_path_count);
    for (uint32_t i = 0; listing->building_bounds && i < listing->building_count; i++)
        check_box(&listing->building_bounds[i]);
    rst_grouping *grouping;
    roost_code code = rst_group_placements(&test->context, FILE_NAME, listing, buildings, ROOST_UP_Y,
                                           listing->building_count % 2, &grouping);
    if (!code) {
        check_grouping(grouping);
        REQUIRE(grouping->placement_count >= listing->placement_count + listing->building_count);
    }
    test->context.release(grouping);
    return code;
}

static roost_code check_adt(test_context *test, const uint8_t *data, size_t size)
{
    test_reader file;
    test_reader_init(&file, test, (test_file){FILE_NAME, data, size});
    roost_listing *listing;
    bool is_split;
    roost_code code = rst_adt_read(&test->context, &file.reader, &listing, &is_split);
    if (!code)
        code = check_listing(test, listing, NULL);
    test->context.release(listing);
    return settle(test, code);
}

static roost_code check_wdt(test_context *test, const uint8_t *data, size_t size)
{
    test_reader file;
    test_reader_init(&file, test, (test_file){FILE_NAME, data, size});
    rst_map *map;
    roost_code code = rst_wdt_read(&test->context, &file.reader, &map);
    if (!code)
        code = check_listing(test, &map->listing, NULL);
    test->context.release(map);
    return settle(test, code);
}

static roost_code check_wmo(test_context *test, const uint8_t *data, size_t size)
{
    test_reader file;
    test_reader_init(&file, test, (test_file){FILE_NAME, data, size});
    roost_placement placed[3];
    for (uint16_t set = 0; set < 3; set++)
        placed[set] = (roost_placement){.transform = {{2, 0, 0, 1, 0, 2, 0, 2, 0, 0, 2, 3}},
                                        .identity = {.doodad_set = set, .origin = ROOST_ORIGIN_BUILDING}};
    roost_listing listing = {.building_paths = (const char *[]){FILE_NAME},
                             .building_path_count = 1,
                             .buildings = placed,
                             .building_count = 3};
    rst_building *building;
    roost_code code = rst_wmo_read(&test->context, &file.reader, &building);
    if (!code)
        code = check_listing(test, &listing, (const rst_building *[]){building});
    test->context.release(building);
    return settle(test, code);
}

static gen_bytes sample_blp(uint32_t number)
{
    if (number >= 2 * GEN_ENCODING_COUNT)
        return (gen_bytes){0};
    gen_image image = {.encoding = (gen_encoding)(number / 2), .width = 8, .height = 4};
    if (number % 2)
        image = (gen_image){image.encoding, .width = 5, .height = 9, .level_count = 2};
    return gen_blp(&image);
}

static const gen_placement sample_buildings[] = {
    {.path = "World\\Inn.wmo", .id = 4, .position = {5, 6, 7}, .doodad_set = 1, .reach = {1, 2, 3}},
    {.file_id = 77, .id = 5, .scale = 2, .flags = 0x80}};

static gen_bytes sample_adt(uint32_t number)
{
    gen_tile tile = {.col = 32,
                     .row = 32,
                     .doodads = GEN_ITEMS(gen_placement, {.path = "World\\Tree.MDX", .id = 1, .heading = 30},
                                          {.file_id = 9, .id = 2, .pitch = 10}, {.path = "rock.m2", .id = 3}),
                     .buildings = GEN_ARRAY(sample_buildings)};
    if (number > 2)
        return (gen_bytes){0};
    gen_bytes file = number == 0 ? gen_adt(&tile) : number == 1 ? gen_adt_obj0(&tile) : gen_adt_root(&tile);
    if (number == 1)
        gen_append(&file, "RDWM\x08\0\0\0\0\0\0\0\x01\0\0\0SDWM\x04\0\0\0\0\0\x02\0", 28);
    gen_append(&file, "KNCM\x04\0\0\0land", 12);
    return file;
}

static gen_bytes sample_wdt(uint32_t number)
{
    gen_map map = {.tiles = {[3] = number ? 0 : 6}, .building = number ? sample_buildings : NULL};
    return number < 2 ? gen_wdt(&map) : (gen_bytes){0};
}

static gen_bytes sample_wmo(uint32_t number)
{
    gen_doodad doodads[] = {{.path = number ? NULL : "Chair.MDL", .file_id = 1, .position = {1, 2, 3}},
                            {.path = number ? NULL : "Table.m2", .file_id = 2, .rotation = {0, 0, 1, 0}},
                            {.path = number ? NULL : "Chair.MDL", .file_id = 1, .scale = 3}};
    gen_building building = {.doodads = GEN_ARRAY(doodads),
                             .sets = GEN_ITEMS(gen_doodad_set, {0, 1}, {1, 2})};
    return number < 2 ? gen_wmo(&building) : (gen_bytes){0};
}

const test_parser blp_parser = {"blp", check_blp, sample_blp};
const test_parser adt_parser = {"adt", check_adt, sample_adt};
const test_parser wdt_parser = {"wdt", check_wdt, sample_wdt};
const test_parser wmo_parser = {"wmo", check_wmo, sample_wmo};

static bool resolve_odd_ids(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    (void)user;
    return file_id % 2 && snprintf(path, ROOST_MAX_PATH, "Resolved\\%u.MDX", file_id) > 0;
}

static void start(test_context *test)
{
    test_context_init(test);
    test->byte_cap = BYTE_CAP;
    test->context.resolve = resolve_odd_ids;
}

int test_parser_fuzz(const test_parser *parser, const uint8_t *data, size_t size)
{
    test_context test;
    start(&test);
    roost_code code = parser->check(&test, data, size);
    REQUIRE(code == ROOST_OK || code == ROOST_CORRUPT || code == ROOST_UNSUPPORTED ||
            code == ROOST_OVER_LIMIT || code == ROOST_NO_MEMORY);
    return 0;
}

static size_t sweep_faults(const test_parser *parser, const gen_bytes *file)
{
    test_context clean;
    test_context test;
    start(&clean);
    REQUIRE(parser->check(&clean, file->data, file->size) == ROOST_OK);
    for (size_t nth = 1; nth <= clean.allocations; nth++) {
        start(&test);
        test.fail_allocation = nth;
        REQUIRE(parser->check(&test, file->data, file->size) == ROOST_NO_MEMORY);
    }
    for (size_t nth = 1; nth <= clean.proceeds; nth++) {
        start(&test);
        test.cancel_at = nth;
        REQUIRE(parser->check(&test, file->data, file->size) == ROOST_CANCELLED);
    }
    return clean.allocations + clean.proceeds;
}

static size_t sweep_bytes(const test_parser *parser, gen_bytes *file)
{
    size_t tried = 0;
    for (size_t at = 0; at < file->size; at++) {
        uint8_t kept = file->data[at];
        const uint8_t nudged[] = {(uint8_t)(kept + 1), (uint8_t)(kept - 1), 0, 255};
        test_parser_fuzz(parser, file->data, at);
        tried++;
        for (size_t i = 0; i < (kept ? 4U : 2U); i++, tried++) { /* for a zero, the last two add nothing */
            file->data[at] = nudged[i];
            test_parser_fuzz(parser, file->data, file->size);
        }
        file->data[at] = kept;
    }
    return tried;
}

size_t test_parser_sweep(const test_parser *parser)
{
    size_t tried = 0;
    for (uint32_t number = 0;; number++) {
        gen_bytes file = parser->sample(number);
        if (!file.size)
            return tried;
        tried += sweep_faults(parser, &file) + sweep_bytes(parser, &file);
        gen_bytes_free(&file);
    }
}
