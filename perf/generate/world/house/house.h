/* The world's half-timbered houses. Each is a row of rooms along X, centred on its origin, with its floor at
 * Z = 0 and its door at the +X end. Its stone base and its steps reach down far enough to meet a slope. */
#ifndef GENERATE_HOUSE_H
#define GENERATE_HOUSE_H

#include "world/cast.h"
#include "world/paint/textures.h"

#define HOUSE_HALF_WIDTH 6.0F
#define HOUSE_BASE_YARDS 7.0F /* below the floor */
#define HOUSE_REACH 26.0F     /* no part is farther from the origin */

float house_half_length(house_kind kind);

/* Writes the tile's houses and their textures. The furniture is the cast's. Sets errno on failure. */
bool houses_save(const char *folder, const world_options *options, const cast *tile, texture_cache *textures);

#endif
