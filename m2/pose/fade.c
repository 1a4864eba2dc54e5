#include "fade.h"

#include "sample.h"

float rst_key_time(const roost_model *model, uint32_t sequence, float time_ms, unsigned manner)
{
    if (!manner || sequence >= model->sequence_count)
        return time_ms;
    const roost_sequence *played = &model->sequences[sequence];
    float length_ms = (float)played->length_ms;
    if (manner & RST_PLAYS_ONCE && time_ms > length_ms)
        time_ms = length_ms;
    return manner & RST_REVERSED ? length_ms - (float)rst_time_in_sequence(played, time_ms) : time_ms;
}

static void keep_history(roost_playback *playback, rst_fade_history history)
{
    unsigned manner = rst_manner(playback, RST_OF_SEQUENCE);
    unsigned fade_manner = rst_manner(playback, RST_OF_FADE_SEQUENCE);
    memcpy(playback->fade_history, &history, sizeof history);
    rst_set_manner(playback, RST_OF_SEQUENCE, manner);
    rst_set_manner(playback, RST_OF_FADE_SEQUENCE, fade_manner);
}

static rst_held_pose hold_fading_sequence(const roost_playback *playback, const roost_model *model)
{
    if (!(playback->fade_weight > 0) || playback->fade_sequence >= model->sequence_count)
        return (rst_held_pose){0};
    const roost_sequence *sequence = &model->sequences[playback->fade_sequence];
    double time_ms =
        rst_time_in_sequence(sequence, rst_key_time(model, playback->fade_sequence, playback->fade_time_ms,
                                                    rst_manner(playback, RST_OF_FADE_SEQUENCE)));
    return (rst_held_pose){
        .sequence = (uint16_t)playback->fade_sequence,
        /* Rounded up, so that a stepped key that has been reached stays reached. */
        .phase = time_ms > 0 ? (uint16_t)ceil(time_ms / sequence->length_ms * RST_WHOLE) : 0,
        .weight = (uint16_t)lroundf(playback->fade_weight * RST_WHOLE),
    };
}

void rst_fade_begin(roost_playback *playback, const roost_model *model)
{
    if (playback->fade_weight >= 1)
        return; /* the sequence has no share yet, so the next one just takes its place */
    rst_fade_history history = {{hold_fading_sequence(playback, model)}};
    if (history.held[0].weight)
        history.held[1] = rst_fade_history_of(playback).held[0];
    keep_history(playback, history);
    rst_set_manner(playback, RST_OF_FADE_SEQUENCE, rst_manner(playback, RST_OF_SEQUENCE));
    playback->fade_sequence = playback->sequence;
    playback->fade_time_ms = playback->time_ms;
    playback->fade_weight = 1;
}

/* Fades the lighter of the two held poses into the other. Its share of the pose is a half at most, and falls
 * as fast as in any fade. Returns the progress that is left over. */
static float merge_held_poses(rst_held_pose held[RST_HELD_POSES], float progress)
{
    bool keeps_older = held[1].weight > UINT16_MAX / 2;
    float both = (float)held[0].weight / RST_WHOLE;
    float lighter = keeps_older ? RST_WHOLE - (float)held[1].weight : (float)held[1].weight;
    float left = both > 0 ? floorf(lighter - progress / both * RST_WHOLE) : 0;
    if (left > 0) {
        held[1].weight = (uint16_t)(keeps_older ? RST_WHOLE - left : left);
        return 0;
    }
    if (keeps_older)
        held[0] = (rst_held_pose){held[1].sequence, held[1].phase, held[0].weight};
    held[1] = (rst_held_pose){0};
    return fmaxf(progress - both * lighter / RST_WHOLE, 0);
}

void rst_fade_advance(roost_playback *playback, float progress)
{
    rst_fade_history history = rst_fade_history_of(playback);
    if (history.held[1].weight)
        progress = merge_held_poses(history.held, progress);
    playback->fade_weight = fmaxf(playback->fade_weight - progress, 0);
    keep_history(playback, playback->fade_weight > 0 ? history : (rst_fade_history){0});
}
