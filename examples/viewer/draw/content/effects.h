/* Draws the quads and strips that Roost's simulator writes. */
#ifndef VIEWER_EFFECTS_H
#define VIEWER_EFFECTS_H

#include "draw/poses.h"
#include "draw/state.h"

typedef struct effect_painter {
    GLuint program, vertex_array;
    GLuint vertices, extras, indices; /* buffers */
    const sampler_set *samplers;
    GLint texture_count, third_has_color, has_extras, cutoff, lit, indoors, fog_color;
} effect_painter;

bool effects_init(effect_painter *painter, const sampler_set *samplers);

/* Uploads a frame's vertices, and gives the program its view. */
void effects_begin(const effect_painter *painter, const pose_set *poses, view *from);

/* Leaves its own program and vertex array bound. */
void effects_draw(const effect_painter *painter, const roost_asset *asset, const gpu_instance *instance,
                  const roost_effect_draw *draw);

#endif
