/* The index of one tile's placements. */
#ifndef RST_QUERY_COLLIDERS_H
#define RST_QUERY_COLLIDERS_H

#include <roost/m2/query_build.h>

#include <stdatomic.h>

enum {
    RST_BUILDINGS,
    RST_MODELS,
    RST_PLACED_KINDS
};

/* One of the two is set. */
typedef struct rst_shape {
    const roost_model *model;
    const roost_building *building;
} rst_shape;

/* The placements of one kind. Neighbours in the world are neighbours in the arrays. */
typedef struct rst_placements {
    roost_identity *identities;
    roost_transform *transforms;
    uint32_t *shapes; /* into the colliders' `shapes` */
    roost_box *boxes; /* in world space, with room for rounding */
    roost_box *tree;  /* over `boxes`, laid out as building/tree.h says */
    uint32_t *slots;  /* a hash table of the first placement of each identity; ROOST_NONE where empty */
    uint32_t count, slot_count;
    roost_box bounds;
} rst_placements;

/* The start of one block, which holds all of its arrays. */
struct rst_colliders {
    atomic_uint references;
    uint32_t shape_count;
    void (*release)(void *block);
    size_t size;
    rst_shape *shapes;
    rst_placements kinds[RST_PLACED_KINDS];
};

void rst_colliders_retain(const rst_colliders *colliders);

/* The slot that has this identity, or else the empty one where it belongs. `count` is not 0. */
uint32_t *rst_placements_slot(const rst_placements *placements, const roost_identity *identity);

#endif
