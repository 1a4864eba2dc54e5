/* Switches that interrupt a cross-fade. */
#include "posed.h"

#include <math.h>

TestSuite(pose_fades, .timeout = 120);

#define FADE_MS 200
#define SEQUENCES 6

/* In sequence i, the bone starts i yards along X and travels a yard along Y and back, at 2 yards a second. */
static const roost_model *open_slider(subject *owl, uint32_t version)
{
    gen_sequence sequences[SEQUENCES];
    gen_key moves[3 * SEQUENCES];
    gen_key turns[SEQUENCES];
    gen_key alphas[SEQUENCES];
    for (uint16_t i = 0; i < SEQUENCES; i++) {
        float share = (float)i / SEQUENCES;
        sequences[i] = (gen_sequence){.id = i, .duration = 1000, .blend_time = FADE_MS};
        for (uint32_t k = 0; k < 3; k++)
            moves[3U * i + k] = (gen_key){.sequence = i, .time = 500 * k, .value = {i, k == 1 ? 1 : 0}};
        turns[i] = (gen_key){.sequence = i, .value = {0, 0, sinf(share), cosf(share)}};
        alphas[i] = (gen_key){.sequence = i, .value = {share}};
    }
    const gen_bone bone = {.translation = {GEN_ARRAY(moves), .interpolation = 1},
                           .rotation = {.keys = GEN_ARRAY(turns)}};
    const gen_track weight = {.keys = GEN_ARRAY(alphas)};
    const gen_batch batch = {.weight = GEN_REF(0)};
    gen_model description = gen_static_model(version, "a.blp", 1);
    SET_LIST(description.sequences, GEN_ARRAY(sequences));
    SET_LIST(description.bones, {&bone, 1});
    SET_LIST(description.weights, {&weight, 1});
    SET_LIST(description.batches, {&batch, 1});
    return subject_open(owl, description);
}

/* The largest change in the bone's matrix or the draw's alpha. */
static float distance(const roost_model *model, const roost_playback *a, const roost_playback *b)
{
    posed from = pose_with(model, a, NULL);
    posed to = pose_with(model, b, NULL);
    float most = fabsf(from.draws[0].color[3] - to.draws[0].color[3]);
    for (size_t i = 0; i < 12; i++)
        most = fmaxf(most, fabsf(from.bones[0].m[i] - to.bones[0].m[i]));
    return most;
}

static float distance_to_no_fade(const roost_model *model, const roost_playback *playback)
{
    return distance(model, playback,
                    &(roost_playback){.sequence = playback->sequence, .time_ms = playback->time_ms});
}

Test(pose_fades, a_second_switch_fades_out_the_mix_that_was_showing)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = open_slider(&owl, version);
        roost_playback playback;
        roost_playback_start(&playback, model, 4, 0, 0);
        roost_playback_switch(&playback, model, 0);
        roost_playback_advance(&playback, model, FADE_MS * 0.25F);
        roost_playback_switch(&playback, model, 1);
        EXPECT_FLOATS(&pose_with(model, &playback, NULL).bones[0].m[3], 3);
        roost_playback_advance(&playback, model, FADE_MS * 0.5F);
        EXPECT_FLOATS(&pose_with(model, &playback, NULL).bones[0].m[3], 2);
        roost_playback_advance(&playback, model, FADE_MS * 0.5F);
        cr_expect_eq(distance_to_no_fade(model, &playback), 0);
        subject_close(&owl);
    }
}

static uint32_t roll(uint32_t *state, uint32_t bound)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) % bound;
}

Test(pose_fades, no_run_of_switches_jumps_and_the_last_one_takes_over)
{
    /* A fade crosses all 5 yards in FADE_MS at most; the rest is the bone's own speed. */
    const float yards_a_ms = (SEQUENCES - 1.0F) / FADE_MS + 0.003F;
    subject owl;
    const roost_model *model = open_slider(&owl, 264);
    for (uint32_t seed = 0; seed < 100; seed++) {
        uint32_t dice = seed;
        roost_playback playback;
        roost_playback_start(&playback, model, 0, (float)seed / 100, 0);
        for (uint32_t switches = 1 + seed / 4; switches > 0; switches--) {
            for (uint32_t steps = roll(&dice, 1 + seed % 4 * 12); steps > 0; steps--) {
                roost_playback before = playback;
                roost_playback_advance(&playback, model, 4);
                cr_assert_leq(distance(model, &before, &playback), 4 * yards_a_ms, "seed %u", seed);
            }
            roost_playback before = playback;
            roost_playback_switch(&playback, model, roll(&dice, SEQUENCES));
            cr_assert_lt(distance(model, &before, &playback), 2e-4, "seed %u", seed);
        }
        roost_playback_advance(&playback, model, 1.5F * FADE_MS + 1);
        cr_assert_eq(distance_to_no_fade(model, &playback), 0, "seed %u", seed);
    }
    subject_close(&owl);
}

Test(pose_fades, a_sequence_without_its_keys_is_passed_over)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    const roost_model *model = subject_model(&owl);
    roost_playback playback = {
        .sequence = 3, .time_ms = 50, .fade_sequence = 0, .fade_time_ms = 500, .fade_weight = 0.5F};
    roost_playback before = playback;
    cr_assert_eq(roost_model_sequence_state(model, 3), ROOST_NOT_NOW);
    roost_playback_switch(&playback, model, 1);
    posed from = pose_with(model, &before, NULL);
    posed to = pose_with(model, &playback, NULL);
    for (size_t i = 0; i < GEN_COUNT(to.bones); i++)
        expect_floats(to.bones[i].m, from.bones[i].m, 12, __FILE__, __LINE__);
    subject_close(&owl);
}
