/* Arithmetic on Roost's transforms and boxes. */
#ifndef ROOST_GODOT_AFFINE_H
#define ROOST_GODOT_AFFINE_H

#include <roost/base.h>

#include <math.h>

#define AFFINE_IDENTITY ((roost_transform){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}})

static inline bool affine_equals(const roost_transform *one, const roost_transform *other)
{
    bool is_same = true;
    for (int i = 0; i < 12; i++)
        is_same &= one->m[i] == other->m[i];
    return is_same;
}

/* `inner` first, and then `outer`. */
static inline roost_transform affine_multiply(const roost_transform *outer, const roost_transform *inner)
{
    roost_transform product;
    for (int row = 0; row < 12; row += 4) {
        const float *a = &outer->m[row], *b = inner->m;
        for (int i = 0; i < 4; i++)
            product.m[row + i] = a[0] * b[i] + a[1] * b[4 + i] + a[2] * b[8 + i] + (i == 3 ? a[3] : 0);
    }
    return product;
}

static inline void affine_apply(const roost_transform *transform, const float point[3], float out[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = &transform->m[4 * axis];
        out[axis] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}

/* The length of the X axis. */
static inline float affine_scale(const roost_transform *transform)
{
    const float *m = transform->m;
    return sqrtf(m[0] * m[0] + m[4] * m[4] + m[8] * m[8]);
}

/* Of a transform whose axes are at right angles to each other. */
static inline roost_transform affine_invert(const roost_transform *transform)
{
    const float *m = transform->m;
    roost_transform inverse;
    for (size_t axis = 0; axis < 3; axis++) {
        float x = m[axis], y = m[4 + axis], z = m[8 + axis];
        float square = fmaxf(x * x + y * y + z * z, 1e-12F), *row = &inverse.m[4 * axis];
        row[0] = x / square;
        row[1] = y / square;
        row[2] = z / square;
        row[3] = -(row[0] * m[3] + row[1] * m[7] + row[2] * m[11]);
    }
    return inverse;
}

#define BOX_EMPTY ((roost_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void box_include(roost_box *box, const float point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = point[axis] < box->min[axis] ? point[axis] : box->min[axis];
        box->max[axis] = point[axis] > box->max[axis] ? point[axis] : box->max[axis];
    }
}

static inline float box_diagonal(const roost_box *box)
{
    float x = box->max[0] - box->min[0], y = box->max[1] - box->min[1], z = box->max[2] - box->min[2];
    return sqrtf(x * x + y * y + z * z);
}

#endif
