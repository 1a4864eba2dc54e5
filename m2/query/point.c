/* What a world has at a point. */
#include "search.h"

#include "../model/bytes.h"

#define FLOOR_LIFT 0.02F /* yards, so that rounding does not put a point on a floor under it */

static bool can_ask(const roost_world *world, const float point[3])
{
    return world && point && isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
}

static bool is_over(const roost_world *world, const roost_box *box, const float point[3])
{
    int across = 3 - world->up;
    return point[0] >= box->min[0] && point[0] <= box->max[0] && point[across] >= box->min[across] &&
           point[across] <= box->max[across];
}

static roost_box box_at(const float point[3])
{
    return (roost_box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}};
}

bool roost_world_ground_at(const roost_world *world, const float point[3], roost_ground *ground)
{
    if (!can_ask(world, point))
        return false;
    for (uint32_t i = 0; i < world->tile_count; i++) {
        const roost_terrain *terrain = world->tiles[i].terrain;
        if (terrain && is_over(world, &terrain->bounds, point) &&
            roost_terrain_ground_at(terrain, point, ground))
            return true;
    }
    return false;
}

uint32_t roost_world_area_at(const roost_world *world, const float point[3])
{
    if (!can_ask(world, point))
        return 0;
    for (uint32_t i = 0; i < world->tile_count; i++) {
        const roost_terrain *terrain = world->tiles[i].terrain;
        const roost_terrain_chunk *chunk = terrain && is_over(world, &terrain->bounds, point)
                                               ? roost_terrain_chunk_at(terrain, point)
                                               : NULL;
        if (chunk)
            return chunk->area_id;
    }
    return 0;
}

static float depth_of_floor(const roost_world *world, const rst_placed *placed, const float point[3])
{
    roost_ray down = {.origin = {point[0], point[1], point[2]}, .reach = INFINITY};
    down.origin[world->up] += FLOOR_LIFT;
    down.direction[world->up] = -1;
    roost_hit hit;
    return roost_building_raycast(placed->shape->building, placed->transform, &down, &hit) ? hit.distance
                                                                                           : INFINITY;
}

uint32_t roost_world_group_at(const roost_world *world, const float point[3], roost_collider *building)
{
    if (!can_ask(world, point))
        return ROOST_NONE;
    const roost_box box = box_at(point);
    uint32_t best_group = ROOST_NONE;
    rst_placed best = {0};
    rst_world_search search;
    rst_world_search_start(&search, world, RST_BUILDINGS, (rst_probe){.box = &box});
    while (rst_world_search_next(&search)) {
        const rst_placed *found = &search.found;
        uint32_t group = roost_building_group_at(found->shape->building, found->transform, point);
        if (group != ROOST_NONE &&
            (!best.shape || depth_of_floor(world, found, point) < depth_of_floor(world, &best, point))) {
            best = *found;
            best_group = group;
        }
    }
    if (best.shape)
        rst_describe_placed(&best, building);
    return best_group;
}

static bool is_indoors(const roost_world *world, const float point[3])
{
    roost_collider found = {0};
    uint32_t group = roost_world_group_at(world, point, &found);
    return found.building && found.building->groups[group]->flags & ROOST_GROUP_INTERIOR;
}

/* The lowest surface at or above a height, or else the highest. */
typedef struct surface_choice {
    float height;
    bool is_found;
    roost_liquid_level best;
} surface_choice;

static void offer(surface_choice *choice, const roost_liquid_level *level)
{
    float best = choice->best.height;
    if (!choice->is_found ||
        (best < choice->height ? level->height > best
                               : level->height >= choice->height && level->height < best))
        choice->best = *level;
    choice->is_found = true;
}

bool roost_world_liquid_at(const roost_world *world, const float point[3], roost_liquid_level *level)
{
    if (!can_ask(world, point) || !level)
        return false;
    surface_choice choice = {.height = point[world->up]};
    roost_liquid_level here;
    for (uint32_t i = 0; i < world->tile_count; i++) {
        const roost_liquid *water = world->tiles[i].water;
        if (water && is_over(world, &water->bounds, point) && roost_liquid_level_at(water, point, &here))
            offer(&choice, &here);
    }
    choice.is_found = choice.is_found && !is_indoors(world, point);

    const roost_box box = box_at(point);
    rst_world_search search;
    rst_world_search_start(&search, world, RST_BUILDINGS, (rst_probe){.box = &box});
    while (rst_world_search_next(&search))
        if (roost_building_liquid_at(search.found.shape->building, search.found.transform, point, &here))
            offer(&choice, &here);
    if (choice.is_found)
        *level = choice.best;
    return choice.is_found;
}
