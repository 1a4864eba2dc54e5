/* Bone matrices. */
#ifndef RST_POSE_BONES_H
#define RST_POSE_BONES_H

#include "layers.h"

/* Writes every bone, in the model's chosen axes. `layering` and `model_to_view` may be NULL. */
void rst_pose_bones(const rst_blend *blend, const rst_layering *layering,
                    const roost_transform *model_to_view, roost_transform *bones);

/* The rest works in the game's axes, on the few bones that have flags. */

/* The viewer's directions in model space, of unit length. */
typedef struct rst_viewer {
    rst_f4 right, up, back;
} rst_viewer;

rst_viewer rst_find_viewer(const rst_model *model, const roost_transform *model_to_view);

/* Takes out of a parent's transform what a bone does not inherit. */
void rst_limit_inheritance(const rst_joint *joint, roost_transform *parent);

/* Turns a composed transform towards the viewer. `rotation` is the bone's own. */
void rst_face_viewer(const rst_joint *joint, const rst_viewer *viewer, rst_f4 rotation,
                     roost_transform *bone);

static inline rst_f4 rst_transform_column(const roost_transform *transform, size_t column)
{
    return (rst_f4){transform->m[column], transform->m[4 + column], transform->m[8 + column], 0};
}

/* The sum of three axes, each times a lane of `vector`. */
static inline rst_f4 rst_along_axes(rst_f4 x, rst_f4 y, rst_f4 z, rst_f4 vector)
{
    return rst_mul_add4(z, RST_LANE(vector, 2),
                        rst_sum_of_products(x, RST_LANE(vector, 0), y, RST_LANE(vector, 1)));
}

static inline rst_f4 rst_transform_point(const roost_transform *transform, rst_f4 point)
{
    rst_f4 turned = rst_along_axes(rst_transform_column(transform, 0), rst_transform_column(transform, 1),
                                   rst_transform_column(transform, 2), point);
    return rst_add4(turned, rst_transform_column(transform, 3));
}

static inline void rst_set_transform_column(roost_transform *transform, size_t column, rst_f4 value)
{
    for (size_t row = 0; row < 3; row++)
        transform->m[4 * row + column] = rst_lane(value, row);
}

/* `fallback` when the vector has no direction. */
static inline rst_f4 rst_direction(rst_f4 vector, rst_f4 fallback)
{
    float length = rst_length(vector);
    return length > 1e-12F && isfinite(length) ? rst_div4(vector, rst_splat4(length)) : fallback;
}

#define RST_IDENTITY ((roost_transform){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}})

#endif
