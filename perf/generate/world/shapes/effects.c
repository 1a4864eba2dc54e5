#include "effects.h"

enum {
    UNLIT = 0x1,
    SCALED = 0x20,
    SPINS_BOTH_WAYS = 0x200,
    GROWING_TAILS = 0x400 | 0x40000,
    RANDOM_CELL = 0x10000,
    PUFFS = SCALED | SPINS_BOTH_WAYS | RANDOM_CELL,
    BLEND_ALPHA = 2,
    BLEND_ADD = 4,
    SPHERE = 2,
    POINT_LIGHT = 1
};

/* The parts that each model's emitters add. */
enum {
    FIRE_PUFFS = 3,
    FIRE_GLOW,
    WATERFALL_PUFFS = 2,
    WATERFALL_GLOW,
    WISP_GLOW = 1
};

/* clang-format off */
#define PUFF_CELLS .rows = 2, .columns = 2, .angle_variation = 3.14F
#define CONE(radians) .vertical_range = GEN_CONSTANT(radians), .horizontal_range = GEN_CONSTANT(3.14F)
#define AREA(a, b) .area_a = GEN_CONSTANT(a), .area_b = GEN_CONSTANT(b)

static const gen_particles fire[] = {
    /* Smoke */
    {.flags = PUFFS, .texture = FIRE_PUFFS, .blend = BLEND_ALPHA, .position = {0, 0, 2.6F}, PUFF_CELLS, CONE(0.15F),
     AREA(0.6F, 0.6F), .speed = GEN_CONSTANT(2), .speed_variation = GEN_CONSTANT(0.2F),
     .rate = GEN_CONSTANT(7), .lifespan = GEN_CONSTANT(4.5F), .drag = 0.15F, .wind = {0.2F, 0.25F, 0}, .spin = 0.4F,
     .color = GEN_CURVE({0, {0.25F, 0.22F, 0.2F}}, {1, {0.7F, 0.7F, 0.72F}}),
     .alpha = GEN_CURVE({0, {0}}, {0.15F, {0.5F}}, {1, {0}}),
     .size = GEN_CURVE({0, {0.7F, 0.7F}}, {1, {2.6F, 2.6F}})},
    /* Flames */
    {.flags = PUFFS | UNLIT, .texture = FIRE_PUFFS, .blend = BLEND_ADD, .priority = 1, .position = {0, 0, 0.6F},
     PUFF_CELLS, CONE(0.1F), AREA(1.1F, 1.1F), .speed = GEN_CONSTANT(2.2F), .speed_variation = GEN_CONSTANT(0.3F),
     .gravity = GEN_CONSTANT(-2), .rate = GEN_CONSTANT(32), .lifespan = GEN_CONSTANT(0.9F),
     .lifespan_variation = 0.2F, .spin = 1.5F,
     .color = GEN_CURVE({0, {1, 0.7F, 0.25F}}, {0.4F, {1, 0.35F, 0.05F}}, {1, {0.6F, 0.08F, 0}}),
     .alpha = GEN_CURVE({0, {0}}, {0.15F, {0.6F}}, {1, {0}}),
     .size = GEN_CURVE({0, {0.8F, 0.8F}}, {0.3F, {1.1F, 1.1F}}, {1, {0.4F, 0.4F}})},
    /* Sparks */
    {.flags = SCALED | UNLIT | GROWING_TAILS, .texture = FIRE_GLOW, .blend = BLEND_ADD, .priority = 1,
     .position = {0, 0, 1}, CONE(0.45F), AREA(1, 1), .speed = GEN_CONSTANT(5), .speed_variation = GEN_CONSTANT(0.5F),
     .rate = GEN_CONSTANT(9), .lifespan = GEN_CONSTANT(1.5F), .drag = 0.6F, .tail_seconds = 0.1F,
     .color = GEN_CURVE({0, {1, 0.9F, 0.5F}}, {1, {1, 0.3F, 0}}), .alpha = GEN_CURVE({0.6F, {1}}, {1, {0}}),
     .size = GEN_CURVE({0, {0.08F, 0.08F}})},
};

static const gen_light firelight[] = {
    {.type = POINT_LIGHT, .bone = GEN_REF(0), .position = {0, 0, 1.8F}, .ambient_intensity = GEN_CONSTANT(0),
     .diffuse_color = GEN_CONSTANT(1, 0.55F, 0.2F),
     .diffuse_intensity = {.interpolation = 1, .global_sequence = GEN_REF(0),
                           .keys = GEN_KEYS({.value = {1.2F}}, {.time = 200, .value = {1.5F}},
                                            {.time = 450, .value = {1.1F}}, {.time = 600, .value = {1.4F}},
                                            {.time = 900, .value = {1.2F}})},
     .attenuation_start = GEN_CONSTANT(2), .attenuation_end = GEN_CONSTANT(11)},
};

static const gen_particles waterfall[] = {
    /* The stream, which leaves the lip forwards and falls for just as long as it lives. */
    {.flags = SCALED | RANDOM_CELL, .texture = WATERFALL_PUFFS, .blend = BLEND_ALPHA,
     .position = {-0.9F, 0, WATERFALL_HEIGHT}, PUFF_CELLS, AREA(2, 0.4F), .speed = GEN_CONSTANT(1),
     .speed_variation = GEN_CONSTANT(0.5F), .gravity = GEN_CONSTANT(11), .wind = {4.2F, 0, 0},
     .rate = GEN_CONSTANT(130), .lifespan = GEN_CONSTANT(1.33F),
     .color = GEN_CURVE({0, {0.55F, 0.78F, 0.95F}}, {1, {0.92F, 0.97F, 1}}),
     .alpha = GEN_CURVE({0, {0}}, {0.1F, {0.8F}}, {1, {0.7F}}),
     .size = GEN_CURVE({0, {0.5F, 0.5F}}, {1, {1, 1}})},
    /* Mist */
    {.flags = PUFFS, .texture = WATERFALL_PUFFS, .blend = BLEND_ALPHA, .priority = 1,
     .position = {WATERFALL_REACH, 0, WATERFALL_POOL + 0.4F}, PUFF_CELLS, CONE(1.2F), AREA(2, 1),
     .speed = GEN_CONSTANT(2), .rate = GEN_CONSTANT(12), .lifespan = GEN_CONSTANT(2), .drag = 0.7F, .spin = 0.6F,
     .alpha = GEN_CURVE({0, {0}}, {0.15F, {0.4F}}, {1, {0}}), .size = GEN_CURVE({0, {1, 1}}, {1, {2.4F, 2.4F}})},
    /* Drops */
    {.flags = SCALED | GROWING_TAILS, .texture = WATERFALL_GLOW, .blend = BLEND_ALPHA, .priority = 1,
     .position = {WATERFALL_REACH, 0, WATERFALL_POOL}, CONE(0.7F), AREA(2, 1), .speed = GEN_CONSTANT(6),
     .speed_variation = GEN_CONSTANT(0.3F), .gravity = GEN_CONSTANT(11), .rate = GEN_CONSTANT(40),
     .lifespan = GEN_CONSTANT(0.9F), .tail_seconds = 0.08F, .size = GEN_CURVE({0, {0.09F, 0.09F}})},
};

#define WISP(bone_, x, z, red, green, blue) \
    {.flags = SCALED | UNLIT, .bone = (bone_), .texture = WISP_GLOW, .blend = BLEND_ADD, .shape = SPHERE, \
     .position = {x, 0, z}, CONE(1.57F), .speed = GEN_CONSTANT(0.4F), .gravity = GEN_CONSTANT(1), \
     .rate = GEN_CONSTANT(24), .lifespan = GEN_CONSTANT(1), .twinkle = {12, 0.9F, 0.6F, 1.3F}, \
     .color = GEN_CURVE({0, {1, 1, 1}}, {0.3F, {red, green, blue}}), \
     .size = GEN_CURVE({0, {0.6F, 0.6F}}, {0.15F, {0.14F, 0.14F}}, {1, {0.04F, 0.04F}})}
#define TRAIL(bone_, x, z, red, green, blue) \
    {.bone = (bone_), .texture = WISP_GLOW, .material = WISP_GLOW, .position = {x, 0, z}, \
     .color = GEN_CONSTANT(red, green, blue), .above = GEN_CONSTANT(0.35F), .below = GEN_CONSTANT(0.35F), \
     .edges_per_second = 30, .lifespan = 1.6F, .gravity = 0.3F}

static const gen_particles wisps[] = {WISP(2, 3, 2.5F, 0.2F, 0.7F, 1), WISP(4, 2.6F, 4.2F, 0.9F, 0.3F, 1)};
static const gen_ribbon trails[] = {TRAIL(2, 3, 2.5F, 0.2F, 0.7F, 1), TRAIL(4, 2.6F, 4.2F, 0.9F, 0.3F, 1)};
static const gen_track upright = GEN_CONSTANT(0.7071F, 0, 0, 0.7071F);
/* clang-format on */

void effects_add_fire(shape *model)
{
    shape_paint(model, PAINT_PUFFS);
    shape_paint(model, PAINT_GLOW);
    model->particles.items = fire;
    model->particles.count = GEN_COUNT(fire);
    model->lights.items = firelight;
    model->lights.count = GEN_COUNT(firelight);
}

void effects_add_waterfall(shape *model)
{
    shape_paint(model, PAINT_PUFFS);
    shape_paint(model, PAINT_GLOW);
    model->particles.items = waterfall;
    model->particles.count = GEN_COUNT(waterfall);
}

void effects_add_wisps(shape *model)
{
    shape_paint(model, PAINT_GLOW);
    for (uint32_t i = 0; i < GEN_COUNT(trails); i++) {
        const float *at = trails[i].position;
        uint8_t orbit = shape_spin(model, (swing){0, XYZ(0, 0, at[2]), glms_vec3_normalize(XYZ(0.25F, 0, 1)),
                                                  i ? -1.0F : 1.0F, 0.4F * (float)i});
        /* A ribbon is as wide as its bone's Y, which a quarter turn stands upright. */
        model->bones[++model->last_bone] =
            (gen_bone){.parent = GEN_REF(orbit), .pivot = {at[0], at[1], at[2]}, .rotation = upright};
    }
    model->particles.items = wisps;
    model->particles.count = GEN_COUNT(wisps);
    model->trails.items = trails;
    model->trails.count = GEN_COUNT(trails);
}
