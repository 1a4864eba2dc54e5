/* Where models stand in the world. */
#ifndef ROOST_PLACEMENT_H
#define ROOST_PLACEMENT_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_MAP_SIDE 64                 /* tiles along each side of a map */
#define ROOST_TILE_YARDS (1600.0F / 3.0F) /* the side of one tile */

/* What listed a placement. Tiles of one map share placements of every origin but the first. */
typedef enum roost_origin {
    ROOST_ORIGIN_HOST = 0,           /* the host: `id` is a tag of its own, and need not be unique */
    ROOST_ORIGIN_DOODAD = 1,         /* a tile: `id` is the unique id */
    ROOST_ORIGIN_BUILDING = 2,       /* a WMO that a tile places: `id` is its unique id */
    ROOST_ORIGIN_BUILDING_DOODAD = 3 /* a model inside a WMO: `id` is that building's */
} roost_origin;

/* Which placement an instance is. */
typedef struct roost_identity {
    uint64_t id;           /* see roost_origin */
    uint32_t doodad_index; /* a building's doodad: its place in the WMO's list; otherwise 0 */
    uint8_t color[4];      /* a building's doodad: its baked light, RGBA; 255s for others from a map */
    uint16_t flags;        /* as stored in the MDDF, MODF or MODD record */
    uint16_t doodad_set;   /* a building: the set that it shows beside set 0; otherwise 0 */
    uint8_t origin;        /* a roost_origin */
    uint8_t reserved[3];   /* zero */
} roost_identity;

/* One model or building, placed. */
typedef struct roost_placement {
    roost_transform transform; /* model space to world space */
    roost_identity identity;
    uint32_t path_index; /* into the list of paths that comes with it */
} roost_placement;

/* What a tile file lists. Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_listing {
    const char *const *model_paths;
    const roost_placement *placements; /* in file order; `path_index` selects from `model_paths` */
    const char *const *building_paths;
    const roost_placement *buildings; /* in file order; `path_index` selects from `building_paths` */
    const roost_box *building_bounds; /* one for each building, in world space */
    uint32_t model_path_count;
    uint32_t placement_count;
    uint32_t building_path_count;
    uint32_t building_count;
} roost_listing;

#ifdef __cplusplus
}
#endif

#endif
