/* What lies under a pixel. */
#ifndef VIEWER_PICK_H
#define VIEWER_PICK_H

#include "visible.h"

/* Distances along a ray count in its direction's length, so they survive a change of space. */
typedef struct pick_ray {
    vec3 origin, direction;
} pick_ray;

typedef struct pick_result {
    char text[ROOST_MAX_PATH + 128]; /* printable; "" for nothing */
    bool is_placement;               /* the rest is set only then */
    roost_identity identity;
    roost_box box; /* in its own space; for a building's doodad, the building's */
    vec3 point;    /* where the ray met it, in the world */
} pick_result;

/* In the world. */
pick_ray pick_pixel_ray(view *from, int x, int y);

/* The nearest thing that the pixel's ray meets. The ground and buildings come from `world`. Many models have
 * no collision triangles, so those in `set` are tested by their drawn ones, at rest, and Roost must keep
 * their meshes. */
pick_result pick_at(const visible_set *set, const roost_world *world, view *from, int x, int y);

#endif
