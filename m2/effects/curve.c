/* Curves over a particle's life, and the splines on which particles are born. */
#include "emitters.h"

#define NARROWEST_SLOPE 1e-5F /* keys that are closer make a jump */

/* The last key at or before a time, or the first key. */
static uint32_t find_key(const roost_curve *curve, float time)
{
    uint32_t key = 0;
    for (uint32_t left = curve->count; left > 1; left -= left / 2)
        key = curve->times[key + left / 2] <= time ? key + left / 2 : key;
    return key;
}

void roost_curve_sample(const roost_curve *curve, float time, float *value)
{
    if (!curve || !value || curve->count == 0)
        return;
    uint32_t key = find_key(curve, time);
    const float *from = curve->values + (size_t)key * curve->width;
    const float *times = curve->times + key;
    bool is_between = key + 1 < curve->count && time > times[0];
    float share = is_between ? (time - times[0]) / (times[1] - times[0]) : 0;
    for (uint32_t i = 0; i < curve->width; i++)
        value[i] = is_between ? from[i] + (from[curve->width + i] - from[i]) * share : from[i];
}

/* Writes the line that the curve follows from `start` on, and returns where it leaves that line. */
static float follow_line(const roost_curve *curve, float start, float scale, float *base, float *slope)
{
    uint32_t key = find_key(curve, start);
    const float *from = curve->values + (size_t)key * curve->width;
    const float *times = curve->times + key;
    bool is_early = start < times[0];
    bool is_last = key + 1 == curve->count;
    float span = is_early || is_last ? 0 : times[1] - times[0];
    for (uint32_t i = 0; i < curve->width; i++) {
        slope[i] = span > NARROWEST_SLOPE ? (from[curve->width + i] - from[i]) * scale / span : 0;
        base[i] = from[i] * scale - slope[i] * times[0];
    }
    return is_early ? times[0] : is_last ? 1.0F : times[1];
}

uint32_t rst_merge_curves(const roost_particle_emitter *emitter, rst_life_segment *segments, float *starts)
{
    uint32_t count = 0;
    float start = 0;
    while (start < 1) {
        rst_life_segment to;
        const float ends[] = {
            follow_line(&emitter->color, start, 255 * emitter->color_scale, to.color, to.color_slope),
            follow_line(&emitter->alpha, start, 255 * emitter->alpha_scale, to.color + 3, to.color_slope + 3),
            follow_line(&emitter->size, start, 1, to.shape, to.shape_slope),
            follow_line(&emitter->head_cell, start, 1, to.shape + 2, to.shape_slope + 2),
            follow_line(&emitter->tail_cell, start, 1, to.shape + 3, to.shape_slope + 3),
        };
        if (segments) {
            segments[count] = to;
            starts[count] = start;
        }
        count++;
        start = 1;
        for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
            start = ends[i] < start ? ends[i] : start;
    }
    return count;
}

void rst_spline_point(const roost_particle_emitter *emitter, float place, float point[3], float tangent[3])
{
    uint32_t curve = rst_min((uint32_t)place, emitter->spline_count / 3 - 1);
    float t = place - (float)curve;
    float u = 1 - t;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *p = emitter->spline + (size_t)curve * 9 + axis;
        float from = u * u * p[0] + 2 * u * t * p[3] + t * t * p[6];
        float to = u * u * p[3] + 2 * u * t * p[6] + t * t * p[9];
        point[axis] = u * from + t * to;
        tangent[axis] = to - from;
    }
}
