/* The triangles of the ground in a box, made again from the kept heights. */
#include "terrain.h"

#include "../mesh/ray.h"
#include "../query/boxes.h"
#include "../query/triangle_list.h"

#define CELL_MARGIN 1e-3 /* cells; more than a vertex is rounded by, at the edge of a map */

/* `south` and `east` count cells from the tile's corner. */
static void offer_cell(rst_triangle_list *list, const rst_terrain *terrain, uint32_t south, uint32_t east,
                       roost_winding winding)
{
    static const uint8_t half_cells[5][2] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}, {1, 1}};
    size_t index = south / RST_CHUNK_SIDE * RST_TILE_SIDE + east / RST_CHUNK_SIDE;
    const roost_terrain_chunk *chunk = &terrain->chunks[index];
    uint32_t row = south % RST_CHUNK_SIDE;
    uint32_t column = east % RST_CHUNK_SIDE;
    if (chunk->holes >> (row * RST_CHUNK_SIDE + column) & 1 || !rst_boxes_touch(&chunk->bounds, &list->box))
        return;
    rst_cell cell = rst_chunk_cell(row, column);
    float points[5][3]; /* the corners, and then the centre */
    for (size_t i = 0; i < 5; i++) {
        points[i][0] = rst_grid_line(2 * (terrain->shown.row * RST_TILE_CELLS + south) + half_cells[i][0]);
        points[i][1] = rst_grid_line(2 * (terrain->shown.col * RST_TILE_CELLS + east) + half_cells[i][1]);
        points[i][2] =
            terrain->heights[index * ROOST_CHUNK_VERTICES + (i < 4 ? cell.corners[i] : cell.center)];
        rst_from_game_axes(points[i], terrain->up_axis);
    }
    for (size_t i = 0; i < 4; i++)
        rst_offer_triangle(list, points[4], points[i], points[(i + 1) % 4], winding == ROOST_WINDING_CW);
}

static uint32_t cell_within_tile(double cells)
{
    return (uint32_t)fmin(fmax(cells, 0), RST_TILE_CELLS - 1);
}

void rst_offer_terrain(rst_triangle_list *list, const roost_terrain *terrain, roost_winding winding)
{
    const rst_terrain *whole = (const rst_terrain *)terrain;
    if (!terrain || !whole->heights || !rst_boxes_touch(&terrain->bounds, &list->box))
        return;
    roost_box ends = list->box; /* in the game's axes, either may be the lower */
    rst_to_game_axes(ends.min, whole->up_axis);
    rst_to_game_axes(ends.max, whole->up_axis);
    uint32_t first[2];
    uint32_t last[2];
    for (size_t axis = 0; axis < 2; axis++) {
        double edge = (axis ? terrain->col : terrain->row) * RST_TILE_CELLS;
        double a = rst_grid_cells(ends.min[axis]) - edge;
        double b = rst_grid_cells(ends.max[axis]) - edge;
        first[axis] = cell_within_tile(fmin(a, b) - CELL_MARGIN);
        last[axis] = cell_within_tile(fmax(a, b) + CELL_MARGIN);
    }
    for (uint32_t south = first[0]; south <= last[0]; south++)
        for (uint32_t east = first[1]; east <= last[1]; east++)
            offer_cell(list, whole, south, east, winding);
}
