/* What roost/world.h asks its questions of. Retain and release take NULL, and run on any thread. */
#ifndef RST_QUERY_BUILD_H
#define RST_QUERY_BUILD_H

#include <roost/m2/context.h>
#include <roost/world.h>

/* The placements of one model or one building in a tile. Borrowed for the call. */
typedef struct rst_collider_set {
    const roost_model *model; /* one of these two is set; neither for one that did not load */
    const roost_building *building;
    const roost_transform *transforms;
    const roost_identity *identities;
    uint32_t count;
} rst_collider_set;

/* All of one tile's placements that can be hit or entered, indexed by place. It is immutable, and holds
 * references to their models and buildings. */
typedef struct rst_colliders rst_colliders;

/* On a worker. The result starts with one reference, and is NULL when the tile has nothing of the kind. */
roost_code rst_colliders_build(const rst_context *context, const char *path, const rst_collider_set *sets,
                               uint32_t set_count, const rst_colliders **colliders);
void rst_colliders_release(const rst_colliders *colliders);
/* Bytes that it holds, without its models and buildings; 0 for NULL. */
size_t rst_colliders_size(const rst_colliders *colliders);

/* Any of the three may be NULL. */
typedef struct rst_world_tile {
    const roost_terrain *terrain;
    const roost_liquid *water;
    const rst_colliders *colliders;
} rst_world_tile;

/* The main thread makes a world in a block of this size, which `release` frees. It starts with one reference.
 */
size_t rst_world_size(uint32_t tile_capacity);
roost_world *rst_world_init(void *block, uint32_t tile_capacity, roost_up_axis up_axis,
                            void (*release)(void *block));
/* The winding that the models and buildings were built with, for the terrain's triangles to match. It starts
 * as ROOST_WINDING_CCW. Only before the world is first asked. */
void rst_world_set_winding(roost_world *world, roost_winding winding);
/* Takes constant time, and retains what the tile has. Only before the world is first asked, and at most
 * `tile_capacity` times. */
void rst_world_add(roost_world *world, const rst_world_tile *tile);

#endif
