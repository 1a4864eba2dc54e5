#include "boxes.h"

#include "draw/shader.h"
#include "draw/state.h"

#include <stb_ds.h>

#define LINE_ENDS 24

/* The twelve edges of a box, four along each axis, with no vertex buffer. */
static const char vertex_source[] =
    "AT_TRANSFORM in mat3x4 transform;\n"
    "uniform vec3 low, high;\n"
    "out float haze;\n"
    "void main() {\n"
    "    vec3 corner = vec3(gl_VertexID & 1, gl_VertexID >> 1 & 1, gl_VertexID >> 2 & 1);\n"
    "    corner = gl_VertexID < 8 ? corner : gl_VertexID < 16 ? corner.zxy : corner.yzx;\n"
    "    vec4 p = to_view * vec4(vec4(mix(low, high, corner), 1) * transform, 1);\n"
    "    haze = fog(p.xyz);\n"
    "    gl_Position = to_clip * p;\n"
    "}\n";

static const char fragment_source[] = "uniform vec3 color;\n"
                                      "in float haze;\n"
                                      "out vec4 result;\n"
                                      "void main() { result = vec4(mix(color, sky, haze), 1); }\n";

bool boxes_init(box_painter *painter)
{
    painter->program = shader_build(vertex_source, fragment_source);
    glGenVertexArrays(1, &painter->instanced_array);
    glGenVertexArrays(1, &painter->empty_array);
    return painter->program != 0;
}

static void use(const box_painter *painter, const roost_box *box, const vec3 color, view *from)
{
    shader_use(painter->program, from);
    glUniform3fv(glGetUniformLocation(painter->program, "low"), 1, box->min);
    glUniform3fv(glGetUniformLocation(painter->program, "high"), 1, box->max);
    glUniform3fv(glGetUniformLocation(painter->program, "color"), 1, color);
}

void boxes_draw_placeholders(const box_painter *painter, const visible_set *set, view *from)
{
    use(painter, &placeholder_box, (vec3){1, 0, 1}, from);
    glBindVertexArray(painter->instanced_array);
    for (size_t i = 0; i < arrlenu(set->runs); i++) {
        if (set->runs[i].node->asset)
            continue;
        visible_bind(set, set->runs[i].first);
        glDrawArraysInstanced(GL_LINES, 0, LINE_ENDS, (GLsizei)set->runs[i].count);
    }
}

void boxes_draw_outline(const box_painter *painter, const roost_box *box, const roost_transform *placement,
                        view *from)
{
    use(painter, box, (vec3){1, 1, 0}, from);
    glBindVertexArray(painter->empty_array);
    for (size_t row = 0; row < 3; row++)
        glVertexAttrib4fv(AT_TRANSFORM + (GLuint)row, &placement->m[4 * row]);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_LINES, 0, LINE_ENDS);
    state_reset();
}
