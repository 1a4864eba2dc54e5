/* The rest of a pose: materials, attachments, lights and cameras. */
#include "posed.h"

#include <math.h>

TestSuite(pose_values, .timeout = 120);

Test(pose_values, every_version_gives_the_same_values)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        posed pose = pose_at(model, 0, 500, 2000);
        EXPECT_FLOATS(pose.draws[0].color, 1, 1, 1, 1);
        EXPECT_FLOATS(pose.draws[2].color, 0.5F, 0, 0.5F, 0.25F);
        EXPECT_FLOATS(pose.draws[2].uv[0], 0, -2, 1.5F, 2, 0, 0.5F);
        EXPECT_FLOATS(pose.draws[2].uv[1], 1, 0, 0, 0, 1, 0);
        EXPECT_FLOATS(pose.draws[0].uv[0], 1, 0, 0, 0, 1, 0);

        EXPECT_FLOATS(MOVED(pose.attachment.transform, 1, 0, 0), SIN45, SIN45, 2);
        cr_assert(!pose.attachment.is_visible && pose_at(model, 0, 499, 0).attachment.is_visible);

        EXPECT_FLOATS(pose.light.position, 0, 0, 3);
        EXPECT_FLOATS(pose.light.ambient, 0.125F, 0.125F, 0.125F);
        EXPECT_FLOATS(pose.light.diffuse, 2, 1, 0);
        cr_assert(pose.light.is_on && pose.light.attenuation_start == 2 && pose.light.attenuation_end == 8);
        cr_assert(pose.camera.roll == 0.5F && pose.camera.field_of_view == 0.75F);

        pose = pose_at(model, 1, 2000, 0);
        EXPECT_FLOATS(pose.light.direction, 0, 1, 0);
        pose = pose_at(model, 3, 150, 0);
        EXPECT_FLOATS(pose.draws[2].color, 1, 1, 1, 0.125F); /* the weight's keys are in the .anim */
        subject_close(&owl);
    }
}

Test(pose_values, cameras_follow_bezier_and_hermite_curves)
{
    const gen_key keys[] = {{.out = {8, 0, 0}}, {.time = 1000, .value = {0, 4, 0}, .in = {0, 0, 8}}};
    FOR_EACH_VERSION(version)
    {
        gen_model description = gen_static_model(version, "a.blp", 1);
        SET_LIST(description.cameras,
                 GEN_ITEMS(gen_camera, {.type = -1,
                                        .position_base = {10, 0, 0},
                                        .position = {.keys = GEN_ARRAY(keys), .interpolation = 2},
                                        .target = {.keys = GEN_ARRAY(keys), .interpolation = 3},
                                        .roll = GEN_LINEAR({.out = {9}}, {.time = 1000, .value = {1}})}));
        subject owl;
        posed pose = pose_at(subject_open(&owl, description), 0, 500, 0);
        cr_assert_eq(owl.model->cameras->type, ROOST_NONE);
        EXPECT_FLOATS(pose.camera.position, 13, 0.5F, 3);
        EXPECT_FLOATS(pose.camera.target, 1, 2, -1);
        EXPECT_FLOATS(&pose.camera.roll, 0.5F);
        subject_close(&owl);
    }
}

Test(pose_values, wild_material_keys_give_the_defaults)
{
    gen_model description = gen_full_model(264);
    SET_LIST(description.colors, GEN_ITEMS(gen_color, {GEN_CONSTANT(NAN, 0, 0), GEN_CONSTANT(-1)}));
    SET_LIST(description.uv_transforms,
             GEN_ITEMS(gen_uv_transform, {GEN_CONSTANT(INFINITY), GEN_CONSTANT(0), GEN_CONSTANT(1e30F)}));
    subject owl;
    posed pose = pose_at(subject_open(&owl, description), 0, 0, 0);
    EXPECT_FLOATS(pose.draws[2].color, 1, 1, 1, 0);
    EXPECT_FLOATS(pose.draws[2].uv[0], 1, 0, 0, 0, 1, 0);
    subject_close(&owl);
}
