/* The grid of a map, and the four triangles of a cell. */
#ifndef RST_TERRAIN_GRID_H
#define RST_TERRAIN_GRID_H

#include "../mesh/mesh.h"

#include <roost/m2/terrain_build.h>

#define RST_TILE_SIDE 16U       /* chunks */
#define RST_CHUNK_SIDE 8U       /* cells */
#define RST_TILE_CELLS 128      /* along a side */
#define RST_HALF_MAP_CELLS 4096 /* from the edge of a map to its centre */
#define RST_VERTEX_ROW 17U      /* from a chunk's vertex to the one a cell further south */
#define RST_CELL_INDICES 12U

/* The game's X of a line that lies `half_cells` south of the map's edge, or the Y of one that far east. Every
 * position comes from here, so that neighbours agree bit for bit. */
static inline float rst_grid_line(uint32_t half_cells)
{
    return (float)((2 * RST_HALF_MAP_CELLS - (int32_t)half_cells) * (RST_CELL_YARDS / 2));
}

/* The reverse, in whole cells. */
static inline double rst_grid_cells(double coordinate)
{
    return RST_HALF_MAP_CELLS - coordinate * (1 / RST_CELL_YARDS);
}

/* The vertices of a cell: its corners run counter-clockwise from above, from the north-west one. */
typedef struct rst_cell {
    uint32_t center;
    uint32_t corners[4];
} rst_cell;

/* Among the vertices of its chunk. */
static inline rst_cell rst_chunk_cell(uint32_t row, uint32_t column)
{
    uint32_t first = RST_VERTEX_ROW * row + column;
    return (rst_cell){first + RST_CHUNK_SIDE + 1,
                      {first, first + RST_VERTEX_ROW, first + RST_VERTEX_ROW + 1, first + 1}};
}

static inline void rst_write_cell(uint16_t indices[RST_CELL_INDICES], rst_cell cell, roost_winding winding)
{
    uint32_t is_reversed = winding == ROOST_WINDING_CW;
    for (size_t i = 0; i < 4; i++) {
        indices[3 * i] = (uint16_t)cell.center;
        indices[3 * i + 1 + is_reversed] = (uint16_t)cell.corners[i];
        indices[3 * i + 2 - is_reversed] = (uint16_t)cell.corners[(i + 1) % 4];
    }
}

/* The box of a square of `cells` a side whose north-west corner is at those cells of the map. */
roost_box rst_grid_box(uint32_t south, uint32_t east, uint32_t cells, float low, float high,
                       roost_up_axis up_axis);

#endif
