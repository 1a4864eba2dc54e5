/* Stands a tile's objects on the ground. */
#ifndef GENERATE_SCATTER_H
#define GENERATE_SCATTER_H

#include "cast.h"

#include <generate/map.h>

#define CIRCLE_PATH "World\\wmo\\Storm\\StoneCircle.wmo"
#define CIRCLE_YARDS 9.0F /* the radius of the ring of stones */

typedef struct object {
    gen_placement placement; /* its path lies in the cast */
    float radius;
} object;

/* Appends an `object` for each of the tile's own doodads, the same on every call. */
void scatter_doodads(gen_bytes *objects, const world_options *options, const cast *tile);

/* The tile's one building, which keeps clear of its edges. */
gen_placement scatter_circle(const world_options *options, const cast *tile);

#endif
