#include "scene/bounds.h"

#include <float.h>
#include <math.h>

static float finite_or(float value, float fallback)
{
    return isfinite(value) ? value : fallback;
}

roost_box rst_placed_bounds(const roost_box *box, const roost_transform *transforms, uint32_t count)
{
    float center[3];
    float reach[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        center[axis] = box->min[axis] / 2 + box->max[axis] / 2;
        reach[axis] = box->max[axis] / 2 - box->min[axis] / 2;
    }
    roost_box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            const float *row = &transforms[i].m[4 * axis];
            float at = row[0] * center[0] + row[1] * center[1] + row[2] * center[2] + row[3];
            float half = fabsf(row[0]) * reach[0] + fabsf(row[1]) * reach[1] + fabsf(row[2]) * reach[2];
            all.min[axis] = at - half < all.min[axis] ? at - half : all.min[axis];
            all.max[axis] = at + half > all.max[axis] ? at + half : all.max[axis];
        }
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        all.min[axis] = finite_or(all.min[axis], -FLT_MAX);
        all.max[axis] = finite_or(all.max[axis], FLT_MAX);
    }
    return all;
}
