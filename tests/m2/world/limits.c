/* Files at the limits, past them, and built to be slow. Work is measured in bytes and yields, not time. */
#include "fixture.h"

#include <stdio.h>

TestSuite(world_limits, .init = world_set_up, .fini = world_tear_down, .timeout = 120);

static void start_file(uint32_t version)
{
    world_use((gen_bytes){0});
    world_append("MVER", &version, sizeof version);
}

/* A tile in which doodad i is named by the text at `stride` * i. Returns the offset of that text. */
static size_t use_named_tile(uint32_t count, uint32_t stride, uint32_t slack)
{
    start_file(18);
    size_t names = world_append("MMDX", NULL, (size_t)count * stride + slack);
    size_t offsets = world_append("MMID", NULL, (size_t)count * 4);
    size_t records = world_append("MDDF", NULL, (size_t)count * 36);
    for (uint32_t i = 0; i < count; i++) {
        gen_set_u32(&world.file, offsets + (size_t)4 * i, stride * i);
        gen_set_u32(&world.file, records + (size_t)36 * i, i);
    }
    return names;
}

static void use_distinct_models(uint32_t count)
{
    size_t names = use_named_tile(count, 16, 0);
    for (uint32_t i = 0; i < count; i++)
        (void)snprintf((char *)world.file.data + names + (size_t)16 * i, 16, "%u.m2", i);
}

/* The last chunk, and the file, claim `size` more bytes. Reading them would be out of bounds. */
static void claim(const char *tag, size_t size)
{
    size_t payload = world_append(tag, NULL, 4096);
    gen_set_u32(&world.file, payload - 4, (uint32_t)size);
    world.file.size = payload + size;
}

Test(world_limits, too_many_placements_are_refused_before_they_are_read)
{
    static const size_t counts[] = {ROOST_MAX_PLACEMENTS + 1, 6000000};
    for (size_t i = 0; i < GEN_COUNT(counts); i++) {
        start_file(18);
        claim("MDDF", 36 * counts[i]);
        expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "a.adt: placements");
        start_file(17);
        world_append("MOHD", NULL, 64);
        claim("MODD", 40 * counts[i]);
        expect_failure(world_read_building(), ROOST_OVER_LIMIT, world.test.error, "a.wmo: placements");
    }
    start_file(18);
    claim("MDDF", ROOST_MAX_FILE_BYTES);
    expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "file size");
    cr_assert_eq(world.test.allocations, 0);
}

Test(world_limits, buildings_cannot_multiply_their_doodads_past_the_limit)
{
    static gen_doodad doodads[999];
    static roost_placement copies[100000];
    for (size_t i = 0; i < GEN_COUNT(doodads); i++)
        doodads[i].path = "chair.m2";
    world_use(gen_wmo(&(gen_building){.doodads = GEN_ARRAY(doodads)}));
    cr_assert_eq(world_read_building(), ROOST_OK);
    roost_listing listing = {.building_paths = (const char *[]){"a.wmo"},
                             .building_path_count = 1,
                             .buildings = copies,
                             .building_count = 1000};
    cr_assert_eq(world_group(&listing, ROOST_UP_Z), ROOST_OK);
    cr_assert_eq(world.grouping->placement_count, ROOST_MAX_PLACEMENTS);
    world.test.allocations = 0;
    listing.building_count++;
    expect_failure(world_group(&listing, ROOST_UP_Z), ROOST_OVER_LIMIT, world.test.error, "placements");
    listing.building_count = GEN_COUNT(copies);
    expect_failure(world_group(&listing, ROOST_UP_Z), ROOST_OVER_LIMIT, world.test.error, "placements");
    cr_assert_eq(world.test.allocations, 0);
}

Test(world_limits, model_names_are_limited)
{
    use_distinct_models(ROOST_MAX_TILE_MODELS);
    cr_assert(world_read_tile() == ROOST_OK && world.listing->model_path_count == ROOST_MAX_TILE_MODELS);
    cr_assert_str_eq(world.listing->model_paths[65535], "65535.m2");
    cr_assert_lt(world.test.peak_bytes, 5 * world.file.size);
    use_distinct_models(ROOST_MAX_TILE_MODELS + 1);
    expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "model names: 65537");
    start_file(18);
    world_append("MDDF", NULL, 0);
    claim("MMID", 200000000);
    expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "model names: 50000000");
}

Test(world_limits, overlapping_names_cannot_multiply_memory)
{
    size_t names = use_named_tile(60000, 1, 500);
    for (uint32_t i = 0, seed = 1; i < 60500; i++, seed = seed * 1664525 + 1013904223)
        world.file.data[names + i] = (uint8_t)('a' + (seed >> 28));
    expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "they overlap");
    cr_assert_lt(world.test.peak_bytes, 2 * world.file.size);
}

Test(world_limits, endless_empty_chunks_are_refused)
{
    start_file(18);
    world_append("MDDF", NULL, 0);
    for (uint32_t chunks = 2; chunks < 65536; chunks++)
        world_append("JUNK", NULL, 0);
    cr_assert_eq(world_read_tile(), ROOST_OK);
    world_append("JUNK", NULL, 0);
    expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "chunks: over the limit of 65536");
    for (int i = 0; i < 1000000; i++)
        world_append("JUNK", NULL, 0);
    expect_failure(world_read_tile(), ROOST_OVER_LIMIT, world.test.error, "chunks: over the limit of 65536");
    cr_assert_lt(world.reader.bytes_read, 600000);
}

Test(world_limits, a_flood_of_faults_is_a_few_warnings)
{
    start_file(18);
    world_append("MDDF", NULL, 36 * 10000);
    cr_assert(world_read_tile() == ROOST_OK && world.listing->placement_count == 0);
    cr_assert(world.test.warning_count == 9 && test_context_warned(&world.test, "9992 more"));
}

static roost_code read_and_group_tile(void)
{
    roost_code code = world_read_tile();
    return code ? code : world_group(world.listing, ROOST_UP_Z);
}

static void sweep_refusals(roost_code (*load)(void))
{
    test_context *test = &world.test;
    test->allocations = test->proceeds = 0;
    cr_assert_eq(load(), ROOST_OK);
    size_t allocations = test->allocations;
    cr_assert_gt(test->proceeds, 4);
    for (test->cancel_at = test->proceeds; test->cancel_at; test->cancel_at--) {
        test->proceeds = 0;
        expect_failure(load(), ROOST_CANCELLED, test->error, "cancelled");
    }
    for (test->fail_allocation = allocations; test->fail_allocation; test->fail_allocation--) {
        test->allocations = 0;
        expect_failure(load(), ROOST_NO_MEMORY, test->error, "memory");
    }
}

Test(world_limits, large_files_can_be_refused_at_every_point)
{
    use_distinct_models(3000);
    world_append("MWMO", "a.wmo", 6);
    world_append("MODF", NULL, 64 * 600);
    sweep_refusals(read_and_group_tile);
    start_file(17);
    world_append("MOHD", NULL, 64);
    world_append("MODN", "a.m2", 5);
    world_append("MODD", NULL, 40 * 1100);
    sweep_refusals(world_read_building);
}

Test(world_limits, any_read_may_fail)
{
    world_use(gen_wdt(&(gen_map){.building = &(gen_placement){.path = "a.wmo"}}));
    cr_assert_eq(world_read_map(), ROOST_OK);
    for (size_t nth = world.reader.reads; nth > 0; nth--) {
        rst_map *map;
        world.reader.reads = 0;
        world.reader.fail_read = nth;
        expect_failure(rst_wdt_read(&world.test.context, &world.reader.reader, &map), ROOST_IO_ERROR,
                       world.test.error, "injected");
    }
}
