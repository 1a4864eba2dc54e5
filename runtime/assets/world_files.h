/* The files that say where things are. They settle when read, with their result as the payload. */
#ifndef RST_WORLD_FILES_H
#define RST_WORLD_FILES_H

#include "resources/resource.h"

extern const rst_resource_kind rst_listing_kind;        /* a roost_listing */
extern const rst_resource_kind rst_map_kind;            /* an rst_map, which starts with a roost_listing */
extern const rst_resource_kind rst_doodads_kind;        /* an rst_building */
extern const rst_resource_kind rst_silent_doodads_kind; /* the same, beside the building's geometry */
extern const rst_resource_kind rst_horizon_kind;        /* an rst_horizon */

#endif
