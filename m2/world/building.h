/* What rst_wmo_read leaves for rst_group_placements. */
#ifndef RST_WORLD_BUILDING_H
#define RST_WORLD_BUILDING_H

#include <roost/m2/world.h>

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
