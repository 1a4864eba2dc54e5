/* Moves layers of animation through time, and finds the bones that they play on. */
#include "layers.h"

#include "playback.h"

#define DEFAULT_FADE_MS 150.0F

uint32_t roost_model_find_key_bone(const roost_model *model, uint32_t key_id)
{
    for (uint32_t i = 0; model && key_id != ROOST_NONE && i < model->bone_count; i++)
        if (model->bones[i].key_id == key_id)
            return i;
    return ROOST_NONE;
}

void roost_animation_layer_init(roost_animation_layer *layer, uint32_t key_bone, uint64_t seed)
{
    if (layer)
        *layer = (roost_animation_layer){.playback = {.sequence = ROOST_NONE, .random = seed},
                                         .key_bone = key_bone,
                                         .weight = 1,
                                         .fade_ms = DEFAULT_FADE_MS};
}

static void fade(roost_animation_layer *layer, float elapsed_ms)
{
    float progress = layer->fade_ms > 0 ? elapsed_ms / layer->fade_ms : 1;
    layer->presence = fminf(fmaxf(layer->presence + (layer->is_playing ? progress : -progress), 0), 1);
}

uint32_t roost_animation_layer_play(roost_animation_layer *layer, const roost_model *model,
                                    uint32_t animation_id, bool stays)
{
    rst_stand_in stand_in = rst_find_stand_in(model, animation_id);
    if (!layer || stand_in.is_last_resort ||
        (layer->key_bone != ROOST_NONE && roost_model_find_key_bone(model, layer->key_bone) == ROOST_NONE))
        return ROOST_NONE;
    if (!(layer->presence > 0))
        layer->playback.sequence =
            ROOST_NONE; /* what it played last is gone, so no cross-fade starts there */
    stand_in.manner |= stays ? 0U : (unsigned)RST_PLAYS_ONCE;
    layer->is_playing = true;
    layer->stays = stays;
    fade(layer, 0);
    return rst_playback_play(&layer->playback, model, stand_in);
}

void roost_animation_layer_stop(roost_animation_layer *layer)
{
    if (!layer)
        return;
    layer->is_playing = false;
    fade(layer, 0);
}

void roost_animation_layer_advance(roost_animation_layer *layer, const roost_model *model, float elapsed_ms)
{
    if (!layer || !model || !(elapsed_ms > 0) || !isfinite(elapsed_ms) ||
        !(layer->is_playing || layer->presence > 0))
        return;
    roost_playback *playback = &layer->playback;
    float left_ms = INFINITY;
    if (layer->is_playing && !layer->stays && playback->sequence < model->sequence_count)
        left_ms = fmaxf((float)model->sequences[playback->sequence].length_ms - playback->time_ms, 0);
    roost_playback_advance(playback, model, elapsed_ms);
    fade(layer, fminf(elapsed_ms, left_ms));
    if (elapsed_ms >= left_ms) {
        layer->is_playing = false;
        fade(layer, elapsed_ms - left_ms);
    }
}

void rst_mark_bones(const rst_model *model, rst_layering *layering)
{
    uint32_t count = model->shown.bone_count;
    uint16_t *marks = layering->marks;
    memset(marks, 0, count * sizeof *marks);
    uint16_t everywhere = 0;
    layering->whole_layers = 0;
    for (uint32_t i = 0; i < layering->layer_count; i++) {
        const rst_layer_blend *layer = &layering->layers[i];
        *(layer->root == ROOST_NONE ? &everywhere : &marks[layer->root]) |= (uint16_t)(1U << i);
        layering->whole_layers |= layer->share < 1 ? 0 : 1U << i;
    }
    for (uint32_t i = 0; layering->layer_count && i < count; i++) {
        uint16_t bone = model->joint_order[i];
        uint16_t parent = model->joints[bone].parent;
        marks[bone] |= parent == RST_NO_INDEX ? everywhere : marks[parent];
    }
    for (uint32_t i = 0; i < layering->turn_count; i++)
        if (layering->turns[i].bone < count)
            marks[layering->turns[i].bone] |= RST_IS_TURNED;
}
