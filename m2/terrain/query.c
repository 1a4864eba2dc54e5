/* What a game asks of the ground. The answers are those of the mesh's own triangles. */
#include "terrain.h"

#include "../mesh/ray.h"

#define CELL_MARGIN 1e-3 /* cells; more than a vertex is rounded by, at the edge of a map */
#define HEIGHT_MARGIN 1e-2

/* A ray on its way over a tile. Axis 0 counts cells south of the tile's edge, and axis 1 east. */
typedef struct ray_walk {
    const rst_terrain *terrain;
    roost_ray ray; /* in the game's axes; its reach shrinks with each hit */
    double start[2], speed[2];
    roost_hit hit;
    bool has_hit;
} ray_walk;

static uint32_t clamped_cell(double cells)
{
    return cells <= 0 ? 0 : cells >= RST_TILE_CELLS - 1 ? RST_TILE_CELLS - 1 : (uint32_t)cells;
}

static uint32_t chunk_of(uint32_t south, uint32_t east)
{
    return south / RST_CHUNK_SIDE * RST_TILE_SIDE + east / RST_CHUNK_SIDE;
}

/* Near this cell the ray is between the heights `low` and `high`. */
static void try_cell(ray_walk *walk, uint32_t south, uint32_t east, double low, double high)
{
    const rst_terrain *terrain = walk->terrain;
    uint32_t chunk = chunk_of(south, east);
    uint32_t row = south % RST_CHUNK_SIDE;
    uint32_t column = east % RST_CHUNK_SIDE;
    const roost_box *bounds = &terrain->chunks[chunk].bounds;
    int up = terrain->up_axis == ROOST_UP_Y ? 1 : 2;
    if (low > bounds->max[up] || high < bounds->min[up] ||
        terrain->chunks[chunk].holes >> (row * RST_CHUNK_SIDE + column) & 1)
        return;
    const float *heights = terrain->heights + (size_t)chunk * ROOST_CHUNK_VERTICES;
    rst_cell cell = rst_chunk_cell(row, column);
    bool is_above = low > heights[cell.center];
    bool is_below = high < heights[cell.center];
    for (int i = 0; i < 4; i++) {
        is_above &= low > heights[cell.corners[i]];
        is_below &= high < heights[cell.corners[i]];
    }
    if (is_above || is_below)
        return;

    uint32_t x = 2 * (terrain->shown.row * RST_TILE_CELLS + south);
    uint32_t y = 2 * (terrain->shown.col * RST_TILE_CELLS + east);
    const float center[3] = {rst_grid_line(x + 1), rst_grid_line(y + 1), heights[cell.center]};
    const float corners[4][3] = {{rst_grid_line(x), rst_grid_line(y), heights[cell.corners[0]]},
                                 {rst_grid_line(x + 2), rst_grid_line(y), heights[cell.corners[1]]},
                                 {rst_grid_line(x + 2), rst_grid_line(y + 2), heights[cell.corners[2]]},
                                 {rst_grid_line(x), rst_grid_line(y + 2), heights[cell.corners[3]]}};
    for (int i = 0; i < 4; i++) {
        if (rst_ray_hit_triangle(&walk->ray, center, corners[i], corners[(i + 1) % 4], &walk->hit)) {
            walk->hit.part = chunk;
            walk->has_hit = true;
        }
    }
}

/* Tries the cells of one row or column that the ray passes during `span`. */
static void try_strip(ray_walk *walk, int major, uint32_t strip, rst_span span)
{
    int minor = 1 - major;
    double ends[2] = {walk->start[minor] + span.enter * walk->speed[minor],
                      walk->start[minor] + span.leave * walk->speed[minor]};
    double heights[2] = {walk->ray.origin[2] + span.enter * walk->ray.direction[2],
                         walk->ray.origin[2] + span.leave * walk->ray.direction[2]};
    int is_receding = walk->speed[minor] < 0;
    int is_falling = walk->ray.direction[2] < 0;
    uint32_t last = clamped_cell(ends[!is_receding] + CELL_MARGIN);
    for (uint32_t i = clamped_cell(ends[is_receding] - CELL_MARGIN); i <= last; i++)
        try_cell(walk, major ? i : strip, major ? strip : i, heights[is_falling] - HEIGHT_MARGIN,
                 heights[!is_falling] + HEIGHT_MARGIN);
}

/* Crosses the tile a strip at a time along the axis on which the ray is faster. Strips overlap a little, so
 * that a ray along an edge tries the cells on both sides. */
static void walk_strips(ray_walk *walk, rst_span inside)
{
    int major = fabs(walk->speed[1]) > fabs(walk->speed[0]);
    double start = walk->start[major];
    double speed = walk->speed[major];
    int step = speed < 0 ? -1 : 1;
    double pace = speed != 0 ? 1 / speed : 0;
    int strip = (int)clamped_cell(start + inside.enter * speed - step * CELL_MARGIN);
    int last = (int)clamped_cell(start + inside.leave * speed + step * CELL_MARGIN);
    for (; strip != last + step; strip += step) {
        rst_span span = inside;
        if (speed != 0) {
            double enter = (strip + 0.5 - step * (0.5 + CELL_MARGIN) - start) * pace;
            double leave = (strip + 0.5 + step * (0.5 + CELL_MARGIN) - start) * pace;
            span =
                (rst_span){enter > span.enter ? enter : span.enter, leave < span.leave ? leave : span.leave};
            if (span.enter > walk->ray.reach)
                return;
        }
        try_strip(walk, major, (uint32_t)strip, span);
    }
}

bool roost_terrain_raycast(const roost_terrain *terrain, const roost_ray *ray, roost_hit *hit)
{
    const rst_terrain *whole = (const rst_terrain *)terrain;
    rst_span inside;
    if (!terrain || !whole->heights || !hit || !rst_ray_is_valid(ray) ||
        !rst_ray_meets_box(ray, &terrain->bounds, &inside))
        return false;
    ray_walk walk = {.terrain = whole, .ray = *ray};
    rst_to_game_axes(walk.ray.origin, whole->up_axis);
    rst_to_game_axes(walk.ray.direction, whole->up_axis);
    for (int axis = 0; axis < 2; axis++) {
        walk.start[axis] =
            rst_grid_cells(walk.ray.origin[axis]) - (axis ? terrain->col : terrain->row) * RST_TILE_CELLS;
        walk.speed[axis] = walk.ray.direction[axis] * (-1 / RST_CELL_YARDS);
    }
    walk_strips(&walk, inside);
    if (!walk.has_hit)
        return false;
    *hit = walk.hit;
    rst_from_game_axes(hit->position, whole->up_axis);
    rst_from_game_axes(hit->normal, whole->up_axis);
    return true;
}

bool roost_terrain_ground_at(const roost_terrain *terrain, const float point[3], roost_ground *ground)
{
    if (!terrain || !point || !ground)
        return false;
    int up = ((const rst_terrain *)terrain)->up_axis == ROOST_UP_Y ? 1 : 2;
    roost_ray down = {.origin = {point[0], point[1], point[2]}, .reach = INFINITY};
    down.origin[up] = terrain->bounds.max[up] + 1;
    down.direction[up] = -1;
    roost_hit hit;
    if (!roost_terrain_raycast(terrain, &down, &hit))
        return false;
    *ground = (roost_ground){hit.position[up],
                             {hit.normal[0], hit.normal[1], hit.normal[2]},
                             hit.part,
                             terrain->chunks[hit.part].area_id};
    return true;
}

const roost_terrain_chunk *roost_terrain_chunk_at(const roost_terrain *terrain, const float point[3])
{
    if (!terrain || !point)
        return NULL;
    float at[3] = {point[0], point[1], point[2]};
    rst_to_game_axes(at, ((const rst_terrain *)terrain)->up_axis);
    uint32_t cells[2];
    for (int axis = 0; axis < 2; axis++) {
        uint32_t first = (axis ? terrain->col : terrain->row) * RST_TILE_CELLS;
        if (!(at[axis] <= rst_grid_line(2 * first) &&
              at[axis] >= rst_grid_line(2 * (first + RST_TILE_CELLS))))
            return NULL;
        cells[axis] = clamped_cell(rst_grid_cells(at[axis]) - first);
    }
    return &terrain->chunks[chunk_of(cells[0], cells[1])];
}
