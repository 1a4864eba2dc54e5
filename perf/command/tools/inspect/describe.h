/* What `roost inspect` says about a model or a texture, as keys added to a JSON object. */
#ifndef TOOLS_DESCRIBE_H
#define TOOLS_DESCRIBE_H

#include <cJSON.h>
#include <roost/load.h>

void describe_model(cJSON *out, const roost_model *model);

/* Adds "pose", for a sequence that roost_model_sequence_state accepts. */
void describe_pose(cJSON *out, const roost_model *model, uint32_t sequence, double time_ms);

void describe_texture(cJSON *out, const roost_texture *texture);

#endif
