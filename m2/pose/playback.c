/* Moves a playback through time. It never looks at which keys are loaded, so every run is the same. */
#include "../model/model.h"
#include "fade.h"

#define MAX_VARIATIONS 64    /* in one chain */
#define MAX_ENDS_IN_A_STEP 8 /* a longer step loops in place from there on */

/* SplitMix64 */
static uint32_t random_below(roost_playback *playback, uint64_t bound)
{
    uint64_t bits = playback->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((bits ^ bits >> 31) % bound);
}

static const roost_sequence *sequence_at(const roost_model *model, uint32_t index)
{
    return model && index < model->sequence_count ? &model->sequences[index] : NULL;
}

uint32_t roost_model_find_sequence(const roost_model *model, uint32_t animation_id)
{
    uint32_t found = ROOST_NONE;
    for (uint32_t i = 0; model && i < model->sequence_count; i++) {
        const roost_sequence *sequence = &model->sequences[i];
        if (sequence->animation_id != animation_id)
            continue;
        if (sequence->variation == 0)
            return i;
        if (found == ROOST_NONE || sequence->variation < model->sequences[found].variation)
            found = i;
    }
    return found;
}

static void begin(roost_playback *playback, const roost_model *model, uint32_t index)
{
    const roost_sequence *sequence = sequence_at(model, index);
    playback->sequence = index;
    playback->time_ms = 0;
    playback->plays++;
    playback->repeats_left = 0;
    if (sequence)
        playback->repeats_left =
            sequence->min_repeats - 1 +
            random_below(playback, (uint64_t)sequence->max_repeats - sequence->min_repeats + 1);
}

void roost_playback_start(roost_playback *playback, const roost_model *model, uint32_t sequence, float phase,
                          uint64_t seed)
{
    if (!playback)
        return;
    *playback = (roost_playback){.random = seed};
    begin(playback, model, sequence);
    phase = phase > 0 ? fminf(phase, 1.0F) : 0.0F;
    const roost_sequence *started = sequence_at(model, sequence);
    playback->time_ms = started ? phase * (float)started->length_ms : 0.0F;
    /* The phase shifts the global sequences too, or neighbours would flicker in step. */
    playback->clock_ms = (double)phase * 60000.0;
}

void roost_playback_switch(roost_playback *playback, const roost_model *model, uint32_t sequence)
{
    if (!playback)
        return;
    const roost_sequence *next = sequence_at(model, sequence);
    if (next && next->fade_ms && sequence_at(model, playback->sequence))
        rst_fade_begin(playback, model);
    else
        rst_fade_advance(playback, INFINITY);
    begin(playback, model, sequence);
}

/* Only variations that loop are candidates: one that holds would end the animation for good. */
static uint32_t choose_variation(roost_playback *playback, const roost_model *model)
{
    uint32_t animation_id = model->sequences[playback->sequence].animation_id;
    uint32_t first = roost_model_find_sequence(model, animation_id);
    uint32_t chosen = playback->sequence;
    uint32_t total = 0;
    uint32_t at = first;
    for (int step = 0; step < MAX_VARIATIONS && at != ROOST_NONE && (step == 0 || at != first); step++) {
        const roost_sequence *candidate = &model->sequences[at];
        if (candidate->animation_id == animation_id && candidate->loops && candidate->length_ms &&
            candidate->chance) {
            total += candidate->chance;
            chosen = random_below(playback, total) < candidate->chance ? at : chosen;
        }
        at = candidate->next_variation;
    }
    return chosen;
}

static void pass_end(roost_playback *playback, const roost_model *model)
{
    if (playback->repeats_left > 0) {
        playback->repeats_left--;
        playback->plays++;
        playback->time_ms = 0;
        return;
    }
    uint32_t next = choose_variation(playback, model);
    if (next == playback->sequence)
        begin(playback, model, next);
    else
        roost_playback_switch(playback, model, next);
}

static void run(roost_playback *playback, const roost_sequence *sequence, float elapsed_ms)
{
    playback->time_ms += elapsed_ms;
    if (playback->fade_weight > 0) {
        playback->fade_time_ms += elapsed_ms;
        rst_fade_advance(playback, sequence->fade_ms ? elapsed_ms / (float)sequence->fade_ms : INFINITY);
    }
}

void roost_playback_advance(roost_playback *playback, const roost_model *model, float elapsed_ms)
{
    if (!playback || !(elapsed_ms > 0) || !isfinite(elapsed_ms))
        return;
    playback->clock_ms += elapsed_ms;
    if (!sequence_at(model, playback->sequence)) {
        rst_fade_advance(playback, INFINITY);
        return;
    }
    for (int ends = 0;; ends++) {
        const roost_sequence *sequence = &model->sequences[playback->sequence];
        float length = (float)sequence->length_ms;
        playback->time_ms = playback->time_ms > 0 ? fminf(playback->time_ms, length) : 0;
        float left = length - playback->time_ms;
        if (!sequence->loops || length == 0 || elapsed_ms < left) {
            run(playback, sequence, elapsed_ms);
            playback->time_ms = fminf(playback->time_ms, length);
            return;
        }
        if (ends == MAX_ENDS_IN_A_STEP) {
            run(playback, sequence, elapsed_ms);
            playback->time_ms = fmodf(playback->time_ms, length);
            return;
        }
        run(playback, sequence, left);
        elapsed_ms -= left;
        pass_end(playback, model);
    }
}
