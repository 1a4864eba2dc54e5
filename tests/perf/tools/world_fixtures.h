/* A tile and a building for the tests of inspect and check. */
#ifndef TEST_TOOLS_WORLD_FIXTURES_H
#define TEST_TOOLS_WORLD_FIXTURES_H

#include "fixtures.h"

#include <generate/building.h>

static inline float level_ground(const void *user, double x, double y)
{
    (void)user, (void)x, (void)y;
    return 7;
}

/* Grass, with 20% of rock. The first chunk has a hole of 2 x 2 cells, and a pond of 2 x 3 at height 9. */
static inline void paint_meadow(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = 2;
    chunk->layers[1].texture = 1;
    memset(chunk->alphas[0], 51, sizeof chunk->alphas[0]);
    chunk->holes = chunk->index == 0;
    chunk->liquid_count = chunk->index == 0;
    chunk->liquids[0] = (gen_liquid){.id = 1, .width = 2, .height = 3, .level = 9};
}

/* It also names "unused.blp", and places "inn.wmo". */
static inline gen_bytes meadow(gen_bytes (*write)(const gen_tile *tile))
{
    return write(&(gen_tile){1, 1, .buildings = GEN_ITEMS(gen_placement, {"Inn.wmo", .id = 1}),
                             .ground = level_ground, .paint = paint_meadow, .alpha = GEN_ALPHA_8_BIT,
                             .textures = GEN_ITEMS(char *, "grass.blp", "rock.blp", "unused.blp")});
}

/* The offset of the first chunk with this tag, as the file spells it. */
static inline size_t offset_of(const gen_bytes *file, const char *reversed_tag)
{
    size_t at = 0;
    while (memcmp(file->data + at, reversed_tag, 4) != 0)
        cr_assert_lt(at += 8 + gen_get_u32(file, at + 4), file->size);
    return at;
}

/* A yard and two rooms. */
static inline void save_inn(const char *path)
{
    gen_rooms rooms;
    gen_rooms_init(&rooms, 2);
    cr_assert(gen_save_building(scratch.path, path, &rooms.building));
}

#endif
