/* A map as a whole, and the maps that there are. */
#ifndef ROOST_MAP_H
#define ROOST_MAP_H

#include <roost/placement.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_map {
    const char *name;               /* of its folder in World/Maps, in lower case */
    uint64_t tiles[ROOST_MAP_SIDE]; /* bit `col` of word `row` is set where a tile exists */
    uint32_t tile_count;
    bool is_building; /* it is one building, and has no tiles */
    float start[3];   /* a point on the ground near its middle, in the axes of `up_axis` */
} roost_map;

/* Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_map_list {
    const char *const *names; /* sorted and distinct */
    uint32_t count;
} roost_map_list;

#ifdef __cplusplus
}
#endif

#endif
