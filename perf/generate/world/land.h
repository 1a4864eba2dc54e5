/* What covers the ground: its textures, tints, shadows and lakes. */
#ifndef GENERATE_LAND_H
#define GENERATE_LAND_H

#include "scatter.h"

enum {
    LAND_GRASS,
    LAND_FOREST_FLOOR,
    LAND_ROCK,
    LAND_SAND,
    LAND_TEXTURES,
    LAND_OWN_TEXTURES = 4 /* follow those in a tile of real weight, one for each quarter of it */
};

#define LAND_WATER_FRAMES 30U

extern const char *land_textures[LAND_TEXTURES];

/* The painter of a `subject`. */
gen_bytes land_texture_blp(uint32_t which, const texture_form *form);
gen_bytes land_water_blp(uint32_t frame);

/* One tile, while it is painted. */
typedef struct land {
    const world_options *options;
    uint32_t col, row;
    int16_t roughness[64][64]; /* frays the edges of paint, alike in every chunk */
    uint64_t shadows[256][64];
} land;

void land_start(land *tile, const world_options *options, uint32_t col, uint32_t row);

/* A tree's shadow stays within its radius, so every tile that it falls on lists the tree. */
void land_cast_shadow(land *tile, const object *thing);

/* A gen_tile's `paint`, whose user is a land. */
void land_paint(const void *tile, gen_chunk *chunk);

#endif
