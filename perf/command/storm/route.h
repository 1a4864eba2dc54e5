/* Where scenarios go on a map of any shape. */
#ifndef STORM_ROUTE_H
#define STORM_ROUTE_H

#include "site.h"

enum {
    BLOCK_SIDE = 5,
    BLOCKS_A_SIDE = (ROOST_MAP_SIDE + BLOCK_SIDE - 1) / BLOCK_SIDE
};

/* In tiles: (0.5, 0.5) is the middle of tile 0,0. */
typedef struct point {
    double col, row;
} point;

typedef struct block {
    tile_coord tiles[BLOCK_SIDE * BLOCK_SIDE];
    size_t count;
} block;

typedef struct route {
    block blocks[BLOCKS_A_SIDE * BLOCKS_A_SIDE]; /* disjoint, none empty, the fullest first */
    size_t block_count;
    point corners[BLOCKS_A_SIDE * 2]; /* of the flight, a closed loop */
    size_t corner_count;
    double length; /* of that loop */
} route;

void route_plan(route *r, const site *where);

/* The place `distance` tiles into the flight, and the unit direction there. */
point route_flight(const route *r, double distance, point *heading);

/* The middle of the site's tile that is nearest. */
point route_nearest_tile(const site *where, point from);

/* The middle of a tile in the midst of the fullest block. */
point route_centre(const route *r, const site *where);

#endif
