/* What lies behind a building's public structs. Each of the three starts one block. */
#ifndef RST_BUILDING_BUILDING_H
#define RST_BUILDING_BUILDING_H

#include "../common/arena.h"

#include <roost/m2/building_build.h>

#include <stdatomic.h>

#define RST_NO_PORTAL UINT16_MAX /* in a root's link that is damaged */

/* A root's flags. */
enum {
    RST_ROOT_KEEPS_ALPHA = 0x1,
    RST_ROOT_UNIFIED = 0x2,
    RST_ROOT_LIQUID_IDS = 0x4,
    RST_ROOT_FIXED_COLORS = 0x8
};

typedef struct rst_shared {
    atomic_uint references;
    size_t size; /* of all the blocks that go with the last reference */
    void (*release)(void *block);
} rst_shared;

struct rst_building_root {
    roost_building outline;
    rst_shared shared;
    rst_building_options options;
    uint32_t flags;                 /* RST_ROOT_ bits */
    const roost_portal_link *links; /* of every group */
    uint32_t link_count;
    const char *names; /* ends in NUL */
    uint32_t names_size;
};

typedef struct rst_building_group {
    roost_building_group shown;
    rst_shared shared;
    const rst_building_root *root;
    const roost_box *tree; /* over the collision triangles: see tree.h. It starts their block */
} rst_building_group;

typedef struct rst_whole_building {
    roost_building shown;
    rst_shared shared;
    const rst_building_root *root;
} rst_whole_building;

/* Not for a group that is missing. */
static inline rst_building_group *rst_group_of(const roost_building_group *group)
{
    return (rst_building_group *)group;
}

static inline rst_whole_building *rst_whole_of(const roost_building *building)
{
    return (rst_whole_building *)building;
}

static inline void rst_shared_init(rst_shared *shared, const rst_context *context, size_t size)
{
    atomic_init(&shared->references, 1);
    shared->size = size;
    shared->release = context->release;
}

static inline bool rst_is_lit_outdoors(const roost_building_group *group)
{
    return group->flags & (ROOST_GROUP_EXTERIOR | ROOST_GROUP_LIT_AS_EXTERIOR);
}

#endif
