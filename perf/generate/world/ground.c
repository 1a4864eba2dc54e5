#include "ground.h"

#include "random.h"

#include <math.h>

#define ROOST_AT (-GEN_TILE_YARDS / 2) /* in X and in Y */

/* Noise whose features are `yards` wide. Each layer lies askew, so that no grid shows. */
static float field(const world_options *options, uint32_t layer, double x, double y, double yards)
{
    const double beyond_map = 64 * GEN_TILE_YARDS;
    double skew = layer % 2 ? 0.6 : -0.6;
    double u = fabs(0.8 * x + skew * y + beyond_map) * (1 / yards);
    double v = fabs(0.8 * y - skew * x + beyond_map) * (1 / yards);
    return noise((uint32_t)seed_for(options->seed, layer), (float)u, (float)v, 1U << 16, 1U << 16);
}

static float hills(const world_options *options, double x, double y)
{
    return 55 * field(options, 0, x, y, 420) + 22 * field(options, 1, x, y, 150) +
           4 * field(options, 2, x, y, 48);
}

/* 1 at the roost, falling to 0 at `far` yards from it. */
static float nearness(double x, double y, float near, float far)
{
    float squared = (float)((x - ROOST_AT) * (x - ROOST_AT) + (y - ROOST_AT) * (y - ROOST_AT));
    return squared < far * far ? 1 - ramp(sqrtf(squared), near, far) : 0;
}

float world_ground_height(const world_options *options, double x, double y)
{
    float height = hills(options, x, y);
    float knoll = nearness(x, y, 8, 110);
    return knoll > 0 ? blend(height, hills(options, ROOST_AT, ROOST_AT) + 4, knoll) : height;
}

void world_roost_position(const world_options *options, float position[3])
{
    position[0] = position[1] = (float)ROOST_AT;
    position[2] = world_ground_height(options, ROOST_AT, ROOST_AT);
}

float ground_woodedness(const world_options *options, double x, double y)
{
    return ramp(0.65F * field(options, 3, x, y, 130) + 0.35F * field(options, 4, x, y, 45), 0.42F, 0.6F);
}

float ground_coolness(const world_options *options, double x, double y)
{
    return ramp(field(options, 5, x, y, 170), 0.35F, 0.65F);
}
