#include "route.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In tiles. Over a smaller map the flight overshoots, so that tiles leave its radius and load again. */
#define SHORTEST_LANE 9.0

static double distance_between(point a, point b)
{
    return hypot(a.col - b.col, a.row - b.row);
}

static point middle_of(tile_coord tile)
{
    return (point){tile.col + 0.5, tile.row + 0.5};
}

static int compare_blocks(const void *left, const void *right)
{
    const block *a = left;
    const block *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    int rows = a->tiles[0].row - b->tiles[0].row;
    return rows ? rows : a->tiles[0].col - b->tiles[0].col;
}

/* One straight lane along each row of blocks, east and west in turn. */
static void add_lane(route *r, const block *band)
{
    point low = {INFINITY, INFINITY};
    point high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < BLOCKS_A_SIDE; i++) {
        for (size_t j = 0; j < band[i].count; j++) {
            point at = middle_of(band[i].tiles[j]);
            low = (point){fmin(low.col, at.col), fmin(low.row, at.row)};
            high = (point){fmax(high.col, at.col), fmax(high.row, at.row)};
        }
    }
    if (low.col > high.col)
        return;
    double overshoot = fmax(SHORTEST_LANE - (high.col - low.col), 0) / 2;
    double row = (low.row + high.row) / 2;
    size_t is_westward = r->corner_count / 2 % 2;
    r->corners[r->corner_count + is_westward] = (point){low.col - overshoot, row};
    r->corners[r->corner_count + 1 - is_westward] = (point){high.col + overshoot, row};
    r->corner_count += 2;
}

void route_plan(route *r, const site *where)
{
    memset(r, 0, sizeof *r);
    tile_coord origin = where->tiles[0];
    for (size_t i = 0; i < where->tile_count; i++) {
        origin.col = where->tiles[i].col < origin.col ? where->tiles[i].col : origin.col;
        origin.row = where->tiles[i].row < origin.row ? where->tiles[i].row : origin.row;
    }
    for (size_t i = 0; i < where->tile_count; i++) {
        tile_coord tile = where->tiles[i];
        block *b = &r->blocks[(tile.row - origin.row) / BLOCK_SIDE * BLOCKS_A_SIDE +
                              (tile.col - origin.col) / BLOCK_SIDE];
        r->block_count += b->count == 0;
        b->tiles[b->count++] = tile;
    }
    for (size_t band = 0; band < BLOCKS_A_SIDE; band++)
        add_lane(r, &r->blocks[band * BLOCKS_A_SIDE]);
    for (size_t i = 0; i < r->corner_count; i++)
        r->length += distance_between(r->corners[i], r->corners[(i + 1) % r->corner_count]);
    qsort(r->blocks, BLOCKS_A_SIDE * BLOCKS_A_SIDE, sizeof(block), compare_blocks);
}

point route_flight(const route *r, double distance, point *heading)
{
    distance = fmod(distance, r->length);
    for (size_t i = 0;; i = (i + 1) % r->corner_count) {
        point from = r->corners[i];
        point to = r->corners[(i + 1) % r->corner_count];
        double leg = distance_between(from, to);
        if (distance < leg) {
            *heading = (point){(to.col - from.col) / leg, (to.row - from.row) / leg};
            return (point){from.col + heading->col * distance, from.row + heading->row * distance};
        }
        distance -= leg;
    }
}

point route_nearest_tile(const site *where, point from)
{
    point best = middle_of(where->tiles[0]);
    for (size_t i = 1; i < where->tile_count; i++) {
        point at = middle_of(where->tiles[i]);
        if (distance_between(at, from) < distance_between(best, from))
            best = at;
    }
    return best;
}

point route_centre(const route *r, const site *where)
{
    const block *fullest = &r->blocks[0];
    point mean = {0, 0};
    for (size_t i = 0; i < fullest->count; i++) {
        point at = middle_of(fullest->tiles[i]);
        mean.col += at.col / (double)fullest->count;
        mean.row += at.row / (double)fullest->count;
    }
    return route_nearest_tile(where, mean);
}
