/* The OpenGL state that a material asks for, whether it is a model's, a building's or a liquid's. */
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include "upload.h"

typedef struct sampler_set {
    GLuint by_repeat[2][2]; /* along u, and along v */
    GLuint white;           /* stands in for a texture that is 0 */
} sampler_set;

void samplers_init(sampler_set *samplers);
void samplers_bind(const sampler_set *samplers, GLuint unit, roost_object texture, bool repeat_u,
                   bool repeat_v);

/* Sets a blend mode, which counts only if `blends`, and ROOST_DRAW_ flags. `fog_color` is a vec4 uniform of
 * the current program, which gets the colour to fade to, and in alpha whether to. */
void state_apply(uint32_t blend, bool blends, uint32_t flags, GLint fog_color);

/* Back to solid, depth-tested, two-sided drawing. */
void state_reset(void);

#endif
