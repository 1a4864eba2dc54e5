#include "material.h"

#include "draw/shader.h"

static const char vertex_source[] =
    "AT_POSITION in vec3 position;\n"
    "AT_NORMAL in vec3 normal;\n"
    "AT_UV0 in vec2 uv0;\n"
    "AT_UV1 in vec2 uv1;\n"
    "AT_WEIGHTS in vec4 weights;\n"
    "AT_BONES in vec4 bones;\n"
    "AT_LIGHT in vec4 indoors;\n"
    /* Roost's rows are GLSL's columns, so vectors multiply from the left. */
    "AT_TRANSFORM in mat3x4 transform;\n"
    "layout(std140) uniform palette { mat3x4 bone[256]; };\n"
    "uniform bool skinned, lit;\n"
    "uniform int layer_count;\n"
    "uniform ivec2 layers[4];\n" /* combiner, UV source */
    "uniform mat2x3 uv_transforms[4];\n"
    "out vec2 uv[4];\n"
    "out vec4 light_and_fog;\n"
    "void main() {\n"
    "    vec4 p = vec4(position, 1), n = vec4(normal, 0);\n"
    "    if (skinned && weights != vec4(0)) {\n"
    "        mat3x4 skin = mat3x4(0);\n"
    "        for (int i = 0; i < 4; i++) skin += weights[i] * bone[int(bones[i])];\n"
    "        p.xyz = p * skin;\n"
    "        n.xyz = n * skin;\n"
    "    }\n"
    "    p = to_view * vec4(p * transform, 1);\n"
    "    n = to_view * vec4(n * transform, 0);\n"
    "    vec2 sphere = sphere_map(p.xyz, n.xyz);\n"
    "    for (int i = 0; i < 4; i++) {\n"
    "        vec3 stored = vec3(layers[i].y == 0 ? uv0 : uv1, 1);\n"
    "        uv[i] = layers[i].y == 2 ? sphere : stored * uv_transforms[i];\n"
    "    }\n"
    "    vec3 light = mix(daylight(n.xyz), indoors.rgb * (1.0 + 0.6 * sunward(n.xyz)), indoors.a);\n"
    "    light_and_fog = vec4(lit ? light + point_lights(p.xyz, n.xyz) : vec3(1), fog(p.xyz));\n"
    "    gl_Position = to_clip * p;\n"
    "}\n";

static const char fragment_source[] =
    "uniform sampler2D textures[4];\n"
    "uniform int layer_count;\n"
    "uniform ivec2 layers[4];\n"
    "uniform vec4 color, fog_color;\n"
    "uniform float cutoff;\n"
    "uniform bool keyed;\n"
    "in vec2 uv[4];\n"
    "in vec4 light_and_fog;\n"
    "out vec4 result;\n"
    "vec4 combine(vec4 c, vec4 t, int how, float mask) {\n" /* roost_combiner */
    "    if (how == 1) return c * t;\n"
    "    if (how == 2) return vec4(mix(t.rgb, c.rgb, c.a), c.a);\n"
    "    if (how == 3) return c + t;\n"
    "    if (how == 4) return c * t * 2.0;\n"
    "    if (how == 5) return vec4(mix(c.rgb, t.rgb, c.a), c.a);\n"
    "    if (how == 6) return vec4(c.rgb * t.rgb * 2.0, c.a);\n"
    "    if (how == 7) return vec4(c.rgb + t.rgb, c.a);\n"
    "    if (how == 8) return vec4(c.rgb + t.rgb * t.a, c.a);\n"
    "    if (how == 9) return vec4(c.rgb + t.rgb * t.a * (1.0 - mask), c.a);\n"
    "    if (how == 10) return vec4(c.rgb * mix(2.0 * t.rgb, vec3(1), mask), c.a);\n"
    "    return vec4(c.rgb * t.rgb, c.a);\n"
    "}\n"
    "void main() {\n"
    "    vec4 c = color * vec4(light_and_fog.rgb, 1), first = texture(textures[0], uv[0]);\n"
    "    if (layer_count > 0) c = combine(c, first, layers[0].x, first.a);\n"
    "    if (layer_count > 1) c = combine(c, texture(textures[1], uv[1]), layers[1].x, first.a);\n"
    "    if (layer_count > 2) c = combine(c, texture(textures[2], uv[2]), layers[2].x, first.a);\n"
    "    if (layer_count > 3) c = combine(c, texture(textures[3], uv[3]), layers[3].x, first.a);\n"
    /* Smaller mips blur a cut-out's alpha, and would leave distant trees bare: ease the cutoff for them. */
    "    vec2 texels = fwidth(uv[0]) * vec2(textureSize(textures[0], 0));\n"
    "    float blur = keyed ? clamp(log2(max(texels.x, texels.y) + 1e-6) / 3.0, 0.0, 1.0) : 0.0;\n"
    "    if (c.a < mix(cutoff, min(cutoff, 0.4), blur)) discard;\n"
    "    result = vec4(mix(c.rgb, fog_color.rgb, light_and_fog.a * fog_color.a), c.a);\n"
    "}\n";

bool material_init(material_program *program, const sampler_set *samplers)
{
    GLuint name = shader_build(vertex_source, fragment_source);
    if (!name)
        return false;
    *program = (material_program){
        .program = name,
        .samplers = samplers,
        .skinned = glGetUniformLocation(name, "skinned"),
        .color = glGetUniformLocation(name, "color"),
        .cutoff = glGetUniformLocation(name, "cutoff"),
        .keyed = glGetUniformLocation(name, "keyed"),
        .lit = glGetUniformLocation(name, "lit"),
        .fog_color = glGetUniformLocation(name, "fog_color"),
        .layer_count = glGetUniformLocation(name, "layer_count"),
        .layers = glGetUniformLocation(name, "layers"),
        .uv_transforms = glGetUniformLocation(name, "uv_transforms"),
    };
    glUseProgram(name);
    glUniform1iv(glGetUniformLocation(name, "textures"), ROOST_DRAW_LAYERS, (GLint[]){0, 1, 2, 3});
    glGenBuffers(1, &program->palette);
    glUniformBlockBinding(name, glGetUniformBlockIndex(name, "palette"), BLOCK_BONES);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BONES, program->palette);
    glBufferData(GL_UNIFORM_BUFFER, PALETTE_BONES * sizeof(roost_transform), NULL, GL_STREAM_DRAW);
    return true;
}

void material_set_bones(const material_program *program, const roost_transform *bones, uint32_t count)
{
    glUniform1i(program->skinned, count > 0);
    if (!count)
        return;
    glBindBuffer(GL_UNIFORM_BUFFER, program->palette);
    /* Fresh storage, so that the driver need not wait for the draws that read the last pose. */
    glBufferData(GL_UNIFORM_BUFFER, PALETTE_BONES * sizeof *bones, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_UNIFORM_BUFFER, 0,
                    (GLsizeiptr)((count < PALETTE_BONES ? count : PALETTE_BONES) * sizeof *bones), bones);
}

bool material_blends(const roost_draw *draw, const roost_draw_pose *pose)
{
    return draw->blend > ROOST_BLEND_ALPHA_KEY || pose->color[3] < 1;
}

static void bind_layers(const material_program *program, const roost_asset *asset, const roost_draw *draw)
{
    GLint layers[ROOST_DRAW_LAYERS][2] = {{0}};
    roost_layer listed[ROOST_DRAW_LAYERS];
    uint32_t count = roost_draw_layers(draw, listed);
    for (GLuint i = 0; i < count; i++) {
        const roost_layer *layer = &listed[i];
        const roost_texture_slot *slot = &asset->model->textures[layer->texture];
        roost_object texture = asset->textures[layer->texture];
        samplers_bind(program->samplers, i, texture, slot->repeat_u, slot->repeat_v);
        layers[i][0] = texture ? layer->combiner : ROOST_COMBINE_MOD; /* so that white changes nothing */
        layers[i][1] = layer->uv_source;
    }
    glUniform1i(program->layer_count, (GLint)count);
    glUniform2iv(program->layers, ROOST_DRAW_LAYERS, layers[0]);
}

void material_apply(const material_program *program, const roost_asset *asset, const roost_draw *draw,
                    const roost_draw_pose *pose)
{
    bind_layers(program, asset, draw);
    glUniformMatrix2x3fv(program->uv_transforms, ROOST_DRAW_LAYERS, GL_FALSE, pose->uv[0]);
    float grey = draw->blend == ROOST_BLEND_MODULATE ? 1.0F : 0.5F; /* leaves the picture as it is */
    if (draw->blend == ROOST_BLEND_MODULATE || draw->blend == ROOST_BLEND_MODULATE_2X)
        glUniform4f(program->color, grey, grey, grey, pose->color[3]);
    else
        glUniform4fv(program->color, 1, pose->color);
    glUniform1f(program->cutoff,
                draw->alpha_cutoff * (draw->blend == ROOST_BLEND_ALPHA_KEY ? pose->color[3] : 1));
    glUniform1i(program->keyed, draw->blend == ROOST_BLEND_ALPHA_KEY);
    glUniform1i(program->lit, !(draw->flags & ROOST_DRAW_UNLIT));
    state_apply(draw->blend, material_blends(draw, pose), draw->flags, program->fog_color);
}
