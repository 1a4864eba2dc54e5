/* Files for tests of terrain, water and buildings. */
#ifndef RST_WHOLE_TILE_H
#define RST_WHOLE_TILE_H

#include "host.h"

#include <generate/building.h>

#define ALL_CONTENT                                                                                          \
    (ROOST_CONTENT_MODELS | ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER | ROOST_CONTENT_BUILDINGS)
#define INN "inn.wmo"
#define INN_ID 7
#define CHAIR "chair.m2"
#define GRASS "grass.blp"
#define WATER_FRAME "xtextures/river/lake_a.1.blp"

float flat_ground(const void *user, double x, double y);

/* Flat, with grass, one pond and a texture that it does not use. It places a tree, a chair and the inn. */
gen_tile whole_tile(uint32_t col, uint32_t row);
/* The inn has a yard and two rooms, a chair in each, and a pool. Also puts every texture and model. */
void put_inn(void);

#endif
