/* An instance sees its playback only at the end of each frame. This works out where it was in between. */
#include "instance.h"

#define ROUNDING_MS                                                                                          \
    1.0F /* this near to a sequence's start is its start, and not the end of the play before */

static float played_ms(const roost_playback *before, const roost_playback *after)
{
    return (float)(after->clock_ms - before->clock_ms);
}

static bool is_same_play(const roost_playback *a, const roost_playback *b)
{
    return a->plays == b->plays && a->sequence == b->sequence;
}

static bool leads_to(const roost_model *model, roost_playback from, const roost_playback *to)
{
    if (is_same_play(&from, to))
        return from.time_ms <= to->time_ms;
    roost_playback_advance(&from, model, played_ms(&from, to));
    return is_same_play(&from, to);
}

roost_playback rst_played_from(const roost_model *model, const roost_playback *last,
                               const roost_playback *now, float elapsed_ms)
{
    if (last && leads_to(model, *last, now))
        return *last;
    /* A host may play faster than its effects run, and a new start resets the clock. */
    float played = last ? fmaxf(played_ms(last, now), elapsed_ms) : elapsed_ms;
    roost_playback from = *now;
    from.clock_ms -= played;
    /* One that is further on was put there, so it has passed nothing. */
    if (now->time_ms - played < ROUNDING_MS)
        from.time_ms = 0;
    return from;
}

static bool loops(const roost_model *model, const roost_playback *playback)
{
    return model->sequences[playback->sequence].loops &&
           !(rst_manner(playback, RST_OF_SEQUENCE) & RST_PLAYS_ONCE);
}

roost_playback rst_unheld(const roost_model *model, const roost_playback *before, roost_playback after)
{
    if (after.sequence >= model->sequence_count || loops(model, &after))
        return after;
    float length = (float)model->sequences[after.sequence].length_ms;
    if (after.time_ms >= length)
        after.time_ms = is_same_play(before, &after) && before->time_ms < length
                            ? fmaxf(before->time_ms + played_ms(before, &after), length)
                            : INFINITY;
    return after;
}

roost_playback rst_rewound(const roost_model *model, roost_playback playback, float seconds)
{
    float back_ms = seconds * 1000;
    playback.clock_ms -= back_ms;
    if (playback.sequence >= model->sequence_count)
        return playback;
    float length = (float)model->sequences[playback.sequence].length_ms;
    float time = playback.time_ms - back_ms;
    bool wraps = loops(model, &playback) && length > 0 && time < -ROUNDING_MS;
    float plays = wraps ? rst_clamp(ceilf(-time / length), 0, RST_TAME_LIMIT) : 0;
    playback.plays -= (uint32_t)plays;
    time = time < ROUNDING_MS && !wraps ? 0 : time + plays * length;
    playback.time_ms = loops(model, &playback) ? time : fminf(time, length);
    return playback;
}
