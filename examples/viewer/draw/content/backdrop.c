#include "backdrop.h"

#include "draw/shader.h"

static const char horizon_vertex_source[] =
    "AT_POSITION in vec3 position;\n"
    "AT_NORMAL in vec3 normal;\n"
    "out vec3 color;\n"
    "void main() {\n"
    "    vec4 p = to_view * vec4(position, 1);\n"
    "    color = mix(vec3(0.26, 0.32, 0.22) * daylight(mat3(to_view) * normal), sky, fog(p.xyz));\n"
    "    gl_Position = to_clip * p;\n"
    "}\n";

static const char horizon_fragment_source[] = "in vec3 color;\n"
                                              "out vec4 result;\n"
                                              "void main() { result = vec4(color, 1); }\n";

/* One triangle that covers the screen at the far plane, with no vertex buffer. */
static const char sky_vertex_source[] =
    "out vec3 direction;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;\n"
    "    direction = vec3(corner / vec2(to_clip[0][0], to_clip[1][1]), -1);\n"
    "    gl_Position = vec4(corner, 1, 1);\n"
    "}\n";

static const char sky_fragment_source[] =
    "in vec3 direction;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    float height = smoothstep(0.0, 0.6, dot(unit(direction), up));\n"
    "    result = vec4(mix(sky, vec3(0.33, 0.54, 0.85), height), 1);\n"
    "}\n";

bool backdrop_init(backdrop_painter *painter)
{
    painter->horizon_program = shader_build(horizon_vertex_source, horizon_fragment_source);
    painter->sky_program = shader_build(sky_vertex_source, sky_fragment_source);
    glGenVertexArrays(1, &painter->sky_array);
    return painter->horizon_program && painter->sky_program;
}

void backdrop_draw_horizon(const backdrop_painter *painter, const scene *nodes, view *from)
{
    shader_use(painter->horizon_program, from);
    for (const horizon_node *node = nodes->horizons.first; node; node = node->link.next)
        if (view_has_box(from, &node->info.bounds))
            mesh_draw(mesh_bind(node->info.mesh), 0, node->info.index_count);
}

void backdrop_draw_sky(const backdrop_painter *painter, view *from)
{
    shader_use(painter->sky_program, from);
    glBindVertexArray(painter->sky_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
