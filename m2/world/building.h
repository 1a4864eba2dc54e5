/* What the two readers of a WMO root share, and what rst_wmo_read leaves for rst_group_placements. */
#ifndef RST_WORLD_BUILDING_H
#define RST_WORLD_BUILDING_H

#include "chunks.h"

#define RST_WMO_KIND "building (WMO)"
#define RST_WMO_VERSION 17
#define RST_MODD_SIZE 40U

/* The chunks that every walk of a root wants first. Those before MOHD describe the doodads. */
#define RST_WMO_ROOT_TAGS "MODSMODNMODIMODDMOHD"
enum {
    MODS,
    MODN,
    MODI,
    MODD,
    MOHD,
    RST_WMO_ROOT_CHUNKS
};

/* Walks a whole root, and refuses what is none, is cut off, or has too many doodads. */
roost_code rst_wmo_walk_root(rst_walk *walk);

/* Lies within the building's doodads. */
typedef struct rst_doodad_set {
    uint32_t first, count;
} rst_doodad_set;

struct rst_building {
    const char *const *paths;
    const roost_placement *doodads; /* in the building's space; a bad one has RST_LEFT_OUT as its path */
    const rst_doodad_set *sets;
    uint32_t doodad_count, set_count;
};

#endif
