/* Draws models: static batches instanced, animated ones skinned, missing ones as boxes. */
#ifndef VIEWER_MODELS_H
#define VIEWER_MODELS_H

#include "material.h"
#include "visible.h"

typedef struct model_painter {
    material_program material;
    GLuint box_program, box_array;
    roost_transform bones[ROOST_MAX_BONES]; /* room for one pose */
    roost_draw_pose draws[ROOST_MAX_DRAWS];
} model_painter;

bool models_init(model_painter *painter);

/* `clock_ms` moves the colours and texture coordinates of static batches. */
void models_draw(model_painter *painter, const visible_set *set, view *from, double clock_ms);

#endif
