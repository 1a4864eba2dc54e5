/* Finds the keys that one advance passed: events, and the bursts of emitters. */
#include "sample.h"

#include <roost/pose.h>

#define MOST_KEYS_SUMMED 32U

/* Of the keys from `from_ms` up to, but not at, `to_ms`. */
static float sum_between(const rst_model *model, const rst_track *track, const rst_moment *at, double from_ms,
                         double to_ms)
{
    uint32_t key_size = rst_key_size(track->kind);
    rst_span span = rst_find_span(model, track, at, key_size);
    if (span.count == 0 || !(from_ms < to_ms) || to_ms <= 0)
        return 0;
    uint32_t last_ms = (uint32_t)fmin(ceil(to_ms) - 1, UINT32_MAX);
    size_t last = rst_find_key(span, last_ms);
    float sum = 0;
    for (size_t back = 0; back <= last && back < MOST_KEYS_SUMMED; back++) {
        uint32_t key_ms = rst_u32(span.times + 4 * (last - back));
        if (key_ms > last_ms || key_ms < from_ms)
            break;
        sum += key_size ? fmaxf(rst_tame_f32(span.values + (last - back) * key_size), 0) : 1;
    }
    return sum;
}

static float sum_in_sequence(const rst_model *model, const rst_track *track, const roost_playback *playback,
                             double from_ms, double to_ms)
{
    uint32_t sequence = playback->sequence;
    if (roost_model_sequence_state(&model->shown, sequence) != ROOST_OK)
        return 0;
    rst_moment start = {0};
    rst_enter_sequence(model, sequence, 0, &start);
    /* Reaching the end passes a key that lies exactly on it. */
    double length = model->shown.sequences[sequence].length_ms;
    if (from_ms >= length)
        return 0;
    to_ms = to_ms >= length ? length + 1 : to_ms;
    if (rst_manner(playback, RST_OF_SEQUENCE) & RST_REVERSED) {
        /* Keys lie on whole milliseconds, so the mirrored range can be closed at its start too. */
        double last_ms = floor(length - from_ms);
        from_ms = floor(length - to_ms) + 1;
        to_ms = last_ms + 1;
    }
    return sum_between(model, track, &start, start.time_ms + from_ms, start.time_ms + to_ms);
}

static float sum_on_clock(const rst_model *model, const rst_track *track, double from_ms, double to_ms)
{
    if (track->global_ms == 0)
        return 0;
    rst_moment start = rst_clock_moment(model, 0);
    double length = track->global_ms;
    double from = fmod(from_ms, length);
    double to = from + (to_ms - from_ms);
    return sum_between(model, track, &start, from, fmin(to, length)) +
           sum_between(model, track, &start, 0, fmin(to - length, length));
}

float rst_sum_passed_keys(const rst_model *model, const rst_track *track, const roost_playback *before,
                          const roost_playback *after)
{
    if (track->is_global)
        return sum_on_clock(model, track, before->clock_ms, after->clock_ms);
    uint32_t ends = after->plays - before->plays;
    if (ends == 0)
        return sum_in_sequence(model, track, after, before->time_ms, after->time_ms);
    return sum_in_sequence(model, track, before, ends > 1 ? 0 : before->time_ms, INFINITY) +
           sum_in_sequence(model, track, after, 0, after->time_ms);
}

uint32_t roost_playback_events(const roost_playback *before, const roost_playback *after,
                               const roost_model *model, uint32_t *events, uint32_t capacity)
{
    if (!before || !after || !model || !events)
        return 0;
    const rst_model *whole = rst_model_of(model);
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->event_count && count < capacity; i++)
        if (whole->event_tracks[i].count &&
            rst_sum_passed_keys(whole, &whole->event_tracks[i], before, after) > 0)
            events[count++] = i;
    return count;
}
