#include "atlas.h"

#include <math.h>

bool atlas_has_tile(const roost_map *map, int32_t col, int32_t row)
{
    return map->tiles[row] >> col & 1;
}

/* The tile nearest to a place in the box round them all, given as shares of its width and height. */
static tile_coord nearest_tile(const roost_map *map, double across, double down)
{
    tile_coord low = {ROOST_MAP_SIDE, ROOST_MAP_SIDE}, high = {0, 0};
    tile_coord best = {ROOST_MAP_SIDE / 2, ROOST_MAP_SIDE / 2};
    for (int32_t i = 0; i < ROOST_MAP_SIDE * ROOST_MAP_SIDE; i++) {
        int32_t col = i % ROOST_MAP_SIDE, row = i / ROOST_MAP_SIDE;
        if (atlas_has_tile(map, col, row)) {
            low = (tile_coord){col < low.col ? col : low.col, row < low.row ? row : low.row};
            high = (tile_coord){col > high.col ? col : high.col, row};
        }
    }
    double east = low.col + across * (high.col - low.col), south = low.row + down * (high.row - low.row);
    double least = INFINITY;
    for (int32_t i = 0; i < ROOST_MAP_SIDE * ROOST_MAP_SIDE; i++) {
        int32_t col = i % ROOST_MAP_SIDE, row = i / ROOST_MAP_SIDE;
        double distance = hypot(col - east, row - south);
        if (atlas_has_tile(map, col, row) && distance <= least) {
            least = distance;
            best = (tile_coord){col, row};
        }
    }
    return best;
}

tile_coord atlas_jump(const roost_map *map, uint32_t jump)
{
    /* Steps of the plastic number's inverse powers cover a square evenly, and never land close by. */
    return nearest_tile(map, fmod(0.5 + jump * 0.7548776662, 1), fmod(0.5 + jump * 0.5698402910, 1));
}
