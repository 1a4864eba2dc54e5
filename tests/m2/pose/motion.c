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

/* Each of four sequences moves a bone by its entry in `yards`. A second bone may follow a global sequence. */
static rst_motion choose_among(uint32_t version, const gen_sequence sequences[4], const float yards[4],
                               bool has_global_motion)
{
    gen_key keys[8];
    for (size_t i = 0; i < GEN_COUNT(keys); i++)
        keys[i] =
            (gen_key){.sequence = (uint16_t)(i / 2), .time = i % 2 * 9, .value = {i % 2 ? yards[i / 2] : 0}};
    gen_bone bones[] = {{.translation = {GEN_ARRAY(keys), .interpolation = 1}},
                        {.translation = GEN_LINEAR({.time = 0}, {.time = 9, .value = {1}})}};
    bones[1].translation.global_sequence = GEN_REF(0);
    gen_model description = gen_static_model(version, "a.blp", 1);
    SET_LIST(description.global_sequences, GEN_ITEMS(uint32_t, 10));
    SET_LIST(description.sequences, {sequences, 4});
    SET_LIST(description.bones, {bones, has_global_motion ? 2 : 1});
    return motion_of(description);
}

#define LOOP(animation, number)                                                                              \
    {                                                                                                        \
        .id = (animation), .variation = (number), .duration = 10                                             \
    }
#define ONCE(animation, number)                                                                              \
    {                                                                                                        \
        .id = (animation), .variation = (number), .duration = 10, .play_once = true                          \
    }

Test(pose_motion, the_default_is_a_stand_if_there_is_one_and_otherwise_a_loop)
{
    static const struct {
        const char *what;
        gen_sequence sequences[4];
        float yards[4];
        uint32_t expected;
    } cases[] = {
        {"a stand that moves", {LOOP(4, 0), LOOP(5, 0), LOOP(0, 0), LOOP(0, 1)}, {0.2F, 0.5F, 0, 0.1F}, 3},
        {"a still stand", {LOOP(4, 0), LOOP(5, 0), LOOP(0, 1), LOOP(0, 0)}, {0.2F, 0.5F, 0, 0}, 3},
        {"not one that holds", {LOOP(4, 0), LOOP(0, 0), ONCE(0, 1), LOOP(0, 2)}, {0.2F, 0, 0.5F, 0}, 1},
        {"the lowest variation", {ONCE(0, 0), LOOP(0, 2), LOOP(0, 1), LOOP(0, 3)}, {1, 0.5F, 0.1F, 0.5F}, 2},
        {"the only stand", {LOOP(4, 0), ONCE(0, 0), LOOP(5, 0), LOOP(6, 0)}, {1, 0.5F, 0, 0}, 1},
        {"the liveliest loop", {ONCE(1, 0), LOOP(4, 0), LOOP(5, 0), LOOP(6, 0)}, {1, 0.1F, 0.5F, 0.2F}, 2},
        {"closed, among still loops",
         {ONCE(148, 0), LOOP(149, 0), LOOP(147, 0), ONCE(146, 0)},
         {1, 0, 0, 1},
         2},
        {"no loop", {ONCE(1, 0), ONCE(4, 0), ONCE(5, 0), ONCE(6, 0)}, {0, 0.5F, 0.2F, 0}, 1},
    };
    FOR_EACH_VERSION(version)
    {
        for (size_t i = 0; i < 2 * (size_t)GEN_COUNT(cases); i++) {
            bool has_global_motion = i % 2;
            const __typeof__(*cases) *each = &cases[i / 2];
            rst_motion motion = choose_among(version, each->sequences, each->yards, has_global_motion);
            cr_assert_eq(motion.sequence, each->expected, "version %u: %s", version, each->what);
            cr_assert_eq(motion.animation_id, each->sequences[each->expected].id);
            cr_assert_eq(motion.surface_count, each->yards[each->expected] > 0 || has_global_motion);
            EXPECT_FLOATS(&motion.activity, each->yards[each->expected] + (has_global_motion ? 1.0F : 0.0F));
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
