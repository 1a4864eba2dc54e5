/* What the viewer's programs have in common. */
#ifndef VIEWER_SHADER_H
#define VIEWER_SHADER_H

#include "camera.h"

#include <epoxy/gl.h>

#define SKY_COLOR 0.62F, 0.74F, 0.86F /* also the fog's */

/* Both stages may use the uniforms `to_view` and `to_clip`; sunlight(normal), for a normal in view space;
 * and fog(point), from 0 to 1. A fault is printed, and gives 0. */
GLuint shader_build(const char *vertex_source, const char *fragment_source);

/* Makes the program current for a frame. `to_view` is one of the view's matrices. */
void shader_use(GLuint program, view *from, mat4 to_view);

#endif
