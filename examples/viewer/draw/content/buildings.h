/* Draws the groups of buildings that are in sight. */
#ifndef VIEWER_BUILDINGS_H
#define VIEWER_BUILDINGS_H

#include "draw/state.h"
#include "draw/visible.h"

typedef struct building_painter {
    GLuint program;
    const sampler_set *samplers;
    GLint shader, uv_sources, ambient, lit, is_bare, cutoff, fog_color;
} building_painter;

bool buildings_init(building_painter *painter, const sampler_set *samplers);

/* Makes their solid draws, or their blended ones. */
void buildings_draw(const building_painter *painter, const visible_set *set, view *from, bool blended);

#endif
