/* A building's geometry: its root, then its groups side by side, then their assembly. */
#ifndef RST_BUILDING_H
#define RST_BUILDING_H

#include "assets/drawable.h"

#include <roost/m2/building_build.h>

/* Settles when its groups and textures have, whatever became of them. */
extern const rst_resource_kind rst_building_kind;

typedef struct rst_building_resource {
    rst_drawable drawable; /* its parts are its groups */
    const rst_building_root *root;
    roost_building_asset asset;
} rst_building_resource;

typedef struct rst_group_resource {
    rst_drawable drawable; /* uploads its walls, and then its liquid, whose frames are its textures */
    const rst_building_root *root;
    uint32_t index;
    const roost_building_group *group;
    roost_liquid_asset liquid;
} rst_group_resource;

/* Starts one of the building's groups. False when memory is refused. */
bool rst_group_start(rst_building_resource *building, uint32_t index, rst_use *use);

#endif
