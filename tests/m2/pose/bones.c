/* Bone matrices. Every expected value is worked out from the model's description. */
#include "posed.h"

#include <math.h>

TestSuite(pose_bones, .timeout = 120);

static const roost_model *open_bones(subject *owl, uint32_t version, const gen_bone *bones, uint32_t count)
{
    gen_model description = gen_static_model(version, "a.blp", 1);
    SET_LIST(description.bones, {bones, count});
    return subject_open(owl, description);
}

Test(pose_bones, every_version_gives_the_same_pose)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        posed pose = pose_at(model, 0, 500, 4000 * 1e6 + 2000);
        EXPECT_FLOATS(pose.bones[0].m, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1);
        EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 0), SIN45, SIN45, 1);
        EXPECT_FLOATS(MOVED(pose.bones[2], 3, 0, 0), 2 * SIN45 + 2, 2 * SIN45, 1);

        pose = pose_at(model, 1, 2000, 0);
        EXPECT_FLOATS(MOVED(pose.bones[1], 0, 0, 2), 0, -1, 1);
        pose = pose_at(model, 0, 3250, 0);
        EXPECT_FLOATS(MOVED(pose.bones[0], 0, 0, 0), 0, 0, 0.5F); /* it loops */
        pose = pose_at(model, 2, 3250, 0);
        EXPECT_FLOATS(MOVED(pose.bones[0], 0, 0, 0), 0, 0, -1); /* it holds */
        pose = pose_at(model, 4, 200.5F, 0);
        EXPECT_FLOATS(MOVED(pose.bones[0], 0, 0, 0), 1.0025F, 0, 0); /* an alias of an external one */

        pose = pose_with(model, NULL, NULL);
        for (size_t i = 0; i < 4; i++)
            EXPECT_FLOATS(pose.bones[i].m, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
        pose = pose_with(model, &(roost_playback){.sequence = ROOST_NONE, .clock_ms = 2000}, NULL);
        cr_assert_eq(pose.code, ROOST_INVALID);
        EXPECT_FLOATS(MOVED(pose.bones[2], 3, 0, 0), 4, 0, 0); /* only the global sequence */
        subject_close(&owl);
    }
}

Test(pose_bones, y_up_gives_the_same_pose_turned)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    owl.options.up_axis = ROOST_UP_Y;
    posed pose = pose_at(subject_model(&owl), 0, 500, 2000);
    EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 0), SIN45, 1, -SIN45);
    EXPECT_FLOATS(MOVED(pose.attachment.transform, 1, 0, 0), SIN45, 2, -SIN45);
    EXPECT_FLOATS(pose.light.position, 0, 3, 0);
    EXPECT_FLOATS(pose.light.direction, 0, -1, 0);
    EXPECT_FLOATS(pose.camera.position, 5, 1, -1.5F);

    /* Unturned, a Y-up model is seen from +Z, with +X to the right. */
    pose = pose_with(owl.model, NULL, &(roost_transform){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -9}});
    EXPECT_FLOATS(MOVED(pose.bones[3], 1, 3, 0), 0, 3, 1);
    EXPECT_FLOATS(MOVED(pose.bones[3], 0, 4, -1), 1, 4, 0);
    subject_close(&owl);
}

Test(pose_bones, keys_step_hold_and_repeat)
{
    const gen_bone bones[] = {
        {.translation = {.keys = GEN_KEYS({.time = 200, .value = {1}}, {.time = 600, .value = {5}})}},
        {.translation = GEN_LINEAR({.time = 200, .value = {1}}, {.time = 400, .value = {3}},
                                   {.time = 400, .value = {7}}, {.time = 600, .value = {9}})},
        {.translation = {.keys = GEN_KEYS({.time = 0}, {.time = 2000, .value = {8}}), .interpolation = 3}},
    };
    const float expected[][4] = {{0, 1, 1, 0}, {300, 1, 2, 1.2F}, {400, 1, 7, 1.6F}, {900, 5, 9, 3.6F}};
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = open_bones(&owl, version, bones, 3);
        for (size_t i = 0; i < GEN_COUNT(expected); i++) {
            posed pose = pose_at(model, 0, expected[i][0], 0);
            EXPECT_FLOATS(expected[i] + 1, pose.bones[0].m[3], pose.bones[1].m[3], pose.bones[2].m[3]);
        }
        subject_close(&owl);
    }
}

Test(pose_bones, rotations_take_the_short_way)
{
    const gen_bone bone = {
        .rotation = GEN_LINEAR({.value = {0, 0, 0, 1}}, {.time = 1000, .value = {0, 0, -SIN45, -SIN45}})};
    for (uint32_t version = 256; version <= 264; version += 4) {
        subject owl;
        posed pose = pose_at(open_bones(&owl, version, &bone, 1), 0, 500, 0);
        EXPECT_FLOATS(MOVED(pose.bones[0], 1, 0, 0), SIN45, SIN45, 0);
        subject_close(&owl);
    }
}

Test(pose_bones, a_long_chain_with_children_before_parents)
{
    enum {
        COUNT = 203
    };
    static gen_bone chain[COUNT];
    static roost_transform bones[COUNT];
    const gen_track step = GEN_CONSTANT(1, 0, 0);
    static const gen_track still;
    for (uint32_t i = 0; i < COUNT; i++)
        chain[i] =
            (gen_bone){.parent = i + 1 < COUNT ? GEN_REF(i + 1) : 0, .translation = i % 3 ? step : still};
    subject owl;
    roost_pose_desc desc = {.size = sizeof desc, .playback = &(roost_playback){0}, .bones = bones};
    cr_assert_eq(roost_model_pose(open_bones(&owl, 264, chain, COUNT), &desc), ROOST_OK);
    float walked = 0;
    for (uint32_t i = COUNT; i-- > 0;) {
        walked += i % 3 ? 1.0F : 0.0F;
        cr_assert_eq(bones[i].m[3], walked, "bone %u", i);
    }
    subject_close(&owl);
}

Test(pose_bones, a_bone_without_the_animated_flag_or_with_wild_keys_follows_its_parent)
{
    const gen_bone bones[] = {
        {.translation = GEN_CONSTANT(0, 2, 0)},
        {.parent = GEN_REF(0), .translation = GEN_CONSTANT(5, 0, 0)},
        {.parent = GEN_REF(0), .scale = GEN_CONSTANT(NAN, 1, 1)},
        {.parent = GEN_REF(0), .translation = GEN_CONSTANT(1e38F, 0, 0)},
    };
    gen_model description = gen_static_model(264, "a.blp", 1);
    SET_LIST(description.bones, GEN_ARRAY(bones));
    subject owl;
    subject_write(&owl, description);
    gen_set_u32(&owl.files.m2, records_at(&owl.files.m2, AT_BONES) + 88 + 4, 0);
    posed pose = pose_at(subject_model(&owl), 0, 0, 0);
    for (size_t i = 0; i < 4; i++)
        EXPECT_FLOATS(pose.bones[i].m, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1, 0);
    subject_close(&owl);
}

Test(pose_bones, each_inheritance_flag_drops_its_part)
{
    /* Where the pivot (1, 0, 0) goes, and the point a yard ahead of it. */
    static const struct {
        uint32_t flags;
        float pivot[3], ahead[3];
    } cases[] = {
        {0, {0, 2, 5}, {0, 4, 5}},
        {ROOST_BONE_OWN_TRANSLATION, {0, 2, 0}, {0, 4, 0}},
        {ROOST_BONE_OWN_SCALE, {0, 2, 5}, {0, 3, 5}},
        {ROOST_BONE_OWN_ROTATION, {0, 2, 5}, {2, 2, 5}},
        {ROOST_BONE_OWN_SCALE | ROOST_BONE_OWN_ROTATION, {0, 2, 5}, {1, 2, 5}},
        {0x7, {1, 0, 0}, {2, 0, 0}},
    };
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        const gen_bone bones[] = {
            {.translation = GEN_CONSTANT(0, 0, 5),
             .rotation = GEN_CONSTANT(0, 0, SIN45, SIN45),
             .scale = GEN_CONSTANT(2, 2, 2)},
            {.parent = GEN_REF(0), .flags = cases[i].flags, .pivot = {1, 0, 0}},
        };
        subject owl;
        posed pose = pose_at(open_bones(&owl, 264, bones, 2), 0, 0, 0);
        expect_floats(MOVED(pose.bones[1], 1, 0, 0), cases[i].pivot, 3, __FILE__, __LINE__);
        expect_floats(MOVED(pose.bones[1], 2, 0, 0), cases[i].ahead, 3, __FILE__, __LINE__);
        subject_close(&owl);
    }
}

Test(pose_bones, billboards_face_the_viewer_and_keep_pivot_and_size)
{
    /* The viewer is towards (0.48, 0.64, 0.6), and the model is scaled by 10. */
    const roost_transform view = {{-8, 6, 0, 0, -3.6F, -4.8F, 8, 0, 4.8F, 6.4F, 6, -30}};
    static const struct {
        uint32_t flags;
        float x[3], z[3]; /* the bone's axes */
    } cases[] = {
        {ROOST_BONE_BILLBOARD, {0.48F, 0.64F, 0.6F}, {-0.36F, -0.48F, 0.8F}},
        {ROOST_BONE_BILLBOARD_Z, {0.6F, 0.8F, 0}, {0, 0, 1}},
        {ROOST_BONE_BILLBOARD_Y, {0.6247F, 0, 0.7809F}, {-0.7809F, 0, 0.6247F}},
        {ROOST_BONE_BILLBOARD_X, {1, 0, 0}, {0, 0.7295F, 0.6839F}},
    };
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        const gen_bone bones[] = {
            {.flags = cases[i].flags,
             .pivot = {0, 0, 3},
             .translation = GEN_CONSTANT(1, 0, 0),
             .scale = GEN_CONSTANT(2, 2, 2)},
            {.parent = GEN_REF(0)},
        };
        const float *x = cases[i].x;
        const float *z = cases[i].z;
        subject owl;
        const roost_model *model = open_bones(&owl, 264, bones, 2);
        posed pose = pose_with(model, &(roost_playback){0}, &view);
        EXPECT_FLOATS(MOVED(pose.bones[1], 0, 0, 3), 1, 0, 3);
        EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 3), 1 + 2 * x[0], 2 * x[1], 3 + 2 * x[2]);
        EXPECT_FLOATS(MOVED(pose.bones[1], 0, 0, 4), 1 + 2 * z[0], 2 * z[1], 3 + 2 * z[2]);
        pose = pose_at(model, 0, 0, 0);
        EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 3), 3, 0, 3);
        subject_close(&owl);
    }
}

Test(pose_bones, a_billboard_spins_in_the_screen_and_survives_any_view)
{
    const gen_bone bones[] = {{.flags = ROOST_BONE_BILLBOARD, .rotation = GEN_CONSTANT(SIN45, 0, 0, SIN45)},
                              {.flags = ROOST_BONE_BILLBOARD_Z}};
    subject owl;
    const roost_model *model = open_bones(&owl, 264, bones, 2);
    const roost_transform from_above = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    posed pose = pose_with(model, &(roost_playback){0}, &from_above);
    EXPECT_FLOATS(MOVED(pose.bones[0], 0, 1, 0), 0, 1, 0); /* its right has turned to the screen's up */
    EXPECT_FLOATS(MOVED(pose.bones[0], 1, 0, 0), 0, 0, 1);
    EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 0), 1, 0, 0);
    pose = pose_with(model, NULL, &(roost_transform){{NAN}});
    EXPECT_FLOATS(MOVED(pose.bones[0], 1, 2, 3), 1, 2, 3);
    subject_close(&owl);
}

Test(pose_bones, a_cross_fade_mixes_bones_and_materials)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        roost_playback playback = {
            .sequence = 3, .time_ms = 600, .fade_sequence = 0, .fade_time_ms = 1000, .fade_weight = 0.5F};
        posed pose = pose_with(model, &playback, NULL);
        EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 0), 1.5F + SIN45, SIN45, 1);
        playback.fade_weight = 0.25F;
        pose = pose_with(model, &playback, NULL);
        EXPECT_FLOATS(MOVED(pose.bones[0], 0, 0, 0), 2.25F, 0, 0.5F);
        EXPECT_FLOATS(pose.draws[2].color, 0.75F, 0.75F, 1, 0.375F);
        subject_close(&owl);
    }
}

Test(pose_bones, the_fading_sequence_stands_in_for_one_that_is_not_loaded)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    roost_playback playback = {.sequence = 3, .fade_sequence = 0, .fade_time_ms = 500, .fade_weight = 0.1F};
    posed pose = pose_with(subject_model(&owl), &playback, NULL);
    cr_expect_eq(pose.code, ROOST_NOT_NOW);
    EXPECT_FLOATS(MOVED(pose.bones[0], 0, 0, 0), 0, 0, 1);
    subject_close(&owl);
}

Test(pose_bones, keys_that_were_copied_out_of_the_file_play_alike)
{
    static const gen_vertex many[1000];
    FOR_EACH_VERSION(version)
    {
        gen_model description = gen_full_model(version);
        subject small;
        subject large;
        subject_open(&small, description);
        SET_LIST(description.vertices, GEN_ARRAY(many));
        cr_assert_lt(rst_model_size(subject_open(&large, description)), sizeof many * 3 / 2);
        for (uint32_t i = 0; i < description.sequences.count; i++) {
            posed poses[] = {pose_at(small.model, i, 333, 777), pose_at(large.model, i, 333, 777)};
            cr_assert_arr_eq(&poses[0], &poses[1], sizeof(posed), "version %u, sequence %u", version, i);
        }
        subject_close(&small);
        subject_close(&large);
    }
}

Test(pose_bones, wrong_arguments_are_refused_and_wild_times_are_safe)
{
    subject owl;
    const roost_model *model = subject_open(&owl, gen_full_model(264));
    roost_light_pose light;
    cr_expect_eq(roost_model_pose(NULL, &(roost_pose_desc){.size = sizeof(roost_pose_desc)}), ROOST_INVALID);
    cr_expect_eq(roost_model_pose(model, NULL), ROOST_INVALID);
    cr_expect_eq(roost_model_pose(model, &(roost_pose_desc){0}), ROOST_INVALID);
    cr_expect_eq(
        roost_model_pose(model, &(roost_pose_desc){.size = sizeof(roost_pose_desc), .lights = &light}),
        ROOST_INVALID);
    const float wild[] = {NAN, INFINITY, -5};
    for (size_t i = 0; i < GEN_COUNT(wild); i++) {
        posed pose = pose_at(model, 0, wild[i], wild[i]);
        EXPECT_FLOATS(MOVED(pose.bones[2], 3, 0, 0), 3, 0, 0);
    }
    subject_close(&owl);
}
