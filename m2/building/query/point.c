/* The group and the liquid at a point. */
#include "query.h"

#include <math.h>

#define LIFT 0.02F /* yards, so that rounding does not put a point on a floor under it */

static int up_of(const roost_building *building)
{
    return rst_whole_of(building)->root->options.up_axis == ROOST_UP_Y ? 1 : 2;
}

/* Over a stairwell the floor below is another group's: the way up from it leads through a portal. */
static uint32_t group_above(const roost_building *building, const roost_hit *floor, const float point[3])
{
    const roost_building_group *group = building->groups[floor->part];
    for (const roost_portal_link *link = group->links; link < group->links + group->link_count; link++) {
        const roost_portal *portal = &building->portals[link->portal];
        float from = (float)link->side * rst_portal_distance(portal, floor->position);
        float to = (float)link->side * rst_portal_distance(portal, point);
        if (!portal->corner_count || from < 0 || to >= 0)
            continue;
        float crossing[3];
        for (int i = 0; i < 3; i++)
            crossing[i] = floor->position[i] + (point[i] - floor->position[i]) * from / (from - to);
        if (rst_box_holds(&portal->bounds, crossing, RST_WALL_MARGIN))
            return link->group;
    }
    return floor->part;
}

uint32_t rst_building_group_at(const roost_building *building, const float point[3])
{
    if (!rst_box_holds(&building->bounds, point, RST_WALL_MARGIN))
        return ROOST_NONE;
    roost_ray down = {.origin = {point[0], point[1], point[2]}, .reach = INFINITY};
    down.origin[up_of(building)] += LIFT;
    down.direction[up_of(building)] = -1;
    roost_hit floor;
    if (!rst_building_raycast(building, down, &floor))
        return ROOST_NONE;
    uint32_t index = group_above(building, &floor, point);
    return rst_box_holds(&building->groups[index]->bounds, point, RST_WALL_MARGIN) ? index : ROOST_NONE;
}

uint32_t roost_building_group_at(const roost_building *building, const roost_transform *placement,
                                 const float point[3])
{
    rst_space space = rst_space_of(placement);
    float own[3];
    return building && rst_space_point(&space, point, own) ? rst_building_group_at(building, own)
                                                           : ROOST_NONE;
}

static bool is_nearer(float surface, float best, float height)
{
    if ((surface >= height) != (best >= height))
        return surface >= height;
    return fabsf(surface - height) < fabsf(best - height);
}

bool roost_building_liquid_at(const roost_building *building, const roost_transform *placement,
                              const float point[3], roost_liquid_level *level)
{
    rst_space space = rst_space_of(placement);
    float own[3];
    if (!building || !level || !rst_space_point(&space, point, own))
        return false;
    int up = up_of(building);
    bool is_found = false;
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        roost_liquid_level here = group->flood;
        if (!rst_box_holds(&group->bounds, own, RST_WALL_MARGIN) ||
            !(group->is_flooded || roost_liquid_level_at(group->liquid, own, &here)))
            continue;
        if (!is_found || is_nearer(here.height, level->height, own[up]))
            *level = here;
        is_found = true;
    }
    if (is_found) {
        own[up] = level->height;
        level->height = rst_space_coordinate(&space, own, up);
    }
    return is_found;
}
