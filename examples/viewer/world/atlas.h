/* Chooses tiles of a map, so that the camera goes only where there is something to see. */
#ifndef VIEWER_ATLAS_H
#define VIEWER_ATLAS_H

#include "flags/flags.h"

#include <roost/roost.h>

bool atlas_has_tile(const roost_map *map, int32_t col, int32_t row);

/* Teleport number `jump`: a tile well away from the last, and the same in every run. */
tile_coord atlas_jump(const roost_map *map, uint32_t jump);

#endif
