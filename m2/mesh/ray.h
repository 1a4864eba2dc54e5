/* Rays against boxes and triangles, in whatever axes they share. */
#ifndef RST_MESH_RAY_H
#define RST_MESH_RAY_H

#include <roost/hit.h>

/* False for NULL, NaNs, huge numbers, no direction or a negative reach. The others expect a valid ray. */
bool rst_ray_is_valid(const roost_ray *ray);

/* A part of a ray, as values of t. */
typedef struct rst_span {
    double enter, leave;
} rst_span;

/* Whether the ray, within its reach, meets the box. It errs towards yes. `span` may be NULL. */
bool rst_ray_meets_box(const roost_ray *ray, const roost_box *box, rst_span *span);

/* On a hit within the ray's reach, fills `hit` but for its `part`, and shortens the reach to it, so that a
 * loop over triangles ends with the nearest. No ray slips between two triangles that share an edge. */
bool rst_ray_hit_triangle(roost_ray *ray, const float a[3], const float b[3], const float c[3],
                          roost_hit *hit);

/* Between the game's axes and those of `up_axis`, in place, for points and directions. */
static inline void rst_from_game_axes(float vector[3], roost_up_axis up_axis)
{
    if (up_axis == ROOST_UP_Y) {
        float y = vector[1];
        vector[1] = vector[2];
        vector[2] = -y;
    }
}

static inline void rst_to_game_axes(float vector[3], roost_up_axis up_axis)
{
    if (up_axis == ROOST_UP_Y) {
        float up = vector[1];
        vector[1] = -vector[2];
        vector[2] = up;
    }
}

#endif
