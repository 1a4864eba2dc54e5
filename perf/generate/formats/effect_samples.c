/* A ready-made model of emitters, for tests. */
#include <generate/m2.h>

/* clang-format off */
static const gen_particles particles[] = {
    /* Sorted, blended, spinning and twinkling heads and tails from a sphere, which follow their bone. */
    {.flags = 0x2 | 0x20 | 0x200 | 0x400 | 0x4000 | 0x20000 | 0x40000 | 0x80000 | 0x200000,
     .bone = 1, .texture = 1, .position = {1, 2, 3}, .blend = 2, .shape = 2, .priority = -3, .rows = 2, .columns = 4,
     .speed = GEN_CONSTANT(2), .speed_variation = GEN_CONSTANT(0.25F),
     .vertical_range = GEN_CONSTANT(1), .horizontal_range = GEN_CONSTANT(3), .gravity = GEN_CONSTANT(4),
     .lifespan = GEN_CONSTANT(0.25F),
     .rate = GEN_LINEAR({.value = {40}}, {.time = 1000, .value = {60}}, {.sequence = 1, .value = {20}}),
     .area_a = GEN_CONSTANT(0.5F), .area_b = GEN_CONSTANT(1.5F),
     .enabled = {.keys = GEN_KEYS({.value = {1}}, {.time = 900, .value = {0}})},
     .color = GEN_CURVE({0, {1, 0, 0}}, {0.25F, {0, 1, 0}}, {1, {0, 0, 1}}),
     .alpha = GEN_CURVE({0, {0}}, {0.25F, {1}}, {1, {0.4F}}),
     .size = GEN_CURVE({0, {1, 1}}, {0.25F, {2, 2}}, {1, {5, 5}}),
     .head_cell = GEN_CURVE({0, {0}}, {0.25F, {3}}, {0.25F, {4}}, {1, {10}}),
     .tail_cell = GEN_CURVE({0, {7}}, {0.25F, {7}}, {0.25F, {6}}, {1, {6}}),
     .lifespan_variation = 0.05F, .rate_variation = 5, .size_variation = {0.1F, 0.2F},
     .tail_seconds = 0.125F, .twinkle = {10, 0.75F, 0.5F, 2}, .drag = 1.5F, .wind = {1, 2, 0},
     .angle = 0.5F, .angle_variation = 0.1F, .spin = 3, .spin_variation = 1, .follow = {0.5F, 0.7F, 7, 0.9F}},
    /* Local, flat bursts along a spline, with packed gravity; and in late versions three textures. */
    {.flags = 0x1 | 0x4 | 0x8 | 0x10 | 0x1000 | 0x8000 | 0x10000 | 0x800000 | 0x10000000 | 0x40000000,
     .texture = 1, .blend = 4, .shape = 3, .rows = 2, .columns = 2,
     .speed = GEN_CONSTANT(-1), .gravity = GEN_CONSTANT(64, 0, 9), .lifespan = GEN_CONSTANT(0.25F),
     .rate = {.keys = GEN_KEYS({.value = {6}}, {.time = 100, .value = {0}}), .global_sequence = GEN_REF(0)},
     .area_b = GEN_CONSTANT(1), .z_source = GEN_CONSTANT(255),
     .spline = GEN_ITEMS(float, 0, 0, 0,  1, 0, 0,  2, 0, 0,  3, 0, 0),
     .uv_scale = {64, 16}, .uv_scroll = {512, 0x8100, 0, 128},
     .late_z_source = 2, .color_scale = 0.5F, .alpha_scale = 2, .alpha_cutoff = GEN_CURVE({0, {0}}, {1, {0.5F}})},
};

static const gen_ribbon ribbons[] = {
    {.bone = 1, .texture = 1, .material = 1, .position = {0, 0, 1},
     .color = GEN_CONSTANT(1, 0.5F, 0), .alpha = GEN_LINEAR({.value = {1}}, {.time = 1000}),
     .above = GEN_CONSTANT(2), .below = GEN_CONSTANT(1), .cell = GEN_CONSTANT(1),
     .edges_per_second = 19.5F, .lifespan = 0.125F, .gravity = -1, .rows = 1, .columns = 2},
};

static const gen_bone bones[] = {
    {.flags = 0},
    {.parent = GEN_REF(0), .translation = GEN_LINEAR({.time = 0}, {.time = 1000, .value = {4, 0, 0}})},
};

static const gen_model effects_model = {
    .textures = GEN_ITEMS(gen_texture, {.path = "a.blp"}, {.path = "b.blp"}),
    .materials = GEN_ITEMS(gen_material, {0, 0}, {0x1, 4}),
    .global_sequences = GEN_ITEMS(uint32_t, 200),
    .sequences = GEN_ITEMS(gen_sequence, {.duration = 1000}, {.id = 4, .duration = 500, .external = true}),
    .bones = GEN_ARRAY(bones),
    .particles = GEN_ARRAY(particles),
    .ribbons = GEN_ARRAY(ribbons),
};
/* clang-format on */

gen_model gen_effects_model(uint32_t version)
{
    gen_model model = effects_model;
    model.version = version;
    model.chunked = version >= 272;
    return model;
}
