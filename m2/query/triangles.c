/* The collision triangles of a world in a box. */
#include "boxes.h"
#include "search.h"
#include "triangle_list.h"

#include "../building/building.h"
#include "../world/transform.h"

static void offer_run(rst_triangle_list *list, const roost_collision *mesh, const roost_transform *placement,
                      uint32_t first, uint32_t end)
{
    bool is_mirrored = rst_determinant(placement) < 0;
    for (size_t triangle = first; triangle < end; triangle++) {
        float corners[3][3];
        for (size_t i = 0; i < 3; i++)
            rst_place_point(placement, mesh->positions + (size_t)3 * mesh->indices[3 * triangle + i],
                            corners[i]);
        rst_offer_triangle(list, corners[0], corners[1], corners[2], is_mirrored);
    }
}

static void offer_building(rst_triangle_list *list, const roost_building *building,
                           const roost_transform *placement)
{
    for (uint32_t i = 0; i < building->group_count; i++) {
        const roost_building_group *group = building->groups[i];
        roost_box bounds = rst_place_box(placement, &group->collision.bounds);
        if (!group->collision.triangle_count || !rst_boxes_touch(&bounds, &list->box))
            continue;
        rst_tree_search search;
        rst_tree_search_start(&search, (rst_probe){.box = &list->box, .placement = placement},
                              rst_group_of(group)->tree, group->collision.triangle_count);
        while (rst_tree_search_next(&search))
            offer_run(list, &group->collision, placement, search.next, search.end);
    }
}

static void offer_placements(rst_triangle_list *list, const roost_world *world, size_t kind)
{
    rst_world_search search;
    rst_world_search_start(&search, world, kind, (rst_probe){.box = &list->box});
    while (rst_world_search_next(&search)) {
        const rst_shape *shape = search.found.shape;
        if (shape->building)
            offer_building(list, shape->building, search.found.transform);
        else
            offer_run(list, &shape->model->collision, search.found.transform, 0,
                      shape->model->collision.triangle_count);
    }
}

static bool is_valid(const roost_box *box)
{
    return box && rst_all_finite(box->min, 3) && rst_all_finite(box->max, 3) && rst_boxes_touch(box, box);
}

size_t roost_world_triangles(const roost_world *world, const roost_box *box, uint32_t kinds, float *corners,
                             size_t capacity)
{
    if (!world || !is_valid(box))
        return 0;
    rst_triangle_list list = {.box = *box, .capacity = corners ? capacity : 0};
    list.corners = corners;
    for (uint32_t i = 0; kinds & ROOST_COLLIDER_TERRAIN && i < world->tile_count; i++)
        rst_offer_terrain(&list, world->tiles[i].terrain, world->winding);
    if (kinds & ROOST_COLLIDER_BUILDING)
        offer_placements(&list, world, RST_BUILDINGS);
    if (kinds & ROOST_COLLIDER_MODEL)
        offer_placements(&list, world, RST_MODELS);
    return list.count;
}
