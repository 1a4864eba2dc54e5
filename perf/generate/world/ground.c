#include "ground.h"

#include "random.h"

#include <math.h>

#define ROOST_AT (-GEN_TILE_YARDS / 2) /* in X and in Y */
#define LAKE_MOST_YARDS 110.0F         /* from a lake's centre to its shore */
#define SHORE_WOBBLE 0.3F              /* of a lake's radius */
#define BASIN_RADII 2.3F /* the hills are their own from here, less than half a tile from a lake's centre */
#define LAKE_DEPTH 7.0F  /* yards */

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

lake ground_lake_near(const world_options *options, double x, double y)
{
    /* The casts round down, since the numbers are above 0. */
    uint32_t north = (uint32_t)(x * (1 / GEN_TILE_YARDS) + WORLD_MAX_SIDE + 0.5);
    uint32_t west = (uint32_t)(y * (1 / GEN_TILE_YARDS) + WORLD_MAX_SIDE + 0.5);
    lake near = {.x = ((double)north - WORLD_MAX_SIDE) * GEN_TILE_YARDS,
                 .y = ((double)west - WORLD_MAX_SIDE) * GEN_TILE_YARDS};
    float luck = noise_corner((uint32_t)options->seed, north, west);
    bool is_by_roost = WORLD_MAX_SIDE - north < 2 && WORLD_MAX_SIDE - west < 2;
    near.radius =
        is_by_roost || luck > 0.4F ? blend(0.7F, 1, luck) * LAKE_MOST_YARDS / (1 + SHORE_WOBBLE) : 0;
    return near;
}

float ground_lake_level(const world_options *options, const lake *water)
{
    return 0.7F * hills(options, water->x, water->y) + 4;
}

float ground_lake_remoteness(const world_options *options, const lake *water, double x, double y)
{
    float squared = (float)((x - water->x) * (x - water->x) + (y - water->y) * (y - water->y));
    float reach = BASIN_RADII * (1 + SHORE_WOBBLE) * water->radius;
    if (squared >= reach * reach)
        return BASIN_RADII;
    return sqrtf(squared) / (water->radius * (1 + SHORE_WOBBLE * (2 * field(options, 6, x, y, 60) - 1)));
}

static float hills_and_basins(const world_options *options, double x, double y)
{
    float height = hills(options, x, y);
    lake water = ground_lake_near(options, x, y);
    float remoteness = ground_lake_remoteness(options, &water, x, y);
    if (remoteness >= BASIN_RADII)
        return height;
    float bed = ground_lake_level(options, &water) + LAKE_DEPTH * (2 * ramp(remoteness, 0.2F, 1.8F) - 1);
    return blend(bed, height, ramp(remoteness, LAKE_BANK, BASIN_RADII));
}

float world_ground_height(const world_options *options, double x, double y)
{
    float height = hills_and_basins(options, x, y);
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
    float wooded =
        ramp(0.65F * field(options, 3, x, y, 130) + 0.35F * field(options, 4, x, y, 45), 0.42F, 0.6F);
    lake water = ground_lake_near(options, x, y);
    return wooded > 0 ? wooded * ramp(ground_lake_remoteness(options, &water, x, y), 1, 1.4F) : 0;
}

float ground_dryness(const world_options *options, double x, double y)
{
    return 0.6F * field(options, 7, x, y, 70) + 0.4F * field(options, 8, x, y, 17);
}

float ground_coolness(const world_options *options, double x, double y)
{
    return ramp(field(options, 5, x, y, 170), 0.35F, 0.65F);
}
