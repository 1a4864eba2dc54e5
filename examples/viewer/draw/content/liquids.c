#include "liquids.h"

#include "draw/shader.h"

#include <stb_ds.h>

#define LOOP_MS 1500.0 /* of a liquid's frames */

static const char vertex_source[] = "AT_POSITION in vec3 position;\n"
                                    "AT_UV0 in vec2 uv0;\n"
                                    "AT_DEPTH in float depth;\n"
                                    "out vec3 point;\n"
                                    "out vec2 uv;\n"
                                    "out float yards;\n"
                                    "void main() {\n"
                                    "    point = (to_view * vec4(position, 1)).xyz;\n"
                                    "    uv = uv0;\n"
                                    "    yards = depth;\n"
                                    "    gl_Position = to_clip * vec4(point, 1);\n"
                                    "}\n";

static const char fragment_source[] =
    "uniform sampler2D frame;\n"
    "uniform vec4 shallow, deep, fog_color;\n"
    "uniform bool opaque, has_frame;\n"
    "in vec3 point;\n"
    "in vec2 uv;\n"
    "in float yards;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 c = mix(shallow, deep, 1.0 - exp(-max(yards, 0.0) / 5.0)), t = texture(frame, uv);\n"
    "    if (has_frame) c.rgb = opaque ? t.rgb : c.rgb + t.rgb;\n"
    /* Water mirrors the sky at a glancing angle. */
    "    if (!opaque) c = mix(c, vec4(sky, 1), 0.5 * pow(max(1.0 - abs(dot(unit(point), up)), 0.0), 5.0));\n"
    "    result = vec4(mix(c.rgb, fog_color.rgb, fog(point)), c.a);\n"
    "}\n";

/* By roost_liquid_kind. The game has these colours in its tables of light. */
static const struct liquid_look {
    float shallow[4], deep[4];
    bool is_opaque;
} looks[] = {
    [ROOST_LIQUID_WATER] = {{0.20F, 0.45F, 0.48F, 0.35F}, {0.07F, 0.25F, 0.42F, 0.92F}, false},
    [ROOST_LIQUID_OCEAN] = {{0.16F, 0.42F, 0.50F, 0.35F}, {0.04F, 0.17F, 0.35F, 0.98F}, false},
    [ROOST_LIQUID_MAGMA] = {{0.95F, 0.35F, 0.05F, 1}, {0.95F, 0.35F, 0.05F, 1}, true},
    [ROOST_LIQUID_SLIME] = {{0.35F, 0.65F, 0.10F, 1}, {0.35F, 0.65F, 0.10F, 1}, true},
};

bool liquids_init(liquid_painter *painter, const sampler_set *samplers)
{
    GLuint program = shader_build(vertex_source, fragment_source);
    if (!program)
        return false;
    *painter = (liquid_painter){
        .program = program,
        .samplers = samplers,
        .shallow = glGetUniformLocation(program, "shallow"),
        .deep = glGetUniformLocation(program, "deep"),
        .opaque = glGetUniformLocation(program, "opaque"),
        .has_frame = glGetUniformLocation(program, "has_frame"),
        .fog_color = glGetUniformLocation(program, "fog_color"),
    };
    return true;
}

/* Where the data lacks a frame, the last one before it stays. 0 if it has none. */
static roost_object current_frame(const roost_liquid_asset *asset, const roost_liquid_draw *draw,
                                  double clock_ms)
{
    uint32_t count = draw->frame_count, now = (uint32_t)(fmod(clock_ms / LOOP_MS, 1) * count);
    roost_object frame = 0;
    for (uint32_t back = 0; back < count && !frame; back++)
        frame = asset->textures[draw->first_frame + (now + count - back) % count];
    return frame;
}

static void draw_liquid(const liquid_painter *painter, const roost_liquid_asset *asset, double clock_ms)
{
    const gpu_mesh *mesh = mesh_bind(asset->mesh);
    for (uint32_t i = 0; i < asset->liquid->draw_count; i++) {
        const roost_liquid_draw *draw = &asset->liquid->draws[i];
        const struct liquid_look *look = &looks[draw->kind];
        roost_object frame = current_frame(asset, draw, clock_ms);
        samplers_bind(painter->samplers, 0, frame, true, true);
        glUniform1i(painter->has_frame, frame != 0);
        glUniform1i(painter->opaque, look->is_opaque);
        glUniform4fv(painter->shallow, 1, look->shallow);
        glUniform4fv(painter->deep, 1, look->deep);
        state_apply(ROOST_BLEND_ALPHA, !look->is_opaque, ROOST_DRAW_TWO_SIDED, painter->fog_color);
        mesh_draw(mesh, draw->first_index, draw->index_count);
    }
}

void liquids_draw(const liquid_painter *painter, const scene *nodes, const visible_set *set, view *from)
{
    shader_use(painter->program, from);
    for (const water_node *node = nodes->waters.first; node; node = node->link.next)
        if (set->sees_outside && view_has_box(from, &node->asset->liquid->bounds))
            draw_liquid(painter, node->asset, from->clock_ms);
    for (size_t b = arrlenu(set->buildings); b-- > 0;) { /* far to near */
        const visible_building *seen = &set->buildings[b];
        for (uint32_t i = 0; i < seen->asset->building->group_count; i++) {
            if (!seen->asset->liquids[i] || !set->shows_group[seen->first_flag + i])
                continue;
            shader_place(painter->program, from, seen->transform);
            draw_liquid(painter, seen->asset->liquids[i], from->clock_ms);
        }
    }
    state_reset();
}
