/* Sequences, how a playback moves through them, and the events that it passes. */
#include "posed.h"

#include <math.h>

TestSuite(pose_playback, .timeout = 120);

Test(pose_playback, every_version_gives_the_same_sequences)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        const roost_sequence *all = model->sequences;
        cr_assert_eq(model->sequence_count, 5);
        cr_assert(all[0].length_ms == 1000 && all[0].fade_ms == 150 && all[0].chance == 24575);
        cr_assert(all[0].loops && all[0].next_variation == 1 && all[1].next_variation == ROOST_NONE);
        cr_assert(all[1].variation == 1 && all[1].length_ms == 2000 && !all[2].loops);
        cr_assert(all[3].speed == 2.5F && all[4].length_ms == 600);
        cr_assert_eq(roost_model_find_sequence(model, ROOST_ANIMATION_RUN), 4);
        cr_assert_eq(roost_model_find_sequence(model, 99), ROOST_NONE);
        cr_assert_eq(roost_model_sequence_state(model, 5), ROOST_INVALID);
        cr_assert_eq(rst_model_has_anim_files(model), version >= 264);
        subject_close(&owl);
    }
}

Test(pose_playback, a_sequence_loops_or_holds)
{
    subject owl;
    const roost_model *model = subject_open(&owl, gen_full_model(264));
    roost_playback playback;
    roost_playback_start(&playback, model, 3, 0.5F, 1);
    double clock_ms = playback.clock_ms;
    cr_expect_eq(playback.time_ms, 300);
    roost_playback_advance(&playback, model, 1000);
    cr_expect(playback.sequence == 3 && playback.time_ms == 100 && playback.plays == 3);
    cr_expect_eq(playback.clock_ms, clock_ms + 1000);
    roost_playback_advance(&playback, model, 600 * 1000 + 50);
    cr_expect_eq(playback.time_ms, 150);

    roost_playback_start(&playback, model, 2, 0, 1);
    roost_playback_advance(&playback, model, 5000);
    cr_expect(playback.sequence == 2 && playback.time_ms == 800 && playback.plays == 1);
    subject_close(&owl);
}

Test(pose_playback, variations_follow_their_chances_and_the_seed)
{
    subject owl;
    const roost_model *model = subject_open(&owl, gen_full_model(256));
    roost_playback runs[3];
    uint32_t chosen[2] = {0};
    uint32_t differences = 0;
    for (uint64_t i = 0; i < 3; i++)
        roost_playback_start(&runs[i], model, 0, 0, i / 2);
    for (int step = 0; step < 5000; step++) {
        for (size_t i = 0; i < 3; i++)
            roost_playback_advance(&runs[i], model, 1000);
        cr_assert_arr_eq(&runs[0], &runs[1], sizeof runs[0]);
        cr_assert_lt(runs[0].sequence, 2);
        chosen[runs[0].sequence] += runs[0].time_ms == 0;
        differences += runs[0].sequence != runs[2].sequence;
    }
    cr_expect_float_eq((double)chosen[1] / (chosen[0] + chosen[1]), 0.25, 0.03);
    cr_expect_gt(differences, 1000);
    subject_close(&owl);
}

Test(pose_playback, a_variation_repeats_as_often_as_it_asks)
{
    gen_model description = gen_static_model(264, "a.blp", 1);
    SET_LIST(description.sequences,
             GEN_ITEMS(gen_sequence,
                       {.variation = 1, .duration = 10, .min_repeats = 3, .next_variation = GEN_REF(1)},
                       {.duration = 10, .next_variation = GEN_REF(0)}));
    subject owl;
    const roost_model *model = subject_open(&owl, description);
    cr_expect_eq(roost_model_find_sequence(model, ROOST_ANIMATION_STAND), 1);
    roost_playback playback;
    roost_playback_start(&playback, model, 0, 0, 5);
    uint32_t in_a_row = 0;
    uint32_t changes = 0;
    for (int step = 0; step < 200; step++) {
        cr_assert(playback.sequence == 0 || in_a_row % 3 == 0);
        changes += playback.sequence == 1 && in_a_row;
        in_a_row = playback.sequence == 0 ? in_a_row + 1 : 0;
        roost_playback_advance(&playback, model, 10);
    }
    cr_expect_gt(changes, 10);
    subject_close(&owl);
}

Test(pose_playback, a_switch_fades_over_the_new_sequences_time)
{
    subject owl;
    const roost_model *model = subject_open(&owl, gen_full_model(264));
    roost_playback playback;
    roost_playback_start(&playback, model, 3, 0.5F, 0);
    roost_playback_switch(&playback, model, 1);
    cr_expect(playback.sequence == 1 && playback.fade_sequence == 3 && playback.fade_weight == 1);
    roost_playback_advance(&playback, model, 30);
    cr_expect(playback.time_ms == 30 && playback.fade_time_ms == 330);
    EXPECT_FLOATS(&playback.fade_weight, 0.8F);
    roost_playback_advance(&playback, model, 121);
    cr_expect_eq(playback.fade_weight, 0);
    roost_playback_switch(&playback, model, 2);
    cr_expect_eq(playback.fade_weight, 0, "that sequence has no fade time");
    subject_close(&owl);
}

Test(pose_playback, wrong_arguments_change_nothing)
{
    subject owl;
    const roost_model *model = subject_open(&owl, gen_full_model(264));
    roost_playback playback;
    roost_playback_start(&playback, model, 0, NAN, 0);
    roost_playback before = playback;
    const float wild[] = {NAN, INFINITY, -1};
    for (size_t i = 0; i < GEN_COUNT(wild); i++)
        roost_playback_advance(&playback, model, wild[i]);
    cr_expect(playback.time_ms == 0 && playback.clock_ms == 0);
    cr_expect_arr_eq(&playback, &before, sizeof before);

    roost_playback_start(NULL, model, 0, 0, 0);
    roost_playback_switch(NULL, model, 0);
    roost_playback_switch(&playback, model, 99);
    roost_playback_advance(&playback, model, 40);
    cr_expect(playback.time_ms == 0 && playback.clock_ms == 40);
    cr_expect_eq(roost_playback_events(&before, &playback, model, NULL, 0), 0);
    subject_close(&owl);
}

static uint32_t count_events(const roost_model *model, roost_playback *playback, float elapsed_ms)
{
    roost_playback before = *playback;
    roost_playback_advance(playback, model, elapsed_ms);
    uint32_t events[2];
    return roost_playback_events(&before, playback, model, events, 2);
}

Test(pose_playback, an_event_fires_once_a_play_whatever_the_step)
{
    const float steps[] = {1, 16.25F, 100, 300};
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        roost_playback playback;
        for (size_t i = 0; i < GEN_COUNT(steps); i++) {
            roost_playback_start(&playback, model, 4, 0, 0);
            uint32_t fired = 0;
            while (playback.clock_ms < 3000)
                fired += count_events(model, &playback, steps[i]);
            cr_assert_eq(fired, 5, "version %u, step %g: %u", version, steps[i], fired);
        }
        cr_assert_eq(count_events(model, &playback, 1e6F), 1);
        roost_playback_start(&playback, model, 2, 0, 0);
        cr_assert_eq(count_events(model, &playback, 900), 0);
        subject_close(&owl);
    }
}

Test(pose_playback, events_at_a_held_end_and_on_the_global_clock)
{
    gen_model description = gen_static_model(264, "a.blp", 1);
    SET_LIST(description.global_sequences, GEN_ITEMS(uint32_t, 1000));
    SET_LIST(description.sequences, GEN_ITEMS(gen_sequence, {.duration = 100, .play_once = true}));
    SET_LIST(description.events,
             GEN_ITEMS(gen_event, {.times = {.keys = GEN_KEYS({.time = 100})}},
                       {.times = {.keys = GEN_KEYS({.time = 200}), .global_sequence = GEN_REF(0)}}));
    subject owl;
    const roost_model *model = subject_open(&owl, description);
    roost_playback playback = {0};
    const float steps[] = {99, 1, 100, 1, 700, 400, 100};
    const uint32_t expected[] = {0, 1, 0, 1, 0, 1, 0};
    for (size_t i = 0; i < GEN_COUNT(steps); i++)
        cr_expect_eq(count_events(model, &playback, steps[i]), expected[i], "step %zu", i);
    subject_close(&owl);
}
