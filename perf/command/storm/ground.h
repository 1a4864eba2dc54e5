/* Where a camera stands on a tile. */
#ifndef STORM_GROUND_H
#define STORM_GROUND_H

#include "site.h"

/* Finds the ground in the middle of a tile, in world space. It loads the tile directly, so that no timed
 * run pays for queries or for terrain that it did not ask for. Prints the cause and returns false if the tile
 * does not load. */
bool ground_find_middle(const site *where, const roost_settings *settings, tile_coord tile, float spot[3]);

#endif
