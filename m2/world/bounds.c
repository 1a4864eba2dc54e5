#include <roost/m2/world.h>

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
    /* A fourth lane, which is thrown away, lets the compiler do the axes in one vector. */
    float low[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    float high[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const float *m = transforms[i].m;
        const float x[4] = {m[0], m[4], m[8], m[8]};
        const float y[4] = {m[1], m[5], m[9], m[9]};
        const float z[4] = {m[2], m[6], m[10], m[10]};
        const float origin[4] = {m[3], m[7], m[11], m[11]};
        for (unsigned axis = 0; axis < 4; axis++) {
            float at = x[axis] * center[0] + y[axis] * center[1] + z[axis] * center[2] + origin[axis];
            float half = fabsf(x[axis]) * reach[0] + fabsf(y[axis]) * reach[1] + fabsf(z[axis]) * reach[2];
            low[axis] = at - half < low[axis] ? at - half : low[axis];
            high[axis] = at + half > high[axis] ? at + half : high[axis];
        }
    }
    roost_box all;
    for (unsigned axis = 0; axis < 3; axis++) {
        all.min[axis] = finite_or(low[axis], -FLT_MAX);
        all.max[axis] = finite_or(high[axis], FLT_MAX);
    }
    return all;
}
