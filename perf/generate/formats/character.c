/* A ready-made player model: a figure of boxes. */
#include <generate/character.h>

#define SIN15 0.25881905F
#define COS15 0.96592583F
#define SIN45 0.70710678F
#define BOXES 12
#define BOX_INDICES 36

/* clang-format off */
#define CORNER(bone, x, y, z, dx, dy, dz, i, j, k) \
    {.position = {(x) + (i) * (dx), (y) + (j) * (dy), (z) + (k) * (dz)}, .weights = {255}, .bones = {bone}, \
     .normal = {(i) * 0.57735F, (j) * 0.57735F, (k) * 0.57735F}, .uv = {((j) + 1) * 0.5F, (1 - (k)) * 0.5F}}
/* A bone, a centre, and half of each side. */
#define BOX(...) \
    CORNER(__VA_ARGS__, -1, -1, -1), CORNER(__VA_ARGS__, 1, -1, -1), CORNER(__VA_ARGS__, -1, 1, -1), \
    CORNER(__VA_ARGS__, 1, 1, -1), CORNER(__VA_ARGS__, -1, -1, 1), CORNER(__VA_ARGS__, 1, -1, 1), \
    CORNER(__VA_ARGS__, -1, 1, 1), CORNER(__VA_ARGS__, 1, 1, 1)
#define FACE(box, a, b, c, d) \
    8 * (box) + (a), 8 * (box) + (b), 8 * (box) + (c), 8 * (box) + (a), 8 * (box) + (c), 8 * (box) + (d)
#define FACES(box) \
    FACE(box, 0, 2, 3, 1), FACE(box, 4, 5, 7, 6), FACE(box, 0, 1, 5, 4), \
    FACE(box, 2, 6, 7, 3), FACE(box, 0, 4, 6, 2), FACE(box, 1, 3, 7, 5)

static const gen_vertex vertices[8 * BOXES] = {
    BOX(SPINE, 0, 0, 1.3F, 0.15F, 0.25F, 0.3F),
    BOX(HEAD, 0, 0, 1.78F, 0.15F, 0.15F, 0.16F),
    BOX(LEFT_ARM, 0, 0.35F, 1.3F, 0.08F, 0.08F, 0.25F),
    BOX(RIGHT_ARM, 0, -0.35F, 1.3F, 0.08F, 0.08F, 0.25F),
    BOX(LEFT_LEG, 0, 0.13F, 0.5F, 0.1F, 0.1F, 0.5F),
    BOX(RIGHT_LEG, 0, -0.13F, 0.5F, 0.1F, 0.1F, 0.5F),
    BOX(HEAD, 0, 0, 1.97F, 0.17F, 0.17F, 0.04F),            /* flat hair */
    BOX(HEAD, 0, 0, 2.05F, 0.17F, 0.03F, 0.12F),            /* a crest */
    BOX(LEFT_ARM, 0, 0.35F, 0.98F, 0.06F, 0.06F, 0.07F),    /* hands */
    BOX(RIGHT_ARM, 0, -0.35F, 0.98F, 0.06F, 0.06F, 0.07F),
    BOX(RIGHT_ARM, 0, -0.35F, 1.0F, 0.11F, 0.11F, 0.12F),   /* a gauntlet */
    BOX(SPINE, -0.18F, 0, 1.1F, 0.02F, 0.25F, 0.5F),        /* a cape */
};

static const uint16_t indices[BOX_INDICES * BOXES] = {
    FACES(0), FACES(1), FACES(2), FACES(3), FACES(4), FACES(5), FACES(6), FACES(7), FACES(8), FACES(9),
    FACES(10), FACES(11),
};

#define PART(geoset, first_box, boxes) {geoset, (first_box) * BOX_INDICES, (boxes) * BOX_INDICES}
static const gen_submesh submeshes[] = {
    PART(0, 0, 6), PART(2, 6, 1), PART(3, 7, 1), PART(401, 8, 2), PART(402, 10, 1), PART(1502, 11, 1),
};

static const gen_batch batches[] = {
    {.submesh = 0}, {.submesh = 1, .textures = {{.texture = 1}}}, {.submesh = 2, .textures = {{.texture = 1}}},
    {.submesh = 3}, {.submesh = 4}, {.submesh = 5},
};

static const gen_sequence sequences[] = {
    [STAND] = {.id = 0, .duration = 2000, .blend_time = 150},
    [WALK] = {.id = 4, .duration = 1000, .speed = 2.5F, .blend_time = 150},
    [RUN] = {.id = 5, .duration = 600, .speed = 7, .blend_time = 150},
    [ATTACK] = {.id = 16, .duration = 1000, .play_once = true, .chance = 24576, .blend_time = 150,
                .next_variation = GEN_REF(OTHER_ATTACK)},
    [OTHER_ATTACK] = {.id = 16, .variation = 1, .duration = 1000, .play_once = true, .chance = 8191,
                      .blend_time = 150},
    [DEATH] = {.id = 1, .duration = 800, .play_once = true, .blend_time = 150},
};

#define UPRIGHT(in, at) {.sequence = (in), .time = (at), .value = {0, 0, 0, 1}}
#define PITCHED(in, at, sine, cosine) {.sequence = (in), .time = (at), .value = {0, sine, 0, cosine}}
#define SWING(in, length, sine, cosine) \
    UPRIGHT(in, 0), PITCHED(in, (length) / 4, sine, cosine), PITCHED(in, 3 * (length) / 4, -(sine), cosine), \
    UPRIGHT(in, length)
#define STRIDE(side) SWING(WALK, 1000, (side) * SIN15, COS15), SWING(RUN, 600, (side) * 0.5F, 0.8660254F)
#define PUNCH(in) UPRIGHT(in, 0), PITCHED(in, 500, -SIN45, SIN45), UPRIGHT(in, 1000)

static const gen_bone bones[] = {
    [ROOT] = {.key_bone = GEN_REF(26), .rotation = GEN_LINEAR(UPRIGHT(DEATH, 0), PITCHED(DEATH, 800, -SIN45, SIN45))},
    [WAIST] = {.parent = GEN_REF(ROOT), .key_bone = GEN_REF(5), .pivot = {0, 0, 1}},
    [SPINE] = {.parent = GEN_REF(ROOT), .key_bone = GEN_REF(4), .pivot = {0, 0, 1},
               .translation = GEN_LINEAR({.time = 0}, {.time = 1000, .value = {0, 0, 0.02F}}, {.time = 2000})},
    [HEAD] = {.parent = GEN_REF(SPINE), .key_bone = GEN_REF(6), .pivot = {0, 0, 1.6F}},
    [LEFT_ARM] = {.parent = GEN_REF(SPINE), .key_bone = GEN_REF(0), .pivot = {0, 0.35F, 1.5F},
                  .rotation = GEN_LINEAR(STRIDE(-1), PUNCH(OTHER_ATTACK))},
    [RIGHT_ARM] = {.parent = GEN_REF(SPINE), .key_bone = GEN_REF(1), .pivot = {0, -0.35F, 1.5F},
                   .rotation = GEN_LINEAR(STRIDE(1), PUNCH(ATTACK), PUNCH(OTHER_ATTACK))},
    [LEFT_LEG] = {.parent = GEN_REF(WAIST), .pivot = {0, 0.13F, 1}, .rotation = GEN_LINEAR(STRIDE(1))},
    [RIGHT_LEG] = {.parent = GEN_REF(WAIST), .pivot = {0, -0.13F, 1}, .rotation = GEN_LINEAR(STRIDE(-1))},
};

static const gen_model character = {
    .name = "character",
    .bounds_margin = 2,
    .vertices = GEN_ARRAY(vertices),
    .indices = GEN_ARRAY(indices),
    .submeshes = GEN_ARRAY(submeshes),
    .batches = GEN_ARRAY(batches),
    .textures = GEN_ITEMS(gen_texture, {.type = 1}, {.type = 6}),
    .sequences = GEN_ARRAY(sequences),
    .bones = GEN_ARRAY(bones),
    .weights = GEN_ITEMS(gen_track, GEN_CONSTANT(1)),
    .attachments = GEN_ITEMS(gen_attachment, {.id = 1, .bone = RIGHT_ARM, .position = {0, -0.35F, 1}},
                             {.id = 11, .bone = HEAD, .position = {0, 0, 1.95F}}),
    .events = GEN_ITEMS(gen_event,
                        {.tag = "$FSD", .bone = LEFT_LEG, .times.keys = GEN_KEYS({.sequence = WALK, .time = 250})},
                        {.tag = "$HIT", .bone = RIGHT_ARM,
                         .times.keys = GEN_KEYS({.sequence = ATTACK, .time = 500},
                                                {.sequence = OTHER_ATTACK, .time = 500})}),
};
/* clang-format on */

gen_model gen_character_model(uint32_t version)
{
    gen_model model = character;
    model.version = version;
    return model;
}
