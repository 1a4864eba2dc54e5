#include "buildings.h"

#include "draw/shader.h"

#include <stb_ds.h>

static const char vertex_source[] =
    "AT_POSITION in vec3 position;\n"
    "AT_NORMAL in vec3 normal;\n"
    "AT_UV0 in vec2 uv0;\n"
    "AT_UV1 in vec2 uv1;\n"
    "AT_UV2 in vec2 uv2;\n"
    "AT_COLOR in vec4 color;\n"
    "AT_BLEND in float blend;\n"
    "uniform ivec3 uv_sources;\n"
    "uniform vec3 ambient;\n"
    "uniform bool lit, is_bare;\n"
    "out vec2 uv[3];\n"
    "out vec3 light, point, n;\n"
    "out float w, shine;\n"
    "void main() {\n"
    "    n = mat3(to_view) * normal;\n"
    "    point = (to_view * vec4(position, 1)).xyz;\n"
    "    vec2 sources[4] = vec2[](uv0, uv1, sphere_map(point, n), uv2);\n"
    "    for (int i = 0; i < 3; i++) uv[i] = sources[uv_sources[i]];\n"
    "    light = lit ? 2.0 * color.rgb + mix(ambient, min(daylight(n), 1.0), color.a) : vec3(1);\n"
    "    light *= is_bare ? 0.55 : 1.0;\n" /* white walls would be too bright to show their shape */
    "    shine = 0.3 * color.a * highlight(point, n, 20.0);\n"
    "    w = blend;\n"
    "    gl_Position = to_clip * vec4(point, 1);\n"
    "}\n";

/* The formulas of roost_building_shader. One that a later release adds is drawn as its first texture. */
static const char fragment_source[] =
    "uniform sampler2D textures[3];\n"
    "uniform int shader;\n"
    "uniform float cutoff;\n"
    "uniform vec4 fog_color;\n"
    "uniform bool lit;\n"
    "in vec2 uv[3];\n"
    "in vec3 light, point, n;\n"
    "in float w, shine;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 a = texture(textures[0], uv[0]), b = texture(textures[1], uv[1]);\n"
    "    vec4 c = texture(textures[2], uv[2]), m = mix(b, a, w);\n"
    "    vec3 A = a.rgb, B = b.rgb, C = c.rgb, base = A, adds = vec3(0);\n"
    "    float alpha = a.a;\n"
    "    switch (shader) {\n"
    "    case 1: case 2: adds = vec3(shine * a.a); break;\n"
    "    case 3: adds = B * a.a; alpha = 1.0; break;\n"
    "    case 4: alpha = 1.0; break;\n"
    "    case 5: adds = A * B * a.a; alpha = 1.0; break;\n"
    "    case 6: base = mix(mix(A, B, b.a), A, w); break;\n"
    "    case 7: base = m.rgb; adds = m.rgb * C * m.a; break;\n"
    "    case 9: adds = B * b.a * w; break;\n"
    "    case 11: base = mix(mix(2.0 * A * B, C, c.a * w), A, a.a); break;\n"
    "    case 12: adds = A * B * a.a + C * c.a * w; break;\n"
    "    case 13: base = m.rgb; alpha = 1.0; break;\n"
    "    case 15: base = mix(B * (1.0 - b.a), A, w); adds = B * b.a * (1.0 - w); break;\n"
    "    case 17: base = mix(2.0 * A * B + C * c.a * w, A, a.a); alpha = 1.0; break;\n"
    "    case 18: base = 2.0 * C * mix(mix(A, B, b.a), A, w); break;\n"
    "    case 19: base = mix(A, 2.0 * A * B, w); break;\n"
    "    case 20: base = 2.0 * C * mix(mix(A, B, b.a), A, c.a); break;\n"
    "    }\n"
    "    if (alpha < cutoff) discard;\n"
    "    if (lit) adds += base * point_lights(point, n);\n"
    "    result = vec4(mix(base * light + adds, fog_color.rgb, fog(point) * fog_color.a), alpha);\n"
    "}\n";

bool buildings_init(building_painter *painter, const sampler_set *samplers)
{
    GLuint program = shader_build(vertex_source, fragment_source);
    if (!program)
        return false;
    *painter = (building_painter){
        .program = program,
        .samplers = samplers,
        .shader = glGetUniformLocation(program, "shader"),
        .uv_sources = glGetUniformLocation(program, "uv_sources"),
        .ambient = glGetUniformLocation(program, "ambient"),
        .lit = glGetUniformLocation(program, "lit"),
        .is_bare = glGetUniformLocation(program, "is_bare"),
        .cutoff = glGetUniformLocation(program, "cutoff"),
        .fog_color = glGetUniformLocation(program, "fog_color"),
    };
    glUseProgram(program);
    glUniform1iv(glGetUniformLocation(program, "textures"), ROOST_BUILDING_LAYERS, (GLint[]){0, 1, 2});
    return true;
}

static bool blends(const roost_building_material *material)
{
    return material->blend > ROOST_BLEND_ALPHA_KEY;
}

static void apply_material(const building_painter *painter, const roost_building_asset *asset,
                           const roost_building_material *material)
{
    roost_building_shader shader = material->shader;
    for (GLuint i = 0; i < ROOST_BUILDING_LAYERS; i++) {
        bool is_named = material->textures[i] != ROOST_NONE;
        roost_object texture = is_named ? asset->textures[material->textures[i]] : 0;
        if (is_named && !texture) /* white in its place would add a glare */
            shader = ROOST_SHADER_OPAQUE;
        samplers_bind(painter->samplers, i, texture, !(material->flags & ROOST_DRAW_CLAMP_U),
                      !(material->flags & ROOST_DRAW_CLAMP_V));
    }
    const uint8_t *sources = material->uv_sources;
    glUniform3i(painter->uv_sources, sources[0], sources[1], sources[2]);
    glUniform1i(painter->shader, (GLint)shader);
    glUniform1i(painter->lit, !(material->flags & ROOST_DRAW_UNLIT));
    glUniform1i(painter->is_bare,
                material->textures[0] != ROOST_NONE && !asset->textures[material->textures[0]]);
    glUniform1f(painter->cutoff, material->alpha_cutoff);
    state_apply(material->blend, blends(material), material->flags, painter->fog_color);
}

static void draw_group(const building_painter *painter, const roost_building_asset *asset,
                       const roost_building_group *group, bool blended)
{
    const gpu_mesh *mesh = mesh_bind(asset->meshes[group->index]);
    glUniform3f(painter->ambient, (float)group->ambient[0] / 255, (float)group->ambient[1] / 255,
                (float)group->ambient[2] / 255);
    for (uint32_t i = 0; i < group->draw_count; i++) {
        const roost_building_draw *draw = &group->draws[i];
        const roost_building_material *material = &asset->building->materials[draw->material];
        if (blends(material) != blended)
            continue;
        apply_material(painter, asset, material);
        mesh_draw(mesh, draw->first_index, draw->index_count);
    }
}

void buildings_draw(const building_painter *painter, const visible_set *set, view *from, bool blended)
{
    size_t count = arrlenu(set->buildings);
    shader_use(painter->program, from);
    for (size_t b = 0; b < count; b++) {
        const visible_building *seen = &set->buildings[blended ? count - 1 - b : b];
        const roost_building *building = seen->asset->building;
        shader_place(painter->program, from, seen->transform);
        for (uint32_t i = 0; i < building->group_count; i++)
            if (seen->asset->meshes[i] && set->shows_group[seen->first_flag + i])
                draw_group(painter, seen->asset, building->groups[i], blended);
    }
    state_reset();
}
