/* The nearest of a building's collision triangles along a ray. */
#include "../../model/bytes.h"
#include "../tree.h"
#include "query.h"

typedef struct node {
    double enter;
    uint32_t level, number; /* within its level */
} node;

/* Depth first, nearest child first, so that an early hit rules out most of the rest. */
static bool hit_group(const roost_building_group *group, roost_ray *ray, roost_hit *hit)
{
    const roost_collision *mesh = &group->collision;
    const roost_box *tree = rst_group_of(group)->tree;
    const rst_tree_shape shape = rst_tree_shape_of(mesh->triangle_count);
    node stack[RST_TREE_LEVELS * RST_NODE_CHILDREN];
    stack[0] = (node){0, shape.level_count - 1, 0};
    bool is_hit = false;
    for (size_t count = 1; count;) {
        node at = stack[--count];
        if (at.enter > ray->reach)
            continue;
        if (at.level == 0) {
            uint32_t first = at.number * RST_LEAF_TRIANGLES;
            is_hit |= rst_ray_hit_triangles(ray, mesh, first,
                                            rst_min(first + RST_LEAF_TRIANGLES, mesh->triangle_count), hit);
            continue;
        }
        uint32_t start = shape.starts[at.level - 1];
        uint32_t end = rst_min((at.number + 1) * RST_NODE_CHILDREN, shape.starts[at.level] - start);
        size_t floor = count;
        for (uint32_t child = at.number * RST_NODE_CHILDREN; child < end; child++) {
            rst_span span;
            if (!rst_ray_meets_box(ray, &tree[start + child], &span))
                continue;
            size_t place = count++;
            for (; place > floor && stack[place - 1].enter < span.enter; place--)
                stack[place] = stack[place - 1];
            stack[place] = (node){span.enter, at.level - 1, child};
        }
    }
    return is_hit;
}

bool rst_building_raycast(const roost_building *building, roost_ray ray, roost_hit *hit)
{
    bool is_hit = false;
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        if (group->collision.triangle_count && rst_ray_meets_box(&ray, &group->collision.bounds, NULL) &&
            hit_group(group, &ray, hit)) {
            hit->part = i;
            is_hit = true;
        }
    }
    return is_hit;
}

bool roost_building_raycast(const roost_building *building, const roost_transform *placement,
                            const roost_ray *ray, roost_hit *hit)
{
    rst_space space = rst_space_of(placement);
    roost_ray own;
    if (!building || !hit || !rst_space_ray(&space, ray, &own) || !rst_building_raycast(building, own, hit))
        return false;
    rst_space_hit(&space, ray, hit);
    return true;
}
