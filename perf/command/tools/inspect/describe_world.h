/* What `roost inspect` says about tiles, buildings and maps. */
#ifndef TOOLS_DESCRIBE_WORLD_H
#define TOOLS_DESCRIBE_WORLD_H

#include <cJSON.h>
#include <roost/load.h>

/* These add keys to `out`. A NULL listing adds none. */
void describe_tile(cJSON *out, const roost_listing *listing);
void describe_building(cJSON *out, const roost_building *building);
void describe_map(cJSON *out, const roost_map *map);

/* These give a new value, take NULL, and need Z to be up. */
cJSON *describe_terrain(const roost_terrain *terrain);
cJSON *describe_water(const roost_liquid *water);

#endif
