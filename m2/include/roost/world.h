/* What a game asks of the streamed world. */
#ifndef ROOST_WORLD_H
#define ROOST_WORLD_H

#include <roost/building.h>
#include <roost/placement.h>
#include <roost/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The tiles as they were at one moment: see roost_get_world. It is immutable, so any thread may ask it. */
typedef struct roost_world roost_world;

/* The kinds of solid thing, as bits. Later releases may add kinds. */
enum {
    ROOST_COLLIDER_TERRAIN = 0x1,
    ROOST_COLLIDER_BUILDING = 0x2,
    ROOST_COLLIDER_MODEL = 0x4, /* a building's doodads too */
    ROOST_COLLIDER_SOLIDS = 0x7 /* these three */
};

/* What a query found. Of the pointers only that of its kind is set, and it lives as long as the world. */
typedef struct roost_collider {
    const roost_terrain *terrain;
    const roost_building *building;
    const roost_model *model;
    roost_transform transform; /* its own space to world space; the identity matrix for terrain */
    roost_identity identity;   /* zeros for terrain */
    uint32_t kind;             /* one ROOST_COLLIDER_ bit */
    uint32_t reserved[7];      /* zero */
} roost_collider;

/* Keeps a world alive until a matching release. Returns it. Takes NULL. Any thread. */
ROOST_API const roost_world *roost_world_retain(const roost_world *world);

/* Drops one reference; the last one frees the world, even past its streamer. Takes NULL. Any thread. */
ROOST_API void roost_world_release(const roost_world *world);

/* The queries run on any thread, allocate nothing, and work in world space, in the axes of `up_axis`. A NULL
 * world, and input that is not finite, find nothing. Results are written only when something is found. */

/* The terrain above or below a point. False in a hole and where there is no tile. Floors of buildings are not
 * terrain: cast a ray for those. */
ROOST_API bool roost_world_ground_at(const roost_world *world, const float point[3], roost_ground *ground);

/* The terrain's area above or below a point, even in a hole: a row of AreaTable.dbc, or 0 for none. */
ROOST_API uint32_t roost_world_area_at(const roost_world *world, const float point[3]);

/* Finds the nearest surface at or above a point, or else the nearest below it, among the tiles' water and the
 * pools of groups whose bounds hold the point. In a ROOST_GROUP_INTERIOR group only pools count, so a cellar
 * below sea level is dry. */
ROOST_API bool roost_world_liquid_at(const roost_world *world, const float point[3],
                                     roost_liquid_level *level);

/* The group that a point is in, as roost_building_group_at has it, or ROOST_NONE. Where buildings overlap,
 * the one with the nearest floor wins. `building` may be NULL. */
ROOST_API uint32_t roost_world_group_at(const roost_world *world, const float point[3],
                                        roost_collider *building);

/* Finds the nearest hit among `kinds`, which are ROOST_COLLIDER_ bits. `collider` may be NULL. */
ROOST_API bool roost_world_raycast(const roost_world *world, const roost_ray *ray, uint32_t kinds,
                                   roost_hit *hit, roost_collider *collider);

/* Counts the collision triangles of `kinds` whose bounds touch a box, and writes the first `capacity` of them
 * to `corners`, as nine floats each. They are whole, and wound as the `winding` setting says. `corners` may
 * be NULL, to count only. */
ROOST_API size_t roost_world_triangles(const roost_world *world, const roost_box *box, uint32_t kinds,
                                       float *corners, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
