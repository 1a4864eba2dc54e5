#include <roost/compiler.h>
#include <roost/scheduler/viewpoint.h>

#include <math.h>

#define LOOK_AHEAD_SECONDS 2.0F
#define PLACES_IN_A_TILE 16.0F /* a smaller move changes nothing, and costs no step */
#define PRIORITIES_IN_A_TILE 4.0F
#define FARTHEST_TILES 1000.0F

static float clamp(float value, float low, float high)
{
    return fminf(fmaxf(value, low), high);
}

static float snap(float tiles)
{
    return floorf(clamp(tiles, -FARTHEST_TILES, FARTHEST_TILES) * PLACES_IN_A_TILE) / PLACES_IN_A_TILE;
}

/* The columns or rows that the stretch touches, as bits. */
static uint64_t span_of(float low, float high)
{
    if (high < 0 || low >= RST_GRID_SIDE)
        return 0;
    unsigned first = low > 0 ? (unsigned)low : 0;
    unsigned last = high < RST_GRID_SIDE ? (unsigned)high : RST_GRID_SIDE - 1;
    return (UINT64_MAX << first) & (UINT64_MAX >> (RST_GRID_SIDE - 1 - last));
}

static uint64_t kept_span(const rst_viewpoint *view, unsigned axis)
{
    return span_of(view->at[axis] - view->unload_radius, view->at[axis] + view->unload_radius);
}

static uint64_t wanted_span(const rst_viewpoint *view, unsigned axis)
{
    return span_of(fminf(view->at[axis], view->ahead[axis]) - view->load_radius,
                   fmaxf(view->at[axis], view->ahead[axis]) + view->load_radius);
}

rst_area rst_viewpoint_kept(const rst_viewpoint *view)
{
    return (rst_area){kept_span(view, 0), kept_span(view, 1)};
}

static float distance_squared(const rst_viewpoint *view, rst_tile_coord tile)
{
    float across = (float)tile.col + 0.5F - view->ahead[0];
    float down = (float)tile.row + 0.5F - view->ahead[1];
    return across * across + down * down;
}

int32_t rst_viewpoint_priority(const rst_viewpoint *view, rst_tile_coord tile)
{
    return -1 - (int32_t)(sqrtf(distance_squared(view, tile)) * PRIORITIES_IN_A_TILE);
}

bool rst_tile_set_find_outside(const rst_tile_set *set, rst_area area, rst_tile_coord *found)
{
    for (int32_t row = 0; row < RST_GRID_SIDE; row++) {
        uint64_t outside = set->rows[row] & ~(area.rows >> row & 1 ? area.cols : 0);
        if (outside) {
            *found = (rst_tile_coord){(int32_t)rst_trailing_zeros(outside), row};
            return true;
        }
    }
    return false;
}

bool rst_viewpoint_find_nearest(const rst_viewpoint *view, const rst_tile_set *candidates,
                                rst_tile_coord *found)
{
    uint64_t cols = wanted_span(view, 0);
    float nearest = INFINITY;
    for (uint64_t rows = wanted_span(view, 1); rows; rows &= rows - 1) {
        int32_t row = (int32_t)rst_trailing_zeros(rows);
        for (uint64_t wanted = cols & candidates->rows[row]; wanted; wanted &= wanted - 1) {
            rst_tile_coord tile = {(int32_t)rst_trailing_zeros(wanted), row};
            float distance = distance_squared(view, tile);
            if (distance < nearest) {
                nearest = distance;
                *found = tile;
            }
        }
    }
    return nearest < INFINITY;
}

rst_tile_coord rst_viewpoint_tile(const rst_viewpoint *view)
{
    return (rst_tile_coord){(int32_t)floorf(view->at[0]), (int32_t)floorf(view->at[1])};
}

static bool is_under_camera(const rst_viewpoint *view, rst_tile_coord tile)
{
    rst_tile_coord own = rst_viewpoint_tile(view);
    return tile.col == own.col && tile.row == own.row;
}

bool rst_viewpoint_is_nearer(const rst_viewpoint *view, rst_tile_coord tile, rst_tile_coord other)
{
    return distance_squared(view, tile) < distance_squared(view, other);
}

bool rst_viewpoint_find_farthest(const rst_viewpoint *view, const rst_tile_set *tiles, rst_tile_coord *found)
{
    bool is_found = false;
    for (int32_t row = 0; row < RST_GRID_SIDE; row++) {
        for (uint64_t cols = tiles->rows[row]; cols; cols &= cols - 1) {
            rst_tile_coord tile = {(int32_t)rst_trailing_zeros(cols), row};
            if (is_under_camera(view, tile) || (is_found && rst_viewpoint_is_nearer(view, tile, *found)))
                continue;
            *found = tile;
            is_found = true;
        }
    }
    return is_found;
}

/* Looking ahead takes half of the gap between the radii, so that turning round unloads nothing. */
rst_viewpoint rst_viewpoint_make(const float position[2], const float velocity[2], float load_radius,
                                 float unload_radius)
{
    rst_viewpoint view = {.load_radius = snap(load_radius), .unload_radius = snap(unload_radius)};
    float reach = snap((view.unload_radius - view.load_radius) / 2);
    for (unsigned axis = 0; axis < 2; axis++) {
        float lead = velocity[axis] * LOOK_AHEAD_SECONDS;
        view.at[axis] = snap(position[axis]);
        view.ahead[axis] =
            view.at[axis] + clamp(truncf(lead * PLACES_IN_A_TILE) / PLACES_IN_A_TILE, -reach, reach);
    }
    return view;
}

bool rst_viewpoint_equals(const rst_viewpoint *a, const rst_viewpoint *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->ahead[0] == b->ahead[0] &&
           a->ahead[1] == b->ahead[1] && a->load_radius == b->load_radius &&
           a->unload_radius == b->unload_radius;
}
