/* Stands a tile's objects on the ground. */
#ifndef GENERATE_SCATTER_H
#define GENERATE_SCATTER_H

#include "house/house.h"

#include <generate/map.h>

#define CIRCLE_PATH "World\\wmo\\Storm\\StoneCircle.wmo"
#define CIRCLE_YARDS 9.0F /* the radius of the ring of stones */

typedef struct object {
    gen_placement placement; /* its path lies in the cast */
    float radius;
} object;

/* Appends an `object` for each of the tile's own doodads, the same on every call. */
void scatter_doodads(gen_bytes *objects, const world_options *options, const cast *tile);

#define TILE_BUILDINGS (1 + HOUSE_KINDS)

/* The tile's stone circle and then its houses, which keep clear of its edges and of each other. */
void scatter_buildings(gen_placement buildings[TILE_BUILDINGS], const world_options *options,
                       const cast *tile);

#endif
