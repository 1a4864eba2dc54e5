#include "models.h"

#include "draw/shader.h"

#include <stb_ds.h>

#define HIDDEN_ALPHA 0.0001F
#define BOX_LINE_ENDS 24

/* The twelve edges of a box, four along each axis, with no vertex buffer. */
static const char box_vertex_source[] =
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

static const char box_fragment_source[] =
    "in float haze;\n"
    "out vec4 result;\n"
    "void main() { result = vec4(mix(vec3(1, 0, 1), sky, haze), 1); }\n";

bool models_init(model_painter *painter, const sampler_set *samplers)
{
    GLuint boxes = painter->box_program = shader_build(box_vertex_source, box_fragment_source);
    if (!boxes)
        return false;
    glUseProgram(boxes);
    glUniform3fv(glGetUniformLocation(boxes, "low"), 1, placeholder_box.min);
    glUniform3fv(glGetUniformLocation(boxes, "high"), 1, placeholder_box.max);
    glGenVertexArrays(1, &painter->box_array);
    return material_init(&painter->material, samplers);
}

static void pose_animated(model_painter *painter, const scene_node *node, view *from)
{
    mat4 matrix;
    placement_to_view(from, &node->transforms[0], matrix);
    roost_transform model_to_view = matrix_to_transform(matrix);
    roost_model_pose(node->asset->model, &(roost_pose_desc){.size = sizeof(roost_pose_desc),
                                                            .playback = &node->playback,
                                                            .model_to_view = &model_to_view,
                                                            .bones = painter->bones,
                                                            .draws = painter->draws});
    material_set_bones(&painter->material, painter->bones, node->asset->model->bone_count);
}

/* A batch has no bones, but its water still flows: all its instances share one stand. */
static void pose_static(model_painter *painter, const roost_model *model, double clock_ms)
{
    roost_playback shared = {.sequence = roost_model_find_sequence(model, ROOST_ANIMATION_STAND),
                             .clock_ms = clock_ms};
    if (shared.sequence != ROOST_NONE && model->sequences[shared.sequence].length_ms)
        shared.time_ms = (float)fmod(clock_ms, model->sequences[shared.sequence].length_ms);
    roost_model_pose(
        model,
        &(roost_pose_desc){.size = sizeof(roost_pose_desc), .playback = &shared, .draws = painter->draws});
    material_set_bones(&painter->material, NULL, 0);
}

/* A player model holds every hairstyle and every cut of clothing at once: show the plainest. */
static bool is_spare_geoset(const roost_model *model, const roost_draw *draw)
{
    uint32_t geoset = model->submeshes[draw->submesh].geoset;
    if (geoset == 0 || geoset % 100 == 1)
        return false;
    for (uint32_t i = 0; i < model->texture_count; i++)
        if (model->textures[i].type == ROOST_TEXTURE_BODY)
            return true;
    return false;
}

/* A sheen or glow that has lost its texture would only hide the solid parts under it. */
static bool is_bare_effect(const roost_asset *asset, const roost_draw *draw)
{
    return draw->blend > ROOST_BLEND_ALPHA && draw->layer_count &&
           !asset->textures[draw->layers[0].texture] && asset->model->draws[0].blend <= ROOST_BLEND_ALPHA_KEY;
}

/* Makes the run's solid draws or its blended ones. Returns whether it has any of the other kind. */
static bool draw_run(model_painter *painter, const visible_set *set, const visible_run *run, view *from,
                     bool blended)
{
    const roost_asset *asset = run->node->asset;
    if (run->node->is_animated)
        pose_animated(painter, run->node, from);
    else
        pose_static(painter, asset->model, from->clock_ms);
    const gpu_mesh *mesh = mesh_bind(asset->mesh);
    visible_bind(set, run);
    bool has_others = false;
    for (uint32_t i = 0; i < asset->model->draw_count; i++) {
        const roost_draw *draw = &asset->model->draws[i];
        const roost_draw_pose *pose = &painter->draws[i];
        if (pose->color[3] < HIDDEN_ALPHA || is_spare_geoset(asset->model, draw) ||
            is_bare_effect(asset, draw))
            continue;
        if (material_blends(draw, pose) != blended) {
            has_others = true;
            continue;
        }
        material_apply(&painter->material, asset, draw, pose);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)draw->index_count, mesh->index_type,
                                mesh_offset(mesh, draw->first_index), (GLsizei)run->count);
    }
    return has_others;
}

static void draw_boxes(const model_painter *painter, const visible_set *set, view *from)
{
    shader_use(painter->box_program, from);
    glBindVertexArray(painter->box_array);
    for (size_t i = 0; i < arrlenu(set->runs); i++) {
        if (set->runs[i].node->asset)
            continue;
        visible_bind(set, &set->runs[i]);
        glDrawArraysInstanced(GL_LINES, 0, BOX_LINE_ENDS, (GLsizei)set->runs[i].count);
    }
}

void models_draw_solid(model_painter *painter, visible_set *set, view *from)
{
    draw_boxes(painter, set, from);
    shader_use(painter->material.program, from);
    for (size_t i = 0; i < arrlenu(set->runs); i++)
        if (set->runs[i].node->asset)
            set->runs[i].has_blended = draw_run(painter, set, &set->runs[i], from, false);
    state_reset();
}

void models_draw_blended(model_painter *painter, const visible_set *set, view *from)
{
    shader_use(painter->material.program, from);
    for (size_t i = arrlenu(set->runs); i-- > 0;) /* far to near */
        if (set->runs[i].has_blended)
            draw_run(painter, set, &set->runs[i], from, true);
    state_reset();
}
