/* Which models a tile uses, and how often. The figures follow a real forest tile's. */
#ifndef GENERATE_CAST_H
#define GENERATE_CAST_H

#include "shapes/shape.h"

#include <generate/world.h>

enum {
    CAST_RANKS = 83, /* models in a tile, from the most placed to the least */
    /* Roles that are placed on purpose as well as at random. */
    CAST_GRASS = 0,
    CAST_FLOWERS = 4,
    CAST_FENCE = 5,
    CAST_FERN = 6,
    CAST_BANNER = 23,
    CAST_MENHIR = 30,
    CAST_CAMPFIRE = 36,
    CAST_ROOST = 60,
    CAST_WATERFALL = 64,
    CAST_WISP_STONE = 66,
    /* Roles that only some tiles have. */
    CAST_CRAG = CAST_RANKS,
    CAST_LOST, /* its files are never written */
    CAST_OUTDOORS,
    /* Roles that only houses place. */
    CAST_TABLE = CAST_OUTDOORS,
    CAST_STOOL,
    CAST_BARREL,
    CAST_BED,
    CAST_SIZE,
    CAST_PATH_CAPACITY = 72
};

typedef enum house_kind {
    HOUSE_INN,
    HOUSE_COTTAGE,
    HOUSE_KINDS
} house_kind;

typedef enum habitat {
    IN_WARM_WOODS,
    IN_COOL_WOODS,
    AT_WOOD_EDGES,
    IN_THE_OPEN,
    IN_ROWS
} habitat;

typedef struct species {
    const char *name;
    void (*build)(shape *model);
    paint foliage;
    habitat habitat;
    float radius; /* yards at scale 1: a neighbouring tile this near lists the object too */
    float vary;   /* scales run from 1 - vary to 1 + vary */
    bool leans;   /* with the ground, where others stand upright */
} species;

typedef struct role {
    const species *species;
    uint32_t count; /* placements, before the world's scale */
    uint64_t seed;
    bool is_new;    /* no earlier tile has this model, so this one writes it */
    bool is_common; /* every tile has this model, so it may stand across a border */
    bool has_own_texture, lacks_texture;
    char path[CAST_PATH_CAPACITY];
} role;

typedef struct cast {
    uint32_t col, row;
    role roles[CAST_SIZE]; /* the count is 0 for one that this tile does not have */
    char house_paths[HOUSE_KINDS][CAST_PATH_CAPACITY]; /* at real weight each tile has its own */
} cast;

/* `options` has its defaults filled in. Tiles are taken row by row. */
void cast_choose(cast *tile, const world_options *options, uint32_t col, uint32_t row);

#endif
