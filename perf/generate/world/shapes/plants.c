#include "shapes.h"

enum {
    MOST_LIMBS = 9
};

typedef struct tree {
    paint bark;
    float height, spread, girth; /* the last two are radii */
    float bare;                  /* the share of the height below the crown */
    uint32_t limbs;
} tree;

/* Sprays of leaves round `center`, lit as one ball round `heart` so that the crown looks soft. */
static void add_leaves(shape *model, vec3s center, float radius, vec3s heart, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        vec3s out = shape_any_direction(model);
        vec3s at = moved(center, XYZ(out.x, out.y, out.z * 0.7F), radius * 0.62F);
        vec3s facing = glms_vec3_normalize(moved(out, shape_any_direction(model), 0.6F));
        vec3s across = glms_vec3_normalize(glms_vec3_cross(facing, shape_any_direction(model)));
        vec3s along = glms_vec3_cross(facing, across);
        float half = radius * roll(&model->dice, 0.6F, 0.85F);
        vec3s normal = moved(moved(glms_vec3_normalize(glms_vec3_sub(at, heart)), out, 0.4F), UP, 0.6F);
        shape_ribbon(model, (ribbon){.base = moved(at, along, -half),
                                     .reach = glms_vec3_scale(along, 2 * half),
                                     .half_width = glms_vec3_scale(across, half),
                                     .normal = normal});
    }
}

static void add_tree(shape *model, tree form)
{
    form.height *= roll(&model->dice, 0.85F, 1.2F);
    vec3s lean = glms_vec3_scale(compass(roll(&model->dice, 0, TAU)), form.height * 0.04F);
    vec3s fork = moved(lean, UP, form.height * form.bare);
    vec3s heart = XYZ(0, 0, form.height * (1 + form.bare) * 0.45F);
    float clump = form.spread * 0.56F;
    vec3s tips[MOST_LIMBS] = {XYZ(0, 0, form.height - clump * 0.8F)};
    for (uint32_t i = 1; i < form.limbs; i++) {
        float share = (float)(i - 1) / (float)(form.limbs - 1);
        float out = (form.spread - clump * 0.6F) * sqrtf(1 - share * share) * roll(&model->dice, 0.85F, 1.1F);
        tips[i] = moved(XYZ(0, 0, blend(fork.z + clump * 0.8F, tips[0].z, share)),
                        compass((float)i * GOLDEN_ANGLE), out);
    }

    shape_paint(model, model->foliage);
    for (uint32_t i = 0; i < form.limbs; i++)
        add_leaves(model, tips[i], clump, heart, 13);

    shape_paint(model, form.bark);
    const knot trunk[] = {{XYZ(0, 0, -1.5F), form.girth * 2.1F},
                          {XYZ(0, 0, 0.8F), form.girth * 1.15F},
                          {fork, form.girth * 0.85F},
                          {tips[0], form.girth * 0.1F}};
    shape_tube(model, (tube){GEN_ARRAY(trunk), .sides = 8, .rings = 3});
    for (uint32_t i = 1; i < form.limbs; i++) {
        vec3s root = glms_vec3_lerp(fork, tips[0], 0.5F * (float)(i - 1) / (float)form.limbs);
        vec3s elbow = moved(glms_vec3_lerp(root, tips[i], 0.55F), UP, -clump * 0.15F);
        const knot limb[] = {
            {moved(root, UP, -1), form.girth * 0.5F}, {elbow, form.girth * 0.3F}, {tips[i], 0.05F}};
        shape_tube(model, (tube){GEN_ARRAY(limb), .sides = 4, .rings = 2});
    }
}

void shape_oak(shape *model)
{
    add_tree(model, (tree){PAINT_BARK, .height = 17, .spread = 8, .girth = 0.8F, .bare = 0.3F, .limbs = 9});
}

void shape_birch(shape *model)
{
    add_tree(model,
             (tree){PAINT_BIRCH, .height = 17, .spread = 4.8F, .girth = 0.36F, .bare = 0.34F, .limbs = 8});
}

/* A ribbon that leaves `base` outwards, rising by `rise` for each yard, and droops. */
static void add_frond(shape *model, vec3s base, float bearing, float length, float rise, float width)
{
    vec3s out = compass(bearing);
    shape_ribbon(model, (ribbon){.base = base,
                                 .reach = glms_vec3_scale(moved(out, UP, rise), length),
                                 .half_width = glms_vec3_scale(XYZ(out.y, -out.x, 0), width / 2),
                                 .normal = moved(out, UP, 1.1F),
                                 .droop = length * (0.3F + 0.6F * fmaxf(rise, 0)),
                                 .fold = width * 0.22F,
                                 .segments = rise > 0 ? 4 : 2});
}

void shape_pine(shape *model)
{
    const uint32_t boughs = 78;
    float height = roll(&model->dice, 21, 29);
    shape_paint(model, PAINT_NEEDLES);
    for (uint32_t i = 0; i < boughs; i++) {
        float share = (float)i / (float)(boughs - 1);
        float length = height * blend(0.25F, 0.04F, share) * roll(&model->dice, 0.85F, 1.15F);
        add_frond(model, XYZ(0, 0, height * blend(0.27F, 1, share)), (float)i * GOLDEN_ANGLE, length,
                  -0.2F - 0.8F * share * share, length * 0.75F + 0.8F);
    }
    shape_paint(model, PAINT_BARK);
    const knot trunk[] = {
        {XYZ(0, 0, -1.5F), 1.1F}, {XYZ(0, 0, 1), 0.6F}, {XYZ(0, 0, 6), 0.48F}, {XYZ(0, 0, height), 0}};
    shape_tube(model, (tube){GEN_ARRAY(trunk), .sides = 7, .rings = 2});
}

void shape_bush(shape *model)
{
    shape_paint(model, model->foliage);
    for (int i = 0; i < 5; i++) {
        float radius = roll(&model->dice, 1.1F, 1.6F);
        vec3s center = moved(XYZ(0, 0, i ? 0.7F : 1.5F), compass((float)i * GOLDEN_ANGLE), i ? 1.2F : 0);
        add_leaves(model, center, radius, XYZ(0, 0, 0), 12);
    }
}

void shape_fern(shape *model)
{
    shape_paint(model, PAINT_FERN);
    for (int i = 0; i < 16; i++) {
        float length = roll(&model->dice, 1.8F, 2.4F) - 0.07F * (float)i;
        add_frond(model, XYZ(0, 0, 0), (float)i * GOLDEN_ANGLE, length, 1.2F + 0.2F * (float)i, 1);
    }
}

void shape_tuft(shape *model)
{
    shape_paint(model, model->foliage);
    for (int i = 0; i < 36; i++) {
        vec3s base = moved(XYZ(0, 0, -0.15F), compass((float)i * GOLDEN_ANGLE), 0.6F * sqrtf((float)i));
        vec3s across = compass(roll(&model->dice, 0, TAU));
        float height = roll(&model->dice, 1.1F, 1.7F) - 0.012F * (float)i;
        shape_ribbon(model, (ribbon){.base = base,
                                     .reach = XYZ(across.y * 0.4F, across.x * -0.4F, height),
                                     .half_width = glms_vec3_scale(across, 0.8F),
                                     .normal = UP});
    }
}

void shape_toadstools(shape *model)
{
    const uint64_t layout = roll_below(&model->dice, UINT32_MAX);
    for (int is_stalk = 0; is_stalk < 2; is_stalk++) {
        dice same = {layout};
        shape_paint(model, is_stalk ? PAINT_PLUMAGE : PAINT_TOADSTOOL);
        for (int i = 0; i < 5; i++) {
            float size = roll(&same, 0.5F, 1.2F);
            vec3s foot = moved(XYZ(0, 0, -0.2F), compass((float)i * GOLDEN_ANGLE), sqrtf((float)i));
            const knot stalk[] = {{foot, size * 0.2F}, {moved(foot, UP, size * 1.1F), size * 0.12F}};
            const knot cap[] = {{moved(foot, UP, size), 0},
                                {moved(foot, UP, size * 1.06F), size * 0.6F},
                                {moved(foot, UP, size * 1.35F), size * 0.42F},
                                {moved(foot, UP, size * 1.48F), 0}};
            shape_tube(model, is_stalk ? (tube){GEN_ARRAY(stalk), .sides = 8}
                                       : (tube){GEN_ARRAY(cap), .sides = 10, .rings = 2});
        }
    }
}

void shape_log(shape *model)
{
    float half = roll(&model->dice, 3, 5);
    float bend = roll(&model->dice, -0.5F, 0.5F);
    shape_paint(model, PAINT_BARK);
    const knot trunk[] = {{XYZ(-half - 0.1F, 0, 0.4F), 0},     {XYZ(-half, 0, 0.4F), 0.85F},
                          {XYZ(-half + 0.6F, 0, 0.4F), 0.75F}, {XYZ(0, bend, 0.35F), 0.65F},
                          {XYZ(half - 0.6F, 0, 0.3F), 0.55F},  {XYZ(half, 0, 0.3F), 0.5F},
                          {XYZ(half + 0.1F, 0, 0.3F), 0}};
    shape_tube(model, (tube){GEN_ARRAY(trunk), .sides = 12, .rings = 2});
    for (int i = -1; i <= 1; i++) {
        vec3s root = XYZ(half * 0.5F * (float)i, bend / 2, 0.4F);
        vec3s tip = moved(moved(root, UP, 1.5F), shape_any_direction(model), 1);
        shape_tube(model, (tube){GEN_ITEMS(knot, {root, 0.25F}, {tip, 0.03F}), .sides = 6});
    }
}
