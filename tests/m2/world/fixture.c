#include "fixture.h"

#include "support/require.h"

world_fixture world;

void world_set_up(void)
{
    test_context_init(&world.test);
}

void world_tear_down(void)
{
    void *results[] = {world.listing, world.map, world.building, world.grouping};
    for (size_t i = 0; i < GEN_COUNT(results); i++)
        world.test.context.release(results[i]);
    gen_bytes_free(&world.file);
    REQUIRE(world.test.live_blocks == 0);
}

void world_use(gen_bytes file)
{
    gen_bytes_free(&world.file);
    world.file = file;
}

static const rst_reader *reopen(const char *path, void *last_result)
{
    world.test.context.release(last_result);
    test_reader_init(&world.reader, &world.test, (test_file){path, world.file.data, world.file.size});
    return &world.reader.reader;
}

roost_code world_read_tile(void)
{
    return rst_adt_read(&world.test.context, reopen("a.adt", world.listing), &world.listing, &world.is_split);
}

roost_code world_read_map(void)
{
    return rst_wdt_read(&world.test.context, reopen("a.wdt", world.map), &world.map);
}

roost_code world_read_building(void)
{
    return rst_wmo_read(&world.test.context, reopen("a.wmo", world.building), &world.building);
}

roost_code world_group(const roost_listing *listing, roost_up_axis up_axis)
{
    world.test.context.release(world.grouping);
    return rst_group_placements(&world.test.context, "tile", listing,
                                world.building ? (const rst_building *[]){world.building} : NULL, up_axis,
                                false, &world.grouping);
}

static uint32_t stored_tag(const char *tag)
{
    return (uint32_t)(tag[0] << 24 | tag[1] << 16 | tag[2] << 8 | tag[3]);
}

size_t world_payload(const char *tag)
{
    size_t at = 0;
    while (gen_get_u32(&world.file, at) != stored_tag(tag)) {
        at += 8 + gen_get_u32(&world.file, at + 4);
        cr_assert_lt(at, world.file.size, "there is no %s", tag);
    }
    return at + 8;
}

size_t world_append(const char *tag, const void *payload, size_t size)
{
    gen_append_u32(&world.file, stored_tag(tag));
    gen_append_u32(&world.file, (uint32_t)size);
    return gen_append(&world.file, payload, size);
}

void world_hide(const char *tag)
{
    gen_set_u32(&world.file, world_payload(tag) - 8, stored_tag("XXXX"));
}

void expect_near(const float *got, const float *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cr_assert_float_eq(got[i], wanted[i], 0.002, "number %zu is %f, not %f", i, got[i], wanted[i]);
}
