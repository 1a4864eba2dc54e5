/* Draws what lies beyond the loaded tiles: the horizon's low meshes, and a fixed daylight sky. */
#ifndef VIEWER_BACKDROP_H
#define VIEWER_BACKDROP_H

#include "draw/camera.h"
#include "scene.h"

typedef struct backdrop_painter {
    GLuint horizon_program, sky_program, sky_array;
} backdrop_painter;

bool backdrop_init(backdrop_painter *painter);
void backdrop_draw_horizon(const backdrop_painter *painter, const scene *nodes, view *from);

/* Fills the pixels that nothing solid has covered. */
void backdrop_draw_sky(const backdrop_painter *painter, view *from);

#endif
