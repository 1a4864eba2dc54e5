#include "transform.h"

#include <math.h>

bool rst_all_finite(const float *values, size_t count)
{
    bool is_finite = true;
    for (size_t i = 0; i < count; i++)
        is_finite &= isfinite(values[i]) != 0;
    return is_finite;
}

static void point_in_world(float out[3], const float stored[3], double origin)
{
    out[0] = (float)(origin - stored[2]);
    out[1] = (float)(origin - stored[0]);
    out[2] = stored[1];
}

static float radians(float degrees)
{
    return (float)((fabsf(degrees) <= 720 ? degrees : fmodf(degrees, 360)) * (M_PI / 180));
}

/* Translate * RotZ(r.y + 180) * RotY(r.x) * RotX(r.z) * Scale, multiplied out. */
roost_transform rst_place_in_world(const float position[3], const float rotation[3], float scale,
                                   double origin)
{
    float at[3];
    point_in_world(at, position, origin);
    float sz = -sinf(radians(rotation[1]));
    float cz = -cosf(radians(rotation[1]));
    float sy = sinf(radians(rotation[0]));
    float cy = cosf(radians(rotation[0]));
    float sx = sinf(radians(rotation[2]));
    float cx = cosf(radians(rotation[2]));
    /* clang-format off */
    return (roost_transform){{
        scale * cz * cy, scale * (cz * sy * sx - sz * cx), scale * (cz * sy * cx + sz * sx), at[0],
        scale * sz * cy, scale * (sz * sy * sx + cz * cx), scale * (sz * sy * cx - cz * sx), at[1],
        scale * -sy,     scale * cy * sx,                  scale * cy * cx,                  at[2],
    }};
    /* clang-format on */
}

roost_box rst_box_in_world(const roost_box *stored, double origin)
{
    roost_box corners;
    point_in_world(corners.min, stored->min, origin);
    point_in_world(corners.max, stored->max, origin);
    roost_box box;
    for (int i = 0; i < 3; i++) {
        box.min[i] = fminf(corners.min[i], corners.max[i]);
        box.max[i] = fmaxf(corners.min[i], corners.max[i]);
    }
    return box;
}

roost_transform rst_place_in_building(const float position[3], const float quaternion[4], float scale)
{
    float x = quaternion[0];
    float y = quaternion[1];
    float z = quaternion[2];
    float w = quaternion[3];
    float norm = x * x + y * y + z * z + w * w;
    float k = norm > 0 ? 2 * scale / norm : 0; /* a quaternion that is not of unit length must not shear */
    /* clang-format off */
    return (roost_transform){{
        scale - k * (y * y + z * z), k * (x * y - z * w),         k * (x * z + y * w),         position[0],
        k * (x * y + z * w),         scale - k * (x * x + z * z), k * (y * z - x * w),         position[1],
        k * (x * z - y * w),         k * (y * z + x * w),         scale - k * (x * x + y * y), position[2],
    }};
    /* clang-format on */
}

roost_transform rst_transform_within(const roost_transform *outer, const roost_transform *inner)
{
    roost_transform result;
    for (size_t row = 0; row < 3; row++) {
        const float *a = outer->m + 4 * row;
        for (size_t col = 0; col < 4; col++)
            result.m[4 * row + col] =
                a[0] * inner->m[col] + a[1] * inner->m[4 + col] + a[2] * inner->m[8 + col];
        result.m[4 * row + 3] += a[3];
    }
    return result;
}

roost_box rst_box_at(const roost_transform *transform)
{
    const float *m = transform->m;
    return (roost_box){{m[3], m[7], m[11]}, {m[3], m[7], m[11]}};
}

void rst_box_enclose(roost_box *box, const roost_box *other)
{
    for (int i = 0; i < 3; i++) {
        box->min[i] = fminf(box->min[i], other->min[i]);
        box->max[i] = fmaxf(box->max[i], other->max[i]);
    }
}

roost_transform rst_transform_to_y_up(const roost_transform *transform)
{
    const float *m = transform->m;
    return (roost_transform){{m[0], m[2], -m[1], m[3], m[8], m[10], -m[9], m[11], -m[4], -m[6], m[5], -m[7]}};
}

roost_transform rst_transform_as_listed(const roost_transform *transform, roost_up_axis up_axis)
{
    const float *m = transform->m;
    if (up_axis != ROOST_UP_Y)
        return *transform;
    return (roost_transform){{m[0], -m[2], m[1], m[3], -m[8], m[10], -m[9], -m[11], m[4], -m[6], m[5], m[7]}};
}

bool rst_place_doodad(const roost_transform *building, const rst_anchor *anchor, roost_up_axis up_axis,
                      roost_transform *placed)
{
    roost_transform outer = rst_transform_as_listed(building, up_axis);
    roost_transform within = rst_transform_within(&outer, &anchor->local);
    *placed = up_axis == ROOST_UP_Y ? rst_transform_to_y_up(&within) : within;
    return rst_all_finite(placed->m, 12);
}

roost_box rst_box_to_y_up(const roost_box *box)
{
    return (roost_box){{box->min[0], box->min[2], -box->max[1]}, {box->max[0], box->max[2], -box->min[1]}};
}
