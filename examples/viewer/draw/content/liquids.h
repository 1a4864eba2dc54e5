/* Draws the liquids of tiles and of buildings. */
#ifndef VIEWER_LIQUIDS_H
#define VIEWER_LIQUIDS_H

#include "draw/state.h"
#include "draw/visible.h"

typedef struct liquid_painter {
    GLuint program;
    const sampler_set *samplers;
    GLint shallow, deep, opaque, has_frame, fog_color;
} liquid_painter;

bool liquids_init(liquid_painter *painter, const sampler_set *samplers);

/* After all that is solid, which shows through water. */
void liquids_draw(const liquid_painter *painter, const scene *nodes, const visible_set *set, view *from);

#endif
