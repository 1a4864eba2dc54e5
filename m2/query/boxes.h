/* Boxes in world space. */
#ifndef RST_QUERY_BOXES_H
#define RST_QUERY_BOXES_H

#include <roost/base.h>

static inline bool rst_boxes_touch(const roost_box *a, const roost_box *b)
{
    return a->min[0] <= b->max[0] && a->max[0] >= b->min[0] && a->min[1] <= b->max[1] &&
           a->max[1] >= b->min[1] && a->min[2] <= b->max[2] && a->max[2] >= b->min[2];
}

static inline void rst_place_point(const roost_transform *placement, const float own[3], float world[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = placement->m + 4 * axis;
        world[axis] =
            (float)((double)row[0] * own[0] + (double)row[1] * own[1] + (double)row[2] * own[2] + row[3]);
    }
}

/* It rounds as rst_place_point does, so it holds every placed point of the box. */
static inline roost_box rst_place_box(const roost_transform *placement, const roost_box *own)
{
    roost_box world;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = placement->m + 4 * axis;
        double low = 0;
        double high = 0;
        for (size_t i = 0; i < 3; i++) {
            double from = (double)row[i] * own->min[i];
            double to = (double)row[i] * own->max[i];
            low += from < to ? from : to;
            high += from > to ? from : to;
        }
        world.min[axis] = (float)(low + row[3]);
        world.max[axis] = (float)(high + row[3]);
    }
    return world;
}

static inline double rst_determinant(const roost_transform *placement)
{
    const float *m = placement->m;
    return m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
           m[1] * ((double)m[4] * m[10] - (double)m[6] * m[8]) +
           m[2] * ((double)m[4] * m[9] - (double)m[5] * m[8]);
}

#endif
