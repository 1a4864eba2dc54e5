/* What `roost inspect` says about a model's emitters. */
#ifndef INSPECT_DESCRIBE_EFFECTS_H
#define INSPECT_DESCRIBE_EFFECTS_H

#include <cJSON.h>
#include <roost/model.h>

typedef struct simulation {
    double seconds; /* 0: none */
    double hz;
} simulation;

/* Adds "particles" and "ribbons". */
void describe_effects(cJSON *out, const roost_model *model, simulation run);

#endif
