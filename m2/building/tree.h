/* The tree of boxes over a group's collision triangles. It has no links: a leaf is a run of triangles, a
 * parent is a run of the level below, and the levels lie back to back from the leaves up. Artists' meshes
 * keep neighbours together, so a ray takes microseconds, and building costs far less than a sort. The file's
 * own BSP tree is not used: it lists triangles that do not collide, and a damaged one would lose hits. */
#ifndef RST_BUILDING_TREE_H
#define RST_BUILDING_TREE_H

#include <roost/model.h>

#define RST_LEAF_TRIANGLES 8U
#define RST_NODE_CHILDREN 4U
#define RST_TREE_LEVELS 10U

_Static_assert((uint64_t)RST_LEAF_TRIANGLES << 2 * (RST_TREE_LEVELS - 1) >= ROOST_MAX_INDICES / 3,
               "the levels hold the largest group");

typedef struct rst_tree_shape {
    uint32_t level_count;
    uint32_t starts[RST_TREE_LEVELS + 1]; /* each level's first box, and then the number of boxes */
} rst_tree_shape;

/* For at least one triangle. */
static inline rst_tree_shape rst_tree_shape_of(uint32_t triangle_count)
{
    rst_tree_shape shape = {0};
    uint32_t count = (triangle_count + RST_LEAF_TRIANGLES - 1) / RST_LEAF_TRIANGLES;
    for (;; count = (count + RST_NODE_CHILDREN - 1) / RST_NODE_CHILDREN) {
        shape.starts[shape.level_count + 1] = shape.starts[shape.level_count] + count;
        shape.level_count++;
        if (count <= 1)
            return shape;
    }
}

#endif
