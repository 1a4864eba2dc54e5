/* Draws models: static batches instanced, animated ones skinned, and their effects among what blends. */
#ifndef VIEWER_MODELS_H
#define VIEWER_MODELS_H

#include "effects.h"
#include "material.h"

typedef struct model_painter {
    material_program material;
    effect_painter effects;
} model_painter;

bool models_init(model_painter *painter, const sampler_set *samplers);

void models_draw_solid(const model_painter *painter, const visible_set *set, const pose_set *poses,
                       view *from);

/* Placement by placement, from far to near. */
void models_draw_blended(const model_painter *painter, const visible_set *set, const pose_set *poses,
                         view *from);

#endif
