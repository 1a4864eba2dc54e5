/* Moves a playback through time. It never looks at which keys are loaded, so every run is the same. */
#include "playback.h"

#include "../model/model.h"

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

static void switch_to(roost_playback *playback, const roost_model *model, uint32_t sequence, unsigned manner)
{
    const roost_sequence *next = sequence_at(model, sequence);
    if (next && next->fade_ms && sequence_at(model, playback->sequence))
        rst_fade_begin(playback, model);
    else
        rst_fade_advance(playback, INFINITY);
    begin(playback, model, sequence);
    rst_set_manner(playback, RST_OF_SEQUENCE, manner);
}

void roost_playback_switch(roost_playback *playback, const roost_model *model, uint32_t sequence)
{
    if (playback)
        switch_to(playback, model, sequence, 0);
}

/* A variation of the same animation as `chosen`, which stays when none has a chance. */
static uint32_t choose_variation(roost_playback *playback, const roost_model *model, uint32_t chosen,
                                 bool must_loop)
{
    uint32_t animation_id = model->sequences[chosen].animation_id;
    uint32_t first = roost_model_find_sequence(model, animation_id);
    uint32_t total = 0;
    uint32_t at = first;
    for (int step = 0; step < MAX_VARIATIONS && at != ROOST_NONE && (step == 0 || at != first); step++) {
        const roost_sequence *candidate = &model->sequences[at];
        if (candidate->animation_id == animation_id && candidate->chance &&
            (!must_loop || (candidate->loops && candidate->length_ms))) {
            total += candidate->chance;
            chosen = random_below(playback, total) < candidate->chance ? at : chosen;
        }
        at = candidate->next_variation;
    }
    return chosen;
}

uint32_t rst_playback_play(roost_playback *playback, const roost_model *model, rst_stand_in stand_in)
{
    if (playback->plays == 0)
        playback->sequence = ROOST_NONE; /* zeroed: there is nothing to fade from */
    uint32_t sequence = stand_in.sequence;
    if (sequence != ROOST_NONE)
        sequence = choose_variation(playback, model, sequence, false);
    switch_to(playback, model, sequence, stand_in.manner);
    if (stand_in.is_last_frame)
        playback->time_ms = (float)model->sequences[sequence].length_ms;
    return sequence;
}

uint32_t roost_playback_play(roost_playback *playback, const roost_model *model, uint32_t animation_id)
{
    return playback ? rst_playback_play(playback, model, rst_find_stand_in(model, animation_id)) : ROOST_NONE;
}

static void pass_end(roost_playback *playback, const roost_model *model)
{
    if (playback->repeats_left > 0) {
        playback->repeats_left--;
        playback->plays++;
        playback->time_ms = 0;
        return;
    }
    /* A variation that holds would end the animation for good. */
    uint32_t next = choose_variation(playback, model, playback->sequence, true);
    if (next == playback->sequence)
        begin(playback, model, next);
    else
        switch_to(playback, model, next, rst_manner(playback, RST_OF_SEQUENCE));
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
        bool loops = sequence->loops && !(rst_manner(playback, RST_OF_SEQUENCE) & RST_PLAYS_ONCE);
        if (!loops || length == 0 || elapsed_ms < left) {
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
