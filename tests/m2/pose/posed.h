/* Poses of small models, as plain values. */
#ifndef TEST_POSE_POSED_H
#define TEST_POSE_POSED_H

#include "../model/subject.h"

typedef struct posed {
    roost_code code;
    roost_transform bones[4];
    roost_draw_pose draws[3];
    roost_attachment_pose attachment;
    roost_light_pose light;
    roost_camera_pose camera;
} posed;

static inline posed pose_with(const roost_model *model, const roost_playback *playback,
                              const roost_transform *model_to_view)
{
    posed pose = {0};
    cr_assert(model->bone_count <= GEN_COUNT(pose.bones) && model->draw_count <= GEN_COUNT(pose.draws));
    roost_pose_desc desc = {.size = sizeof desc,
                            .playback = playback,
                            .model_to_view = model_to_view,
                            .bones = pose.bones,
                            .draws = pose.draws,
                            .attachments = &pose.attachment,
                            .lights = &pose.light,
                            .cameras = &pose.camera};
    pose.code = roost_model_pose(model, &desc);
    return pose;
}

static inline posed pose_at(const roost_model *model, uint32_t sequence, float time_ms, double clock_ms)
{
    roost_playback playback = {.sequence = sequence, .time_ms = time_ms, .clock_ms = clock_ms};
    posed pose = pose_with(model, &playback, NULL);
    cr_assert_eq(pose.code, ROOST_OK);
    return pose;
}

static inline const float *move_point(const roost_transform *transform, float *point)
{
    const float from[3] = {point[0], point[1], point[2]};
    for (size_t i = 0; i < 3; i++) {
        const float *row = transform->m + 4 * i;
        point[i] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + row[3];
    }
    return point;
}

/* Where a transform puts a point: EXPECT_FLOATS(MOVED(pose.bones[1], 1, 0, 0), 0, 1, 0). */
#define MOVED(transform, x, y, z) move_point(&(transform), (float[]){x, y, z})

#endif
