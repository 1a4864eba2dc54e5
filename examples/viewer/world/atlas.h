/* Which tiles of a map have a file, so that the camera goes only where there is something to see. */
#ifndef VIEWER_ATLAS_H
#define VIEWER_ATLAS_H

#include "flags/flags.h"

#include <roost/roost.h>

typedef struct atlas {
    const char *map;
    bool has_tile[ROOST_MAP_SIDE][ROOST_MAP_SIDE]; /* by row and column */
    uint32_t tile_count;                           /* 0 too for archives that do not list their files */
} atlas;

/* Lists the map's folder in a host job, and blocks until the streamer is idle. */
void atlas_read(atlas *chart, roost_streamer *streamer, const char *map);

/* The tile nearest to the middle of them all. */
tile_coord atlas_middle(const atlas *chart);

/* Teleport number `jump`: a tile well away from the last, and the same in every run. */
tile_coord atlas_jump(const atlas *chart, uint32_t jump);

#endif
