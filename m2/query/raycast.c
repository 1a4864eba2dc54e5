/* The nearest hit in a world. Each hit shortens the ray, which rules out most of what is left. */
#include "search.h"

#include "../mesh/ray.h"

static bool hit_terrain(const roost_world *world, roost_ray *ray, roost_hit *hit, roost_collider *collider)
{
    const roost_terrain *nearest = NULL;
    for (uint32_t i = 0; i < world->tile_count; i++) {
        if (roost_terrain_raycast(world->tiles[i].terrain, ray, hit)) {
            ray->reach = hit->distance;
            nearest = world->tiles[i].terrain;
        }
    }
    if (nearest && collider)
        *collider = (roost_collider){
            .terrain = nearest, .transform = {{[0] = 1, [5] = 1, [10] = 1}}, .kind = ROOST_COLLIDER_TERRAIN};
    return nearest;
}

static bool hit_placements(const roost_world *world, size_t kind, roost_ray *ray, roost_hit *hit,
                           roost_collider *collider)
{
    bool is_hit = false;
    rst_world_search search;
    rst_world_search_start(&search, world, kind, (rst_probe){.ray = ray});
    while (rst_world_search_next(&search)) {
        const rst_placed *found = &search.found;
        if (kind == RST_BUILDINGS ? roost_building_raycast(found->shape->building, found->transform, ray, hit)
                                  : roost_model_raycast(found->shape->model, found->transform, ray, hit)) {
            ray->reach = hit->distance;
            rst_describe_placed(found, collider);
            is_hit = true;
        }
    }
    return is_hit;
}

bool roost_world_raycast(const roost_world *world, const roost_ray *ray, uint32_t kinds, roost_hit *hit,
                         roost_collider *collider)
{
    if (!world || !hit || !rst_ray_is_valid(ray))
        return false;
    roost_ray rest = *ray;
    bool is_hit = kinds & ROOST_COLLIDER_TERRAIN && hit_terrain(world, &rest, hit, collider);
    if (kinds & ROOST_COLLIDER_BUILDING)
        is_hit |= hit_placements(world, RST_BUILDINGS, &rest, hit, collider);
    if (kinds & ROOST_COLLIDER_MODEL)
        is_hit |= hit_placements(world, RST_MODELS, &rest, hit, collider);
    return is_hit;
}
