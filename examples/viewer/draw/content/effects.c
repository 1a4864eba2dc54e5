#include "effects.h"

#include "draw/shader.h"

#include <stb_ds.h>

#define MOST_QUADS (2 * ROOST_MAX_PARTICLES) /* in one draw: a particle may have a head and a tail */
#define QUAD_INDICES 6

static const char vertex_source[] =
    "AT_POSITION in vec3 position;\n"
    "AT_COLOR in vec4 color;\n"
    "AT_UV0 in vec2 uv0;\n"
    "AT_UV1 in vec4 later_uvs;\n"
    "AT_BLEND in float own_cutoff;\n"
    "uniform bool lit, has_extras;\n"
    "uniform float cutoff;\n"
    "uniform vec4 indoors;\n"
    "out vec2 uv;\n"
    "out vec4 uvs, tint;\n"
    "out float least_alpha, haze;\n"
    "void main() {\n"
    "    vec3 p = (to_view * vec4(position, 1)).xyz;\n"
    "    vec3 light = min(mix(daylight(up), indoors.rgb, indoors.a) + point_lights(p, -p), 1.0);\n"
    "    tint = lit ? color * vec4(light, 1) : color;\n"
    "    uv = uv0;\n"
    "    uvs = has_extras ? later_uvs : uv0.xyxy;\n"
    "    least_alpha = has_extras ? own_cutoff : cutoff;\n"
    "    haze = fog(p);\n"
    "    gl_Position = to_clip * vec4(p, 1);\n"
    "}\n";

static const char fragment_source[] =
    "uniform sampler2D textures[3];\n"
    "uniform int texture_count;\n"
    "uniform bool third_has_color;\n"
    "uniform vec4 fog_color;\n"
    "in vec2 uv;\n"
    "in vec4 uvs, tint;\n"
    "in float least_alpha, haze;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 c = tint * texture(textures[0], uv);\n"
    "    if (texture_count > 1) {\n"
    "        vec4 third = texture(textures[2], uvs.zw);\n"
    "        c *= texture(textures[1], uvs.xy) * vec4(third_has_color ? third.rgb : vec3(1), third.a);\n"
    "    }\n"
    "    if (c.a < least_alpha) discard;\n"
    "    result = vec4(mix(c.rgb, fog_color.rgb, haze * fog_color.a), c.a);\n"
    "}\n";

static void describe_floats(GLuint location, GLint count, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, (GLsizei)stride, (void *)offset);
}

static void describe_vertices(const effect_painter *painter)
{
    typedef roost_effect_vertex vertex;
    typedef roost_effect_extra extra;
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    describe_floats(ROOST_ATTRIBUTE_POSITION, 3, sizeof(vertex), offsetof(vertex, position));
    describe_floats(ROOST_ATTRIBUTE_UV0, 2, sizeof(vertex), offsetof(vertex, uv));
    glEnableVertexAttribArray(ROOST_ATTRIBUTE_COLOR);
    glVertexAttribPointer(ROOST_ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex),
                          (void *)offsetof(vertex, color));
    glBindBuffer(GL_ARRAY_BUFFER, painter->extras);
    describe_floats(ROOST_ATTRIBUTE_UV1, 4, sizeof(extra), offsetof(extra, uv));
    describe_floats(ROOST_ATTRIBUTE_BLEND, 1, sizeof(extra), offsetof(extra, alpha_cutoff));
}

/* All quads have the same pattern, so one list serves every draw. */
static void upload_quad_indices(const effect_painter *painter)
{
    const roost_effect_draw longest = {.vertex_count = 4 * MOST_QUADS};
    uint32_t *indices = NULL;
    arrsetlen(indices, roost_effect_draw_indices(&longest, 0, NULL));
    roost_effect_draw_indices(&longest, 0, indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(arrlenu(indices) * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    arrfree(indices);
}

bool effects_init(effect_painter *painter, const sampler_set *samplers)
{
    GLuint program = shader_build(vertex_source, fragment_source);
    if (!program)
        return false;
    *painter = (effect_painter){
        .program = program,
        .samplers = samplers,
        .texture_count = glGetUniformLocation(program, "texture_count"),
        .third_has_color = glGetUniformLocation(program, "third_has_color"),
        .has_extras = glGetUniformLocation(program, "has_extras"),
        .cutoff = glGetUniformLocation(program, "cutoff"),
        .lit = glGetUniformLocation(program, "lit"),
        .indoors = glGetUniformLocation(program, "indoors"),
        .fog_color = glGetUniformLocation(program, "fog_color"),
    };
    glUseProgram(program);
    glUniform1iv(glGetUniformLocation(program, "textures"), ROOST_EFFECT_TEXTURES, (GLint[]){0, 1, 2});
    glGenVertexArrays(1, &painter->vertex_array);
    glBindVertexArray(painter->vertex_array);
    glGenBuffers(1, &painter->vertices);
    glGenBuffers(1, &painter->extras);
    glGenBuffers(1, &painter->indices);
    describe_vertices(painter);
    upload_quad_indices(painter);
    return true;
}

void effects_begin(const effect_painter *painter, const pose_set *poses, view *from)
{
    size_t count = arrlenu(poses->vertices);
    if (!count)
        return;
    shader_use(painter->program, from);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *poses->vertices), poses->vertices,
                 GL_STREAM_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, painter->extras);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *poses->extras), poses->extras, GL_STREAM_DRAW);
}

static void apply_material(const effect_painter *painter, const roost_asset *asset,
                           const roost_effect_material *material)
{
    for (GLuint i = 0; i < material->texture_count; i++) {
        const roost_texture_slot *slot = &asset->model->textures[material->textures[i]];
        samplers_bind(painter->samplers, i, asset->textures[material->textures[i]], i > 0 || slot->repeat_u,
                      i > 0 || slot->repeat_v);
    }
    glUniform1i(painter->texture_count, material->texture_count);
    glUniform1i(painter->third_has_color, material->third_has_color);
    glUniform1f(painter->cutoff, material->alpha_cutoff);
    glUniform1i(painter->lit, !(material->flags & ROOST_DRAW_UNLIT));
    state_apply(material->blend, material->blend > ROOST_BLEND_ALPHA_KEY, material->flags,
                painter->fog_color);
}

void effects_draw(const effect_painter *painter, const roost_asset *asset, const gpu_instance *instance,
                  const roost_effect_draw *draw)
{
    /* All of a particle's shape is in its texture: without one it would be a white square. */
    if (!draw->material.texture_count || !asset->textures[draw->material.textures[0]])
        return;
    vec4 indoors;
    for (size_t i = 0; i < 4; i++)
        indoors[i] = (float)instance->light[i] / UINT8_MAX;
    glUseProgram(painter->program);
    glBindVertexArray(painter->vertex_array);
    glUniform4fv(painter->indoors, 1, indoors);
    glUniform1i(painter->has_extras, draw->has_extras);
    apply_material(painter, asset, &draw->material);
    uint32_t quads = draw->vertex_count / 4 < MOST_QUADS ? draw->vertex_count / 4 : MOST_QUADS;
    if (draw->is_strip)
        glDrawArrays(GL_TRIANGLE_STRIP, (GLint)draw->first_vertex, (GLsizei)draw->vertex_count);
    else
        glDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)(quads * QUAD_INDICES), GL_UNSIGNED_INT, NULL,
                                 (GLint)draw->first_vertex);
}
