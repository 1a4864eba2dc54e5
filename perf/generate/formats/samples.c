/* Ready-made model descriptions for tests. */
#include <generate/m2.h>

#define SIN45 0.70710678F

/* clang-format off */
#define CORNER(x, y, z, bone) \
    {.position = {x, y, z}, .weights = {255}, .bones = {bone}, .normal = {0, 0, 1}, .uv = {x, y}, .uv2 = {y, z}}
#define TETRAHEDRON_INDICES 0, 2, 1,  0, 1, 3,  0, 3, 2,  1, 2, 3

static const gen_model static_model = {
    .name = "static",
    .vertices = GEN_ITEMS(gen_vertex, CORNER(0, 0, 0, 0), CORNER(1, 0, 0, 0), CORNER(0, 1, 0, 0),
                          CORNER(0, 0, 1, 0)),
    .indices = GEN_ITEMS(uint16_t, TETRAHEDRON_INDICES),
    .sequences = GEN_ITEMS(gen_sequence, {.duration = 1000}),
    .bones = GEN_ITEMS(gen_bone, {.flags = 0}),
    .weights = GEN_ITEMS(gen_track, GEN_CONSTANT(1)),
};

static const gen_bone lifting_bones[] = {
    {.flags = 0},
    {.parent = GEN_REF(0),
     .translation = GEN_LINEAR({.time = 0}, {.time = 500, .value = {0, 0, 1}}, {.time = 1000}),
     .rotation = GEN_LINEAR({.time = 0, .value = {0, 0, 0, 1}}, {.time = 500, .value = {0, 0, SIN45, SIN45}},
                            {.time = 1000, .value = {0, 0, 0, 1}})},
};

static const gen_model animated_model = {
    .name = "animated",
    .bounds_margin = 1,
    .vertices = GEN_ITEMS(gen_vertex, CORNER(0, 0, 0, 0), CORNER(1, 0, 0, 0), CORNER(0, 1, 0, 0),
                          CORNER(0, 0, 1, 1)),
    .indices = GEN_ITEMS(uint16_t, TETRAHEDRON_INDICES),
    .sequences = GEN_ITEMS(gen_sequence, {.duration = 1000}),
    .bones = GEN_ARRAY(lifting_bones),
    .weights = GEN_ITEMS(gen_track, GEN_CONSTANT(1)),
};

static const gen_sequence full_sequences[] = {
    {.id = 0, .duration = 1000, .chance = 24575, .blend_time = 150, .next_variation = GEN_REF(1)},
    {.id = 0, .variation = 1, .duration = 2000, .chance = 8192, .blend_time = 150},
    {.id = 1, .duration = 800, .play_once = true},
    {.id = 4, .duration = 600, .speed = 2.5F, .external = true, .file_id = 1004},
    {.id = 5, .duration = 600, .alias_of = GEN_REF(3)},
};

static const gen_bone full_bones[] = {
    /* The root rises in sequence 0, sinks in 2, and walks along X in 3. */
    {.key_bone = GEN_REF(26),
     .translation = GEN_LINEAR({.time = 0}, {.time = 1000, .value = {0, 0, 2}},
                               {.sequence = 2}, {.sequence = 2, .time = 800, .value = {0, 0, -1}},
                               {.sequence = 3}, {.sequence = 3, .time = 600, .value = {3, 0, 0}})},
    /* A quarter turn about Z in sequence 0, and about X in 1. */
    {.parent = GEN_REF(0), .key_bone = GEN_REF(6), .pivot = {0, 0, 1},
     .rotation = GEN_LINEAR({.value = {0, 0, 0, 1}}, {.time = 1000, .value = {0, 0, SIN45, SIN45}},
                            {.sequence = 1, .value = {0, 0, 0, 1}},
                            {.sequence = 1, .time = 2000, .value = {SIN45, 0, 0, SIN45}})},
    /* Swells on global sequence 0, and does not inherit rotation. */
    {.parent = GEN_REF(1), .flags = 0x4, .pivot = {2, 0, 0},
     .scale = {.interpolation = 1, .global_sequence = GEN_REF(0),
               .keys = GEN_KEYS({.value = {1, 1, 1}}, {.time = 4000, .value = {3, 3, 3}})}},
    /* A spherical billboard. */
    {.parent = GEN_REF(0), .flags = 0x8, .pivot = {0, 0, 3}},
};

static const gen_vertex full_vertices[] = {
    CORNER(0, 0, 0, 0), CORNER(1, 0, 0, 1), CORNER(0, 1, 0, 1),
    {.position = {0, 0, 1}, .weights = {128, 127}, .bones = {0, 1}, .normal = {0, 0, 1}},
    CORNER(2, 0, 0, 2), CORNER(3, 0, 0, 2), CORNER(2, 1, 0, 2),
    CORNER(0, -1, 3, 3), CORNER(0, 1, 3, 3), CORNER(0, 0, 4, 3),
};

static const gen_batch full_batches[] = {
    {.submesh = 0, .material = 0, .weight = GEN_REF(0), .texture_count = 2,
     .textures = {{.texture = 0}, {.texture = 1, .uv_source = GEN_UV_SPHERE, .combiner = 4}}},
    {.submesh = 1, .material = 2, .priority = 1, .color = GEN_REF(0), .weight = GEN_REF(1), .texture_count = 2,
     .textures = {{.texture = 1, .transform = GEN_REF(0), .combiner = 1},
                  {.texture = 0, .uv_source = GEN_UV_SECOND, .combiner = 3}}},
    {.submesh = 2, .material = 1, .weight = GEN_REF(0), .textures = {{.texture = 2, .combiner = 1}}},
};

static const gen_color full_colors[] = {
    {.rgb = GEN_LINEAR({.value = {1, 0, 0}}, {.time = 1000, .value = {0, 0, 1}}), .alpha = GEN_CONSTANT(0.5F)},
};

static const gen_track full_weights[] = {
    GEN_CONSTANT(1),
    GEN_LINEAR({.value = {1}}, {.time = 1000}, {.sequence = 3}, {.sequence = 3, .time = 600, .value = {1}}),
};

static const gen_uv_transform full_uv_transforms[] = {
    {.translation = {.interpolation = 1, .global_sequence = GEN_REF(0),
                     .keys = GEN_KEYS({.time = 0}, {.time = 4000, .value = {1, 0, 0}})},
     .rotation = GEN_CONSTANT(0, 0, SIN45, SIN45),
     .scale = {.global_sequence = GEN_REF(1), .keys = GEN_KEYS({.value = {2, 2, 1}})}},
};

static const gen_attachment full_attachments[] = {
    {.id = 11, .bone = 1, .position = {0, 0, 1},
     .visible = {.keys = GEN_KEYS({.value = {1}}, {.time = 500, .value = {0}})}},
};

static const gen_event full_events[] = {
    {.tag = "$FSD", .data = 7, .bone = 1, .position = {0, 1, 0},
     .times = {.keys = GEN_KEYS({.time = 250}, {.time = 750}, {.sequence = 3, .time = 300})}},
};

static const gen_light full_lights[] = {
    {.type = 1, .bone = GEN_REF(1), .position = {0, 0, 2},
     .ambient_color = GEN_CONSTANT(0.25F, 0.25F, 0.25F), .ambient_intensity = GEN_CONSTANT(0.5F),
     .diffuse_color = GEN_CONSTANT(1, 0.5F, 0),
     .diffuse_intensity = GEN_LINEAR({.value = {1}}, {.time = 1000, .value = {3}}),
     .attenuation_start = GEN_CONSTANT(2), .attenuation_end = GEN_CONSTANT(8), .on = GEN_CONSTANT(1)},
};

static const gen_camera full_cameras[] = {
    {.type = 0, .field_of_view = 0.75F, .far_clip = 100, .near_clip = 0.25F,
     .position_base = {5, 0, 1}, .target_base = {0, 0, 1},
     .position = {.interpolation = 2,
                  .keys = GEN_KEYS({.out = {0, 1, 0}}, {.time = 1000, .value = {0, 3, 0}, .in = {0, 2, 0}})},
     .target = {.interpolation = 3,
                .keys = GEN_KEYS({.out = {0, 0, 1}}, {.time = 1000, .value = {0, 0, 1}, .in = {0, 0, 1}})},
     .roll = GEN_CONSTANT(0.5F)},
};

static const gen_model full_model = {
    .name = "full",
    .bounds_margin = 4,
    .vertices = GEN_ARRAY(full_vertices),
    .indices = GEN_ITEMS(uint16_t, TETRAHEDRON_INDICES, 4, 5, 6, 7, 8, 9),
    .reverse_vertex_map = true,
    .submeshes = GEN_ITEMS(gen_submesh, {0, 0, 12}, {101, 12, 3}, {202, 15, 3}),
    .batches = GEN_ARRAY(full_batches),
    .materials = GEN_ITEMS(gen_material, {0, 0}, {0x4, 1}, {0x13, 2}),
    .textures = GEN_ITEMS(gen_texture, {.path = "Textures\\Base.blp", .flags = 3, .file_id = 1001},
                          {.path = "Textures\\Shine.blp", .flags = 1, .file_id = 1002}, {.type = 11}),
    .combiners = true,
    .global_sequences = GEN_ITEMS(uint32_t, 4000, 0),
    .sequences = GEN_ARRAY(full_sequences),
    .bones = GEN_ARRAY(full_bones),
    .colors = GEN_ARRAY(full_colors),
    .weights = GEN_ARRAY(full_weights),
    .uv_transforms = GEN_ARRAY(full_uv_transforms),
    .collision_positions = GEN_ITEMS(float, 0, 0, 0,  1, 0, 0,  0, 1, 0,  0, 0, 1),
    .collision_indices = GEN_ITEMS(uint16_t, TETRAHEDRON_INDICES),
    .attachments = GEN_ARRAY(full_attachments),
    .events = GEN_ARRAY(full_events),
    .lights = GEN_ARRAY(full_lights),
    .cameras = GEN_ARRAY(full_cameras),
    .ribbon_count = 1,
    .particle_count = 2,
    .skin_file_id = 1003,
};
/* clang-format on */

static gen_model adapted(gen_model model, uint32_t version, const char *texture, float size)
{
    model.version = version;
    model.texture = texture;
    model.scale = size;
    return model;
}

gen_model gen_static_model(uint32_t version, const char *texture, float size)
{
    return adapted(static_model, version, texture, size);
}

gen_model gen_animated_model(uint32_t version, const char *texture, float size)
{
    return adapted(animated_model, version, texture, size);
}

gen_model gen_full_model(uint32_t version)
{
    gen_model model = full_model;
    model.version = version;
    model.chunked = version >= 272;
    return model;
}
