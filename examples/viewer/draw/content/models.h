/* Draws models: static batches instanced, animated ones skinned, missing ones as boxes. */
#ifndef VIEWER_MODELS_H
#define VIEWER_MODELS_H

#include "draw/visible.h"
#include "material.h"

typedef struct model_painter {
    material_program material;
    GLuint box_program, box_array;
    roost_transform bones[ROOST_MAX_BONES]; /* room for one pose */
    roost_draw_pose draws[ROOST_MAX_DRAWS];
} model_painter;

bool models_init(model_painter *painter, const sampler_set *samplers);

/* Also notes in the set which runs have something left for models_draw_blended. */
void models_draw_solid(model_painter *painter, visible_set *set, view *from);
void models_draw_blended(model_painter *painter, const visible_set *set, view *from);

#endif
