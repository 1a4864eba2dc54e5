/* Which tiles a camera wants and keeps, and in what order. */
#ifndef RST_SCHEDULER_VIEWPOINT_H
#define RST_SCHEDULER_VIEWPOINT_H

#include <stdbool.h>
#include <stdint.h>

#define RST_GRID_SIDE 64 /* tiles along each side of a map */

typedef struct rst_tile_coord {
    int32_t col, row;
} rst_tile_coord;

/* Bit `col` of word `row` stands for a tile. */
typedef struct rst_tile_set {
    uint64_t rows[RST_GRID_SIDE];
} rst_tile_set;

/* The tiles in these columns and rows, which are bits. Zeroed, it has none. */
typedef struct rst_area {
    uint64_t cols, rows;
} rst_area;

/* In tiles: [0] counts columns and [1] rows. */
typedef struct rst_viewpoint {
    float at[2];
    float ahead[2];
    float load_radius, unload_radius;
} rst_viewpoint;

/* Takes a tile that is off the map, too. */
static inline bool rst_tile_set_has(const rst_tile_set *set, rst_tile_coord tile)
{
    return (uint32_t)(tile.col | tile.row) < RST_GRID_SIDE && set->rows[tile.row] >> tile.col & 1;
}

static inline void rst_tile_set_add(rst_tile_set *set, rst_tile_coord tile)
{
    set->rows[tile.row] |= UINT64_C(1) << tile.col;
}

static inline void rst_tile_set_remove(rst_tile_set *set, rst_tile_coord tile)
{
    set->rows[tile.row] &= ~(UINT64_C(1) << tile.col);
}

bool rst_tile_set_find_outside(const rst_tile_set *set, rst_area area, rst_tile_coord *found);

/* All in tiles, and tiles a second. */
rst_viewpoint rst_viewpoint_make(const float position[2], const float velocity[2], float load_radius,
                                 float unload_radius);
bool rst_viewpoint_equals(const rst_viewpoint *a, const rst_viewpoint *b);
rst_area rst_viewpoint_kept(const rst_viewpoint *view);
/* The most urgent of the candidates that it wants. */
bool rst_viewpoint_find_nearest(const rst_viewpoint *view, const rst_tile_set *candidates,
                                rst_tile_coord *found);
/* The least urgent of the tiles, apart from the one that the camera is over. */
bool rst_viewpoint_find_farthest(const rst_viewpoint *view, const rst_tile_set *tiles, rst_tile_coord *found);
bool rst_viewpoint_is_nearer(const rst_viewpoint *view, rst_tile_coord tile, rst_tile_coord other);
/* The tile that the camera is over, which may lie off the map. */
rst_tile_coord rst_viewpoint_tile(const rst_viewpoint *view);
int32_t rst_viewpoint_priority(const rst_viewpoint *view, rst_tile_coord tile);

#endif
