#ifndef RST_REFRESH_H
#define RST_REFRESH_H

#include "scene/tile.h"

/* For a complete tile: starts a refresh if anything has been replaced since the last. One that stopped for
 * want of memory goes on after a new wish. True while one is at work, and the tile is revisited when that
 * ends. */
bool rst_refresh_if_due(rst_tile *tile, bool has_new_wish);

#endif
