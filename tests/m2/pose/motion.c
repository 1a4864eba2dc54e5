/* Which models count as animated, and what they play when nobody chooses. */
#include "posed.h"

TestSuite(pose_motion, .timeout = 120);

static rst_motion motion_of(gen_model description)
{
    subject owl;
    subject_write(&owl, description);
    uint32_t chosen = roost_model_default_sequence(subject_model(&owl));
    rst_motion motion = rst_model_motion(&owl.test.context, owl.model);
    cr_expect_eq(chosen, motion.sequence);
    subject_close(&owl);
    return motion;
}

Test(pose_motion, only_keys_that_change_count)
{
    FOR_EACH_VERSION(version)
    {
        gen_model description = gen_static_model(version, "a.blp", 1);
        SET_LIST(description.bones,
                 GEN_ITEMS(gen_bone, {.translation = GEN_LINEAR({.value = {3}}, {.time = 9, .value = {3}}),
                                      .rotation = GEN_LINEAR({.value = {0, 0, 0, 1}},
                                                             {.time = 9, .value = {0, 0, 0, -1}})}));
        rst_motion motion = motion_of(description);
        cr_assert(motion.activity == 0 && motion.surface_count == 0 && motion.sequence == 0);
        motion = motion_of(gen_animated_model(version, "a.blp", 1));
        cr_assert(motion.activity > 0 && motion.surface_count == 1 && motion.length_ms == 1000);
        cr_assert_eq(motion_of(gen_full_model(version)).surface_count, 3);
    }
}

Test(pose_motion, scrolling_or_fading_alone_is_animation)
{
    const gen_track change = GEN_LINEAR({.time = 0}, {.time = 1000, .value = {1}});
    const gen_batch batches[] = {
        {.textures = {{.transform = GEN_REF(0)}}}, {.weight = GEN_REF(0)}, {.color = GEN_REF(0)}, {0}};
    FOR_EACH_VERSION(version)
    {
        gen_model description = gen_static_model(version, "a.blp", 1);
        SET_LIST(description.uv_transforms, GEN_ITEMS(gen_uv_transform, {.translation = change}));
        SET_LIST(description.weights, {&change, 1});
        SET_LIST(description.colors, GEN_ITEMS(gen_color, {.alpha = change}));
        for (size_t i = 0; i < GEN_COUNT(batches); i++) {
            SET_LIST(description.batches, {&batches[i], 1});
            cr_assert_eq(motion_of(description).surface_count, i < 3, "version %u, batch %zu", version, i);
        }
    }
}

Test(pose_motion, a_global_sequence_animates_a_model_without_sequences)
{
    for (uint32_t length = 0; length <= 100000; length += 100000) {
        gen_model description = gen_static_model(264, "a.blp", 1);
        gen_bone bone = {.translation = GEN_LINEAR({.time = 0}, {.time = 100000, .value = {10}})};
        bone.translation.global_sequence = GEN_REF(0);
        description.sequences.count = 0;
        SET_LIST(description.global_sequences, {&length, 1});
        SET_LIST(description.bones, {&bone, 1});
        rst_motion motion = motion_of(description);
        cr_expect(motion.sequence == ROOST_NONE && motion.surface_count == (length > 0));
        subject owl;
        posed pose = pose_at(subject_open(&owl, description), ROOST_NONE, 0, 190000);
        EXPECT_FLOATS(MOVED(pose.bones[0], 0, 0, 0), length ? 9 : 0, 0, 0);
        subject_close(&owl);
    }
}

Test(pose_motion, a_stand_that_moves_wins_and_otherwise_the_most_active)
{
    FOR_EACH_VERSION(version)
    {
        for (int stand_moves = 0; stand_moves < 2; stand_moves++) {
            gen_model description = gen_static_model(version, "a.blp", 1);
            SET_LIST(description.sequences,
                     GEN_ITEMS(gen_sequence, {.id = 4, .duration = 10}, {.id = 5, .duration = 20},
                               {.duration = 30}, {.variation = 1, .duration = 40}));
            const gen_bone bone = {
                .translation = GEN_LINEAR({.time = 0}, {.time = 9, .value = {0.2F}}, {.sequence = 1},
                                          {.sequence = 1, .time = 9, .value = {0.5F}}, {.sequence = 3},
                                          {.sequence = 3, .time = 9, .value = {stand_moves ? 0.1F : 0}})};
            SET_LIST(description.bones, {&bone, 1});
            rst_motion motion = motion_of(description);
            cr_assert_eq(motion.sequence, stand_moves ? 3 : 1);
            cr_assert_eq(motion.animation_id, stand_moves ? ROOST_ANIMATION_STAND : ROOST_ANIMATION_RUN);
            EXPECT_FLOATS(&motion.activity, stand_moves ? 0.1F : 0.5F);
        }
    }
}

Test(pose_motion, keys_that_are_not_loaded_still_count)
{
    gen_model description = gen_animated_model(264, "a.blp", 1);
    SET_LIST(description.sequences, GEN_ITEMS(gen_sequence, {.duration = 1000, .external = true}));
    cr_expect_eq(motion_of(description).surface_count, 1);
    cr_expect_eq(roost_model_default_sequence(NULL), ROOST_NONE);
}
