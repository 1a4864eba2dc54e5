/* Static bodies for the world near a point. Workers gather the triangles of each square of a grid, and the
 * main thread gives them to the PhysicsServer3D in small shapes, within the streamer's budget. */
#ifndef ROOST_GODOT_COLLISION_H
#define ROOST_GODOT_COLLISION_H

#include "binding/types.h"

#include <roost/roost.h>

#define COLLISION_MAX_RADIUS 256 /* yards */

typedef struct collision collision;

typedef struct collision_options {
    double radius; /* yards; 0 for none */
    uint32_t layer;
} collision_options;

/* `owner` is the id of the object that collisions name. NULL without memory. */
collision *collision_create(uint64_t owner);

/* Call it after roost_destroy. Takes NULL. */
void collision_destroy(collision *grid);

/* Free if nothing changes. A NULL transform stays as it was. */
void collision_place(collision *grid, gd_rid space, const gd_transform3d *map_to_global);

/* The world's triangles may have changed. */
void collision_outdate(collision *grid);

/* Once a frame. `center` is in the map's space, as is a `point` below. `world` may be NULL. */
void collision_update(collision *grid, roost_streamer *streamer, const collision_options *options,
                      gd_vector3 center, const roost_world *world);

bool collision_covers(const collision *grid, gd_vector3 point);
bool collision_is_settled(const collision *grid);
uint64_t collision_triangles(const collision *grid);

#endif
