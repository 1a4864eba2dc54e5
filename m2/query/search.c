#include "search.h"

#include "boxes.h"

#include "../mesh/ray.h"
#include "../model/bytes.h"

/* Sets where the probe enters the box, if it does. */
static inline bool probe_meets(const rst_probe *probe, const roost_box *box, double *enter)
{
    *enter = 0;
    if (probe->ray) {
        rst_span span;
        if (!rst_ray_meets_box(probe->ray, box, &span))
            return false;
        *enter = span.enter;
        return true;
    }
    if (!probe->placement)
        return rst_boxes_touch(probe->box, box);
    roost_box placed = rst_place_box(probe->placement, box);
    return rst_boxes_touch(probe->box, &placed);
}

void rst_tree_search_start(rst_tree_search *search, rst_probe probe, const roost_box *tree,
                           uint32_t item_count)
{
    search->probe = probe;
    search->tree = tree;
    search->shape = rst_tree_shape_of(item_count);
    search->item_count = item_count;
    search->next = search->end = 0;
    search->stack[0] = (rst_tree_node){.level = search->shape.level_count - 1};
    search->depth = 1;
}

/* The nearest ends on top. */
static void push_children(rst_tree_search *search, rst_tree_node parent)
{
    const uint32_t *starts = &search->shape.starts[parent.level - 1];
    uint32_t first = parent.number * RST_NODE_CHILDREN;
    rst_tree_node *siblings = search->stack + search->depth;
    uint32_t count = 0;
    for (uint32_t i = first; i < first + RST_NODE_CHILDREN && starts[0] + i < starts[1]; i++) {
        rst_tree_node child = {.level = parent.level - 1, .number = i};
        if (!probe_meets(&search->probe, &search->tree[starts[0] + i], &child.enter))
            continue;
        uint32_t at = count++;
        for (; at && siblings[at - 1].enter < child.enter; at--)
            siblings[at] = siblings[at - 1];
        siblings[at] = child;
    }
    search->depth += count;
}

bool rst_tree_search_next(rst_tree_search *search)
{
    while (search->depth) {
        rst_tree_node node = search->stack[--search->depth];
        if (search->probe.ray && node.enter > search->probe.ray->reach)
            continue;
        if (node.level) {
            push_children(search, node);
            continue;
        }
        search->next = node.number * RST_LEAF_TRIANGLES;
        search->end = rst_min(search->next + RST_LEAF_TRIANGLES, search->item_count);
        return true;
    }
    return false;
}

/* NULL where the tile has none. */
static const rst_placements *placements_of(const rst_world_search *search, uint32_t tile)
{
    const rst_colliders *colliders = search->world->tiles[tile].colliders;
    return colliders && colliders->kinds[search->kind].count ? &colliders->kinds[search->kind] : NULL;
}

/* Of the copies of a placement, the first tile's stands for all. Editors reuse ids, and so do other maps, so
 * a copy must also overlap it. */
static bool is_copy(const rst_world_search *search, const rst_placements *own, uint32_t index)
{
    if (own->identities[index].origin == ROOST_ORIGIN_HOST)
        return false;
    for (uint32_t tile = 0; tile < search->next_tile; tile++) {
        const rst_placements *other = placements_of(search, tile);
        if (!other || !rst_boxes_touch(&other->bounds, &own->boxes[index]))
            continue;
        uint32_t first = *rst_placements_slot(other, &own->identities[index]);
        bool is_itself = tile == search->next_tile - 1 && first == index;
        if (first != ROOST_NONE && !is_itself && rst_boxes_touch(&other->boxes[first], &own->boxes[index]))
            return true;
    }
    return false;
}

static bool start_next_tile(rst_world_search *search)
{
    while (search->next_tile < search->world->tile_count) {
        const rst_placements *placements = placements_of(search, search->next_tile++);
        double enter;
        if (placements && probe_meets(&search->leaves.probe, &placements->bounds, &enter)) {
            rst_tree_search_start(&search->leaves, search->leaves.probe, placements->tree, placements->count);
            return true;
        }
    }
    return false;
}

void rst_world_search_start(rst_world_search *search, const roost_world *world, size_t kind, rst_probe probe)
{
    search->world = world;
    search->kind = kind;
    search->next_tile = 0;
    search->leaves.probe = probe;
    search->leaves.depth = search->leaves.next = search->leaves.end = 0;
}

bool rst_world_search_next(rst_world_search *search)
{
    rst_tree_search *leaves = &search->leaves;
    do {
        while (leaves->next < leaves->end) {
            const rst_colliders *colliders = search->world->tiles[search->next_tile - 1].colliders;
            const rst_placements *placements = &colliders->kinds[search->kind];
            uint32_t i = leaves->next++;
            double enter;
            if (probe_meets(&leaves->probe, &placements->boxes[i], &enter) &&
                !is_copy(search, placements, i)) {
                search->found = (rst_placed){&colliders->shapes[placements->shapes[i]],
                                             &placements->transforms[i], &placements->identities[i]};
                return true;
            }
        }
    } while (rst_tree_search_next(leaves) || start_next_tile(search));
    return false;
}

void rst_describe_placed(const rst_placed *placed, roost_collider *collider)
{
    if (collider)
        *collider = (roost_collider){.building = placed->shape->building,
                                     .model = placed->shape->model,
                                     .transform = *placed->transform,
                                     .identity = *placed->identity,
                                     .kind = placed->shape->building ? ROOST_COLLIDER_BUILDING
                                                                     : ROOST_COLLIDER_MODEL};
}
