/* Draws the ground of the loaded tiles. */
#ifndef VIEWER_TERRAIN_H
#define VIEWER_TERRAIN_H

#include "draw/camera.h"
#include "draw/state.h"
#include "scene.h"

typedef struct terrain_painter {
    GLuint program;
    const sampler_set *samplers;
} terrain_painter;

bool terrain_init(terrain_painter *painter, const sampler_set *samplers);

/* Returns how many chunks were in sight. */
uint32_t terrain_draw(const terrain_painter *painter, const scene *nodes, view *from);

#endif
