/* What the viewer's programs have in common. */
#ifndef VIEWER_SHADER_H
#define VIEWER_SHADER_H

#include "camera.h"

#include <epoxy/gl.h>

#define SKY_COLOR 0.70F, 0.80F, 0.89F /* at the skyline; also the fog's */

/* Binding points of uniform blocks. */
enum {
    BLOCK_BONES,
    BLOCK_LAYERS
};

/* Both stages may use the uniforms and functions of the prelude in shader.c, whose points and directions are
 * in view space. A fault is printed, and gives 0. */
GLuint shader_build(const char *vertex_source, const char *fragment_source);

/* Makes the program current for a frame, with `to_view` starting from world space. */
void shader_use(GLuint program, view *from);

/* Has the current program's `to_view` start from a placement's own space instead. */
void shader_place(GLuint program, view *from, const roost_transform *placement);

#endif
