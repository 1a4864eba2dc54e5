/* Finds what a box or a ray may touch: the leaves of one tree, or the placements of a whole world. */
#ifndef RST_QUERY_SEARCH_H
#define RST_QUERY_SEARCH_H

#include "world.h"

#include "../building/tree.h"

/* A box or a ray, in world space. The caller may shorten the ray between the steps of a search. */
typedef struct rst_probe {
    const roost_box *box;
    const roost_transform *placement; /* with `box`: from the tree's space to the world's, or NULL */
    const roost_ray *ray;
} rst_probe;

typedef struct rst_tree_node {
    double enter; /* where the ray meets it; 0 for a box */
    uint32_t level, number;
} rst_tree_node;

typedef struct rst_tree_search {
    rst_probe probe;
    const roost_box *tree;
    rst_tree_shape shape;
    uint32_t item_count, depth;
    uint32_t next, end; /* the items of the leaf that was found last */
    rst_tree_node stack[RST_TREE_LEVELS * RST_NODE_CHILDREN];
} rst_tree_search;

/* For at least one item. */
void rst_tree_search_start(rst_tree_search *search, rst_probe probe, const roost_box *tree,
                           uint32_t item_count);
/* False when no leaf is left. Along a ray, near leaves tend to come first. */
bool rst_tree_search_next(rst_tree_search *search);

/* A placement that was found. */
typedef struct rst_placed {
    const rst_shape *shape;
    const roost_transform *transform;
    const roost_identity *identity;
} rst_placed;

typedef struct rst_world_search {
    const roost_world *world;
    size_t kind;
    uint32_t next_tile;
    rst_placed found;
    rst_tree_search leaves; /* of the tile before `next_tile` */
} rst_world_search;

/* `kind` is RST_BUILDINGS or RST_MODELS. A placement that several tiles list is found once. */
void rst_world_search_start(rst_world_search *search, const roost_world *world, size_t kind, rst_probe probe);
bool rst_world_search_next(rst_world_search *search);

/* `collider` may be NULL. */
void rst_describe_placed(const rst_placed *placed, roost_collider *collider);

#endif
