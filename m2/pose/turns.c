/* Bones that the host turns. */
#include "bones.h"

#define MOST_TURN 0.78539816F /* 45 degrees */

/* Leaves the transform as it is when the rotation makes no sense. */
static void turn_about(const float place[3], const float rotation[4], roost_transform *transform)
{
    rst_f4 columns[3];
    rst_rotation_columns(rst_load4(rotation), columns);
    float axes[3][3];
    for (size_t i = 0; i < 3; i++)
        rst_store3(axes[i], columns[i]);
    roost_transform turned;
    for (size_t i = 0; i < 12; i++) {
        size_t row = i / 4;
        size_t column = i % 4;
        turned.m[i] = column == 3 ? place[row] : 0;
        for (size_t k = 0; k < 3; k++)
            turned.m[i] += axes[k][row] * (transform->m[4 * k + column] - (column == 3 ? place[k] : 0));
        if (!rst_is_tame(turned.m[i]))
            return;
    }
    *transform = turned;
}

void rst_turn_bone(const rst_model *model, const rst_layering *layering, uint32_t bone,
                   roost_transform *transform)
{
    float place[3];
    rst_store3(place, rst_transform_point(transform, rst_load4(model->joints[bone].pivot)));
    for (uint32_t i = 0; i < layering->turn_count; i++) {
        const float *q = layering->turns[i].rotation;
        if (layering->turns[i].bone == bone)
            turn_about(place, model->is_y_up ? (const float[]){q[0], -q[2], q[1], q[3]} : q, transform);
    }
}

static float limit(float angle)
{
    return isnan(angle) ? 0 : fminf(fmaxf(angle, -MOST_TURN), MOST_TURN);
}

/* Turns by `yaw` a bone that already faces `facing` to the left, and then raises it by `pitch`. */
static roost_bone_turn look(const roost_model *model, uint32_t bone, float facing, float yaw, float pitch)
{
    float across = facing + yaw / 2;
    float x = sinf(pitch / 2) * sinf(across);
    float y = -sinf(pitch / 2) * cosf(across);
    float z = cosf(pitch / 2) * sinf(yaw / 2);
    bool is_y_up = model && rst_model_of(model)->is_y_up;
    return (roost_bone_turn){
        .bone = bone, .rotation = {x, is_y_up ? z : y, is_y_up ? -y : z, cosf(pitch / 2) * cosf(yaw / 2)}};
}

void roost_model_look(const roost_model *model, float yaw, float pitch, roost_bone_turn turns[2])
{
    if (!turns)
        return;
    uint32_t spine = roost_model_find_key_bone(model, ROOST_KEY_BONE_SPINE);
    float spine_yaw = spine == ROOST_NONE ? 0 : limit(yaw / 2);
    turns[0] = look(model, spine, 0, spine_yaw, 0);
    turns[1] = look(model, roost_model_find_key_bone(model, ROOST_KEY_BONE_HEAD), spine_yaw,
                    limit(yaw - spine_yaw), limit(pitch));
}
