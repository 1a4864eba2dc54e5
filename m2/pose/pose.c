/* The pose function: chooses the moments, and poses everything but the bones. */
#include "bones.h"

#include <roost/pose.h>

/* The size of the first release's roost_pose_desc. */
#define SMALLEST_DESC (offsetof(roost_pose_desc, cameras) + sizeof(roost_camera_pose *))
#define LAYERED_DESC (offsetof(roost_pose_desc, turn_count) + sizeof(uint32_t))

/* uv' = centre + rotation * scale * (uv + translation - centre) */
static void pose_uv(const rst_blend *blend, uint16_t transform, float uv[6])
{
    static const float identity[6] = {1, 0, 0, 0, 1, 0};
    if (transform == RST_NO_INDEX) {
        memcpy(uv, identity, sizeof identity);
        return;
    }
    const rst_f4 center = {0.5F, 0.5F, 0, 0};
    const rst_track *tracks = blend->model->transform_tracks + (size_t)transform * RST_TRANSFORM_TRACKS;
    rst_f4 shift = rst_sub4(rst_sample(blend, &tracks[0], RST_ZEROS), center);
    rst_f4 scale = rst_sample(blend, &tracks[2], RST_ONES);
    rst_f4 axes[3];
    rst_rotation_columns(rst_direction(rst_sample(blend, &tracks[1], RST_NO_ROTATION), RST_NO_ROTATION),
                         axes);
    for (size_t i = 0; i < 3; i++)
        axes[i] = rst_scale4(axes[i], rst_lane(scale, i));
    rst_f4 offset = rst_add4(center, rst_along_axes(axes[0], axes[1], axes[2], shift));
    const float matrix[6] = {rst_lane(axes[0], 0), rst_lane(axes[1], 0), rst_lane(offset, 0),
                             rst_lane(axes[0], 1), rst_lane(axes[1], 1), rst_lane(offset, 1)};
    memcpy(uv, matrix, sizeof matrix);
}

static void pose_draw(const rst_blend *blend, uint32_t index, roost_draw_pose *pose)
{
    const rst_draw_links *links = &blend->model->draw_links[index];
    rst_store4(pose->color, rst_draw_color(blend, links));
    for (size_t i = 0; i < ROOST_DRAW_LAYERS; i++)
        pose_uv(blend, links->transforms[i], pose->uv[i]);
}

static roost_transform bone_or_identity(const roost_transform *bones, uint32_t bone)
{
    return bone == ROOST_NONE || !bones ? RST_IDENTITY : bones[bone];
}

static roost_attachment_pose pose_attachment(const rst_blend *blend, uint32_t index,
                                             const roost_transform *bones)
{
    const roost_attachment *attachment = &blend->model->shown.attachments[index];
    roost_attachment_pose pose = {
        .transform = bone_or_identity(bones, attachment->bone),
        .is_visible = rst_sample_float(blend, &blend->model->attachment_tracks[index], 1) >= 0.5F,
    };
    rst_set_transform_column(&pose.transform, 3,
                             rst_transform_point(&pose.transform, rst_load3(attachment->position)));
    return pose;
}

static roost_light_pose pose_light(const rst_blend *blend, uint32_t index, const roost_transform *bones)
{
    const roost_light *light = &blend->model->shown.lights[index];
    const rst_track *tracks = blend->model->light_tracks + (size_t)index * RST_LIGHT_TRACKS;
    roost_light_pose pose = {
        .attenuation_start = rst_sample_float(blend, &tracks[4], 0),
        .attenuation_end = rst_sample_float(blend, &tracks[5], 0),
        .is_on = rst_sample_float(blend, &tracks[6], 1) >= 0.5F,
    };
    rst_store3(pose.ambient,
               rst_mul4(rst_sample(blend, &tracks[0], RST_ONES), rst_sample(blend, &tracks[1], RST_ONES)));
    rst_store3(pose.diffuse,
               rst_mul4(rst_sample(blend, &tracks[2], RST_ONES), rst_sample(blend, &tracks[3], RST_ONES)));

    roost_transform bone = bone_or_identity(bones, light->bone);
    size_t up = blend->model->is_y_up ? 1 : 2;
    rst_store3(pose.position, rst_transform_point(&bone, rst_load3(light->position)));
    rst_store3(pose.direction, rst_negate4(rst_direction(rst_transform_column(&bone, up),
                                                         rst_transform_column(&RST_IDENTITY, up))));
    return pose;
}

static void pose_camera_point(const rst_blend *blend, const rst_track *track, const float base[3],
                              float point[3])
{
    rst_f4 value = rst_add4(rst_load3(base), rst_sample(blend, track, RST_ZEROS));
    rst_store3(point, blend->model->is_y_up ? rst_to_y_up(value) : value);
}

static roost_camera_pose pose_camera(const rst_blend *blend, uint32_t index)
{
    const rst_camera_base *base = &blend->model->camera_bases[index];
    const rst_track *tracks = blend->model->camera_tracks + (size_t)index * RST_CAMERA_TRACKS;
    roost_camera_pose pose = {
        .roll = rst_sample_float(blend, &tracks[2], 0),
        .field_of_view = rst_sample_float(blend, &tracks[3], base->field_of_view),
    };
    pose_camera_point(blend, &tracks[0], base->position, pose.position);
    pose_camera_point(blend, &tracks[1], base->target, pose.target);
    return pose;
}

/* One of the sequences that a playback mixes. */
typedef struct source {
    uint32_t sequence;
    float time_ms;
    float older_weight; /* the share of all older ones, in their mix with this one */
} source;

/* Newest first. Returns how many have a share. */
static size_t list_sources(const roost_playback *playback, const roost_model *model,
                           source sources[1 + RST_MAX_FADES])
{
    sources[0] = (source){
        playback->sequence,
        rst_key_time(model, playback->sequence, playback->time_ms, rst_manner(playback, RST_OF_SEQUENCE)),
        fminf(playback->fade_weight, 1.0F)};
    if (!(playback->fade_weight > 0))
        return 1;
    sources[1] = (source){playback->fade_sequence,
                          rst_key_time(model, playback->fade_sequence, playback->fade_time_ms,
                                       rst_manner(playback, RST_OF_FADE_SEQUENCE)),
                          0};
    rst_fade_history history = rst_fade_history_of(playback);
    size_t count = 2;
    for (const rst_held_pose *held = history.held;
         held < history.held + RST_HELD_POSES && held->weight && held->sequence < model->sequence_count;
         held++) {
        double time_ms = (double)held->phase * model->sequences[held->sequence].length_ms / RST_WHOLE;
        sources[count - 1].older_weight = (float)held->weight / RST_WHOLE;
        sources[count++] = (source){held->sequence, (float)time_ms, 0};
    }
    return count;
}

/* Returns whether a sequence plays. Those that are fading out stand in for one that cannot play yet. */
static bool enter_playback(const roost_playback *playback, bool is_ready, rst_blend *blend)
{
    const rst_model *model = blend->model;
    source sources[1 + RST_MAX_FADES];
    size_t count = list_sources(playback, &model->shown, sources);
    blend->moments[0] = rst_clock_moment(model, playback->clock_ms);
    const source *newer = NULL;
    for (size_t i = is_ready ? 0 : 1; i < count; i++) {
        if (i > 0 && roost_model_sequence_state(&model->shown, sources[i].sequence) != ROOST_OK)
            continue;
        if (newer) {
            blend->fade_weights[blend->fade_count++] = newer->older_weight;
            blend->moments[blend->fade_count] = blend->moments[0];
        }
        rst_enter_sequence(model, sources[i].sequence, sources[i].time_ms,
                           &blend->moments[blend->fade_count]);
        newer = &sources[i];
    }
    return newer != NULL;
}

/* Returns whether a sequence plays. */
static bool begin_blend(const rst_model *model, const roost_playback *playback, rst_blend *blend,
                        roost_code *code)
{
    blend->model = model;
    blend->fade_count = 0;
    blend->moments[0] = (rst_moment){0};
    *code = ROOST_OK;
    if (!playback)
        return false;
    roost_code state = roost_model_prefetch(&model->shown, playback->sequence);
    *code = model->shown.sequence_count ? state : ROOST_OK;
    return enter_playback(playback, state == ROOST_OK, blend);
}

static void come_to_rest(rst_blend *blend)
{
    blend->moments[0].global_keys = blend->model->keys;
    rst_enter_rest(blend->model, blend->moments);
}

roost_code rst_blend_playback(const rst_model *model, const roost_playback *playback, rst_blend *blend)
{
    roost_code code;
    if (!begin_blend(model, playback, blend, &code))
        come_to_rest(blend);
    return code;
}

/* False for a layer that has no share. */
static bool enter_layer(const rst_model *model, const roost_animation_layer *layer,
                        const roost_playback *beneath, rst_layer_blend *entered)
{
    if (!(layer->weight > 0 && layer->presence > 0))
        return false;
    entered->root = roost_model_find_key_bone(&model->shown, layer->key_bone);
    if (entered->root == ROOST_NONE && layer->key_bone != ROOST_NONE)
        return false;
    entered->share = fminf(layer->weight, 1) * fminf(layer->presence, 1);
    entered->blend.model = model;
    entered->blend.fade_count = 0;
    /* A model has one clock, or a layer would make it blink twice. */
    roost_playback playback = layer->playback;
    playback.clock_ms = beneath ? beneath->clock_ms : playback.clock_ms;
    return enter_playback(&playback, roost_model_prefetch(&model->shown, playback.sequence) == ROOST_OK,
                          &entered->blend);
}

static void pose_layered_bones(const rst_blend *blend, const roost_pose_desc *desc)
{
    rst_layering layering;
    layering.layer_count = 0;
    for (uint32_t i = 0; i < desc->layer_count; i++)
        layering.layer_count += enter_layer(blend->model, &desc->layers[i], desc->playback,
                                            &layering.layers[layering.layer_count]);
    layering.turns = desc->turns;
    layering.turn_count = desc->turn_count;
    bool is_plain = layering.layer_count == 0 && layering.turn_count == 0;
    if (!is_plain)
        rst_mark_bones(blend->model, &layering);
    rst_pose_bones(blend, is_plain ? NULL : &layering, desc->model_to_view, desc->bones);
}

static bool is_layered(const roost_pose_desc *desc)
{
    return desc->size >= LAYERED_DESC && (desc->layer_count || desc->turn_count);
}

static bool has_valid_layers(const roost_pose_desc *desc)
{
    return desc->layer_count <= (desc->layers ? ROOST_MAX_ANIMATION_LAYERS : 0) &&
           desc->turn_count <= (desc->turns ? ROOST_MAX_BONE_TURNS : 0);
}

static void pose_the_rest(const rst_blend *blend, const roost_pose_desc *desc)
{
    const roost_model *model = &blend->model->shown;
    for (uint32_t i = 0; desc->draws && i < model->draw_count; i++)
        pose_draw(blend, i, &desc->draws[i]);
    for (uint32_t i = 0; desc->attachments && i < model->attachment_count; i++)
        desc->attachments[i] = pose_attachment(blend, i, desc->bones);
    for (uint32_t i = 0; desc->lights && i < model->light_count; i++)
        desc->lights[i] = pose_light(blend, i, desc->bones);
    for (uint32_t i = 0; desc->cameras && i < model->camera_count; i++)
        desc->cameras[i] = pose_camera(blend, i);
}

roost_code roost_model_pose(const roost_model *model, const roost_pose_desc *desc)
{
    if (!model || !desc || desc->size < SMALLEST_DESC || (is_layered(desc) && !has_valid_layers(desc)))
        return ROOST_INVALID;
    if ((desc->attachments || desc->lights) && !desc->bones && model->bone_count)
        return ROOST_INVALID;

    rst_blend blend; /* most poses use one of its moments, so the others are not cleared */
    roost_code code;
    bool is_playing = begin_blend(rst_model_of(model), desc->playback, &blend, &code);
    if (desc->bones && is_layered(desc))
        pose_layered_bones(&blend, desc);
    else if (desc->bones)
        rst_pose_bones(&blend, NULL, desc->model_to_view, desc->bones);
    /* At rest the bones have no keys, but parts that a stand hides must stay hidden. */
    if (!is_playing)
        come_to_rest(&blend);
    pose_the_rest(&blend, desc);
    return code;
}
