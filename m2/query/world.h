/* What lies behind a roost_world. */
#ifndef RST_QUERY_WORLD_H
#define RST_QUERY_WORLD_H

#include "colliders.h"

struct roost_world {
    atomic_uint references;
    uint32_t tile_count, tile_capacity;
    int up; /* the index of the up axis */
    roost_winding winding;
    void (*release)(void *block);
    rst_world_tile tiles[];
};

#endif
