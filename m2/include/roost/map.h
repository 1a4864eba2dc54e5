/* A map as a whole, and the maps that there are. */
#ifndef ROOST_MAP_H
#define ROOST_MAP_H

#include <roost/placement.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_MAX_MAPS 4096U /* in a list of maps, whose names take at most 128 KiB together */

/* Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_map {
    const char *name; /* in lower case */
    /* Bit `col` of word `row` is set for each tile that the map lists and the data has. */
    uint64_t tiles[ROOST_MAP_SIDE];
    uint32_t tile_count;
    bool is_building; /* it is one building: ask for the tile ROOST_NO_TILE */
    /* A place to stand, in the axes of `up_axis`: on the ground near the middle of `tiles`, dry and level if
     * possible, or on a floor of the building. Without ground or floor, it is just that middle. */
    float start[3];
    const char *building_path; /* of that building; otherwise "" */
    /* All that its WDT lists, which is more where the data is a partial copy. Without a WDT, the same. */
    uint64_t listed_tiles[ROOST_MAP_SIDE];
    uint32_t listed_tile_count;
} roost_map;

/* The folders of World/Maps that hold a WDT or a tile. Made by Roost and immutable; later releases may add
 * fields at the end. */
typedef struct roost_map_list {
    const char *const *names; /* in lower case, sorted and distinct */
    uint32_t count;
    bool is_complete; /* false if a source cannot list its files, so that there may be more */
} roost_map_list;

#ifdef __cplusplus
}
#endif

#endif
