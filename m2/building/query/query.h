/* What the queries share. Points and rays are valid, and in the building's own space. */
#ifndef RST_BUILDING_QUERY_H
#define RST_BUILDING_QUERY_H

#include "../../mesh/ray.h"
#include "../building.h"
#include "space.h"

/* Tries a run of triangles as rst_ray_hit_triangle does one. */
static inline bool rst_ray_hit_triangles(roost_ray *ray, const roost_collision *mesh, uint32_t first,
                                         uint32_t end, roost_hit *hit)
{
    bool is_hit = false;
    for (const uint16_t *corners = mesh->indices + (size_t)3 * first; first < end; first++, corners += 3)
        is_hit |= rst_ray_hit_triangle(ray, mesh->positions + (size_t)3 * corners[0],
                                       mesh->positions + (size_t)3 * corners[1],
                                       mesh->positions + (size_t)3 * corners[2], hit);
    return is_hit;
}

bool rst_building_raycast(const roost_building *building, roost_ray ray, roost_hit *hit);

uint32_t rst_building_group_at(const roost_building *building, const float point[3]);

#define RST_WALL_MARGIN 0.05F /* yards: a point this far outside a group's bounds is still within them */

static inline bool rst_box_holds(const roost_box *box, const float point[3], float margin)
{
    bool holds = true;
    for (int i = 0; i < 3; i++)
        holds &= point[i] >= box->min[i] - margin && point[i] <= box->max[i] + margin;
    return holds;
}

/* Signed, in yards. */
static inline float rst_portal_distance(const roost_portal *portal, const float point[3])
{
    const float *plane = portal->plane;
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3];
}

#endif
