/* What `roost inspect` says about each kind of file, as keys added to a JSON object. */
#ifndef TOOLS_DESCRIBE_H
#define TOOLS_DESCRIBE_H

#include "data/map_tiles.h"

#include <cJSON.h>
#include <roost/load.h>

void describe_model(cJSON *out, const roost_model *model);

/* Adds "pose", for a sequence that roost_model_sequence_state accepts. */
void describe_pose(cJSON *out, const roost_model *model, uint32_t sequence, double time_ms);

void describe_tile(cJSON *out, const roost_listing *listing);
void describe_map(cJSON *out, const map_tiles *map);
void describe_texture(cJSON *out, const roost_texture *texture);

#endif
