/* Finds the events that one advance passed. */
#include "sample.h"

#include <roost/pose.h>

/* Whether a key lies from `from_ms` up to, but not at, `to_ms`. */
static bool has_key_between(rst_span span, double from_ms, double to_ms)
{
    if (span.count == 0 || !(from_ms < to_ms) || to_ms <= 0)
        return false;
    uint32_t last_ms = (uint32_t)fmin(ceil(to_ms) - 1, UINT32_MAX);
    uint32_t key_ms = rst_u32(span.times + 4 * rst_find_key(span, last_ms));
    return key_ms <= last_ms && key_ms >= from_ms;
}

static bool fires_in_sequence(const rst_model *model, const rst_track *track, const roost_playback *playback,
                              double from_ms, double to_ms)
{
    uint32_t sequence = playback->sequence;
    if (roost_model_sequence_state(&model->shown, sequence) != ROOST_OK)
        return false;
    rst_moment start = {0};
    rst_enter_sequence(model, sequence, 0, &start);
    /* Reaching the end passes a key that lies exactly on it. */
    double length = model->shown.sequences[sequence].length_ms;
    if (from_ms >= length)
        return false;
    to_ms = to_ms >= length ? length + 1 : to_ms;
    if (rst_manner(playback, RST_OF_SEQUENCE) & RST_REVERSED) {
        /* Keys lie on whole milliseconds, so the mirrored range can be closed at its start too. */
        double last_ms = floor(length - from_ms);
        from_ms = floor(length - to_ms) + 1;
        to_ms = last_ms + 1;
    }
    return has_key_between(rst_find_span(model, track, &start, 0), start.time_ms + from_ms,
                           start.time_ms + to_ms);
}

static bool fires_on_clock(const rst_model *model, const rst_track *track, double from_ms, double to_ms)
{
    if (track->global_ms == 0)
        return false;
    rst_moment start = rst_clock_moment(model, 0);
    rst_span span = rst_find_span(model, track, &start, 0);
    double length = track->global_ms;
    double from = fmod(from_ms, length);
    double to = from + (to_ms - from_ms);
    return has_key_between(span, from, fmin(to, length)) ||
           has_key_between(span, 0, fmin(to - length, length));
}

static bool fires(const rst_model *model, const rst_track *track, const roost_playback *before,
                  const roost_playback *after)
{
    if (track->is_global)
        return fires_on_clock(model, track, before->clock_ms, after->clock_ms);
    uint32_t ends = after->plays - before->plays;
    if (ends == 0)
        return fires_in_sequence(model, track, after, before->time_ms, after->time_ms);
    return fires_in_sequence(model, track, before, ends > 1 ? 0 : before->time_ms, INFINITY) ||
           fires_in_sequence(model, track, after, 0, after->time_ms);
}

uint32_t roost_playback_events(const roost_playback *before, const roost_playback *after,
                               const roost_model *model, uint32_t *events, uint32_t capacity)
{
    if (!before || !after || !model || !events)
        return 0;
    const rst_model *whole = rst_model_of(model);
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->event_count && count < capacity; i++)
        if (whole->event_tracks[i].count && fires(whole, &whole->event_tracks[i], before, after))
            events[count++] = i;
    return count;
}
