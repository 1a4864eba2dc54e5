/* The renderer's terrain, water, horizon and buildings. */
#ifndef AUDIT_WORLD_H
#define AUDIT_WORLD_H

#include "audit.h"

/* Callbacks, whose `user` is the audit. */
roost_code world_create_terrain(void *user, const roost_terrain_info *info, roost_object *handle);
roost_code world_create_water(void *user, const roost_water_info *info, roost_object *handle);
roost_code world_create_horizon(void *user, const roost_horizon_info *info, roost_object *handle);

/* Counts a fault unless the content that such a mesh belongs to was asked for. */
void world_expect_mesh(audit *a, roost_mesh_kind kind);

/* Ties a new batch of any kind to the building that it places, or whose doodads it holds. The first such
 * batch copies the building's draws and materials. */
void world_join_building(audit *a, object *batch, const roost_batch_info *info);

/* Destroys an object of any kind, and with it a building that has no other user. */
void world_destroy(audit *a, roost_object handle, object_kind kind);

/* Checks what a host would draw now. Call it after each roost_frame. */
void world_check_frame(audit *a);

#endif
