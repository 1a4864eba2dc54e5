#include "poses.h"

#include <stb_ds.h>
#include <stdlib.h>

/* A static batch has no bones, but its water still flows: all its instances share one stand. */
static roost_playback shared_stand(const roost_model *model, double clock_ms)
{
    roost_playback stand = {.sequence = roost_model_find_sequence(model, ROOST_ANIMATION_STAND),
                            .clock_ms = clock_ms};
    if (stand.sequence != ROOST_NONE && model->sequences[stand.sequence].length_ms)
        stand.time_ms = (float)fmod(clock_ms, model->sequences[stand.sequence].length_ms);
    return stand;
}

static void catch_up(scene_node *node, double clock_ms)
{
    float elapsed_ms = (float)(clock_ms - node->playback_clock_ms);
    node->playback_clock_ms = clock_ms;
    roost_playback_advance(&node->playback, node->asset->model, elapsed_ms);
    if (node->actor)
        roost_animation_layer_advance(&node->actor->upper_body, node->asset->model, elapsed_ms);
}

void poses_pose(scene_node *node, const roost_transform *placement, view *from, roost_pose_desc desc)
{
    mat4 matrix;
    placement_to_view(from, placement, matrix);
    roost_transform model_to_view = matrix_to_transform(matrix);
    if (node->is_animated)
        catch_up(node, from->clock_ms);
    else
        node->playback = shared_stand(node->asset->model, from->clock_ms);
    desc.size = sizeof desc;
    desc.playback = &node->playback;
    desc.model_to_view = &model_to_view;
    if (node->actor) {
        desc.layers = &node->actor->upper_body;
        desc.layer_count = 1;
        desc.turns = node->actor->look;
        desc.turn_count = sizeof node->actor->look / sizeof *node->actor->look;
    }
    roost_model_pose(node->asset->model, &desc);
}

/* A sheen or glow that has lost its texture would only hide the solid parts under it. */
static bool is_bare_sheen(const roost_asset *asset, const roost_draw *draw)
{
    return draw->blend > ROOST_BLEND_ALPHA && draw->layer_count &&
           !asset->textures[draw->layers[0].texture] && asset->model->draws[0].blend <= ROOST_BLEND_ALPHA_KEY;
}

static void hide_draws(const scene_node *node, roost_draw_pose *poses)
{
    const roost_model *model = node->asset->model;
    roost_geosets geosets;
    if (node->actor)
        geosets = node->actor->geosets;
    else
        roost_model_default_geosets(model, &geosets);
    for (uint32_t i = 0; i < model->draw_count; i++) {
        const roost_draw *draw = &model->draws[i];
        if (!draw->index_count || !roost_geosets_show(&geosets, model->submeshes[draw->submesh].geoset) ||
            is_bare_sheen(node->asset, draw))
            poses[i].color[3] = 0;
    }
}

/* On first sight, so that the many that are never seen take no memory. Without memory it stays NULL. */
static void start_effects(scene_node *node, double clock_ms)
{
    const roost_identity *identity = &node->identities[0];
    roost_effects_desc desc = {
        .size = sizeof desc, .seed = identity->id << 16 ^ identity->doodad_index, .starts_warm = true};
    size_t size = roost_effects_size(node->asset->model, &desc);
    void *memory = malloc(size);
    node->effects = roost_effects_start(memory, size, node->asset->model, &desc);
    node->effects_clock_ms = clock_ms;
    if (!node->effects)
        free(memory);
}

static int by_drawing_order(const void *left, const void *right)
{
    const roost_effect_draw *a = left, *b = right;
    if (a->material.priority != b->material.priority)
        return a->material.priority < b->material.priority ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return (a->first_vertex > b->first_vertex) - (a->first_vertex < b->first_vertex);
}

static void write_effects(pose_set *poses, run_pose *pose, roost_effects *effects,
                          const roost_transform *world_to_view)
{
    const roost_effects_status *status = roost_effects_get_status(effects);
    roost_effects_output output = {.size = sizeof output,
                                   .world_to_view = world_to_view,
                                   .vertex_count = (uint32_t)arrlenu(poses->vertices),
                                   .draw_count = (uint32_t)pose->first_effect};
    output.vertex_capacity = output.vertex_count + status->vertex_count;
    output.draw_capacity = output.draw_count + status->draw_count;
    arrsetcap(poses->vertices, output.vertex_capacity);
    arrsetcap(poses->extras, output.vertex_capacity);
    arrsetcap(poses->effects, output.draw_capacity);
    output.vertices = poses->vertices;
    output.extras = poses->extras;
    output.draws = poses->effects;
    if (!status->draw_count || roost_effects_write(effects, &output) != ROOST_OK)
        return;
    arrsetlen(poses->vertices, output.vertex_count);
    arrsetlen(poses->extras, output.vertex_count);
    arrsetlen(poses->effects, output.draw_count);
    pose->effect_count = output.draw_count - (uint32_t)pose->first_effect;
    poses->particle_count += status->particle_count;
    qsort(&poses->effects[pose->first_effect], pose->effect_count, sizeof *poses->effects, by_drawing_order);
}

static void run_effects(pose_set *poses, run_pose *pose, scene_node *node, view *from)
{
    if (!node->effects)
        start_effects(node, from->clock_ms);
    if (!node->effects)
        return;
    roost_transform world_to_view = matrix_to_transform(from->world_to_view);
    roost_effects_step step = {.size = sizeof step,
                               .model_to_world = &node->transforms[0],
                               .world_to_view = &world_to_view,
                               .playback = &node->playback,
                               .bones = pose->bone_count ? &poses->bones[pose->first_bone] : NULL,
                               .elapsed_ms = (float)(from->clock_ms - node->effects_clock_ms)};
    node->effects_clock_ms = from->clock_ms;
    if (roost_effects_advance(node->effects, &step) == ROOST_OK)
        write_effects(poses, pose, node->effects, &world_to_view);
}

static void pose_node(pose_set *poses, run_pose *pose, scene_node *node, view *from)
{
    const roost_model *model = node->asset->model;
    pose->bone_count = node->is_animated ? model->bone_count : 0;
    roost_pose_desc outputs = {.bones = pose->bone_count ? arraddnptr(poses->bones, pose->bone_count) : NULL,
                               .draws =
                                   model->draw_count ? arraddnptr(poses->draws, model->draw_count) : NULL};
    poses_pose(node, &node->transforms[0], from, outputs);
    if (outputs.draws)
        hide_draws(node, outputs.draws);
    if (node->is_animated && roost_model_emitters(model))
        run_effects(poses, pose, node, from);
}

void poses_gather(pose_set *poses, const visible_set *set, view *from)
{
    const size_t none = 0;
    arrsetlen(poses->runs, none);
    arrsetlen(poses->bones, none);
    arrsetlen(poses->draws, none);
    arrsetlen(poses->effects, none);
    arrsetlen(poses->vertices, none);
    arrsetlen(poses->extras, none);
    poses->particle_count = 0;
    for (size_t i = 0; i < arrlenu(set->runs); i++) {
        run_pose pose = {.first_bone = arrlenu(poses->bones),
                         .first_draw = arrlenu(poses->draws),
                         .first_effect = arrlenu(poses->effects)};
        if (set->runs[i].node->asset)
            pose_node(poses, &pose, set->runs[i].node, from);
        arrput(poses->runs, pose);
    }
}

void poses_free(pose_set *poses)
{
    arrfree(poses->runs);
    arrfree(poses->bones);
    arrfree(poses->draws);
    arrfree(poses->effects);
    arrfree(poses->vertices);
    arrfree(poses->extras);
}
