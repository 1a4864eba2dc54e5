/* A gryphon that beats its wings, standing in a nest on a stump. */
#include "shapes.h"

typedef struct gryphon_bones {
    uint8_t head, tail;
    uint8_t arm[2], hand[2]; /* left, then right */
} gryphon_bones;

static const vec3s shoulder = {{0.7F, 0.45F, 3.85F}};
static const vec3s wrist = {{1.1F, 2.1F, 4.9F}};
static const vec3s finger = {{0.75F, 3.2F, 5.45F}};

/* Side 0 is the left, where the point is given; side 1 is its mirror image. */
static vec3s on_side(vec3s point, int side)
{
    return XYZ(point.x, side ? -point.y : point.y, point.z);
}

static void add_limb(shape *model, const knot *knots, uint32_t count, int side)
{
    knot mirrored[8];
    for (uint32_t i = 0; i < count; i++)
        mirrored[i] = (knot){on_side(knots[i].at, side), knots[i].radius};
    shape_tube(model, (tube){{mirrored, count}, .sides = 8, .rings = 2});
}

static void add_pair(shape *model, const knot *knots, uint32_t count)
{
    add_limb(model, knots, count, 0);
    add_limb(model, knots, count, 1);
}

static gryphon_bones add_bones(shape *model)
{
    gryphon_bones bones;
    bones.head = shape_swing(model, (swing){0, XYZ(1.2F, 0, 3.7F), UP, 0.3F, 0.2F});
    bones.tail = shape_swing(model, (swing){0, XYZ(-1.7F, 0, 3.3F), UP, 0.45F, 0.4F});
    for (int side = 0; side < 2; side++) {
        vec3s axis = XYZ(side ? -1 : 1, 0, 0);
        bones.arm[side] = shape_swing(model, (swing){0, on_side(shoulder, side), axis, 0.35F, 0});
        bones.hand[side] =
            shape_swing(model, (swing){bones.arm[side], on_side(wrist, side), axis, 0.3F, 0.1F});
    }
    model->bone = 0;
    return bones;
}

/* clang-format off */
static void add_nest(shape *model)
{
    shape_paint(model, PAINT_STRAW);
    const knot bowl[] = {{XYZ(0, 0, 0.9F), 1.5F}, {XYZ(0, 0, 1.3F), 2.5F}, {XYZ(0, 0, 1.6F), 2.3F}, {XYZ(0, 0, 1.65F), 0}};
    shape_tube(model, (tube){GEN_ARRAY(bowl), .sides = 18, .rings = 2});
    for (int i = 0; i < 36; i++) {
        knot twist[3];
        for (int k = 0; k < 3; k++) {
            vec3s at = moved(XYZ(0, 0, 1.6F), compass(TAU * (float)i / 36 + 0.45F * (float)k), k == 2 ? 2.75F : 2.4F);
            twist[k] = (knot){moved(at, shape_any_direction(model), 0.3F), k == 1 ? 0.24F : 0};
        }
        shape_tube(model, (tube){GEN_ARRAY(twist), .sides = 4, .rings = 2});
    }
    shape_paint(model, PAINT_BARK);
    shape_tube(model, (tube){GEN_ITEMS(knot, {XYZ(0, 0, -1), 2.4F}, {XYZ(0, 0, 0.3F), 1.6F}, {XYZ(0, 0, 1.2F), 1.6F}),
                             .sides = 14, .rings = 2});
    for (int i = 0; i < 7; i++) {
        vec3s out = compass(TAU * (float)i / 7);
        const knot root[] = {{moved(XYZ(0, 0, 0.8F), out, 1.1F), 0.55F}, {moved(XYZ(0, 0, 0.1F), out, 2.2F), 0.38F},
                             {moved(XYZ(0, 0, -0.3F), out, 3.6F), 0.1F}};
        shape_tube(model, (tube){GEN_ARRAY(root), .sides = 6, .rings = 2});
    }
}

static void add_eyes(shape *model, const gryphon_bones *bones)
{
    const knot eye[] = {{XYZ(2.02F, 0.35F, 5.2F), 0}, {XYZ(2.16F, 0.32F, 5.17F), 0.085F}, {XYZ(2.3F, 0.26F, 5.13F), 0}};
    model->bone = bones->head;
    add_pair(model, eye, GEN_COUNT(eye));
}

static void add_lion(shape *model, const gryphon_bones *bones)
{
    const knot body[] = {{XYZ(-1.95F, 0, 3.1F), 0}, {XYZ(-1.55F, 0, 3.1F), 0.6F}, {XYZ(-0.6F, 0, 3.2F), 0.58F},
                         {XYZ(0.5F, 0, 3.3F), 0.8F}, {XYZ(1.3F, 0, 3.5F), 0.4F}};
    const knot leg[] = {{XYZ(-1.3F, 0.3F, 3.5F), 0.1F}, {XYZ(-1.2F, 0.45F, 3), 0.48F}, {XYZ(-1.05F, 0.55F, 2.45F), 0.28F},
                        {XYZ(-1.55F, 0.55F, 2.1F), 0.17F}, {XYZ(-1.35F, 0.55F, 1.75F), 0.22F}, {XYZ(-0.95F, 0.55F, 1.65F), 0.1F}};
    const knot tail[] = {{XYZ(-1.7F, 0, 3.3F), 0.16F}, {XYZ(-2.5F, 0, 2.95F), 0.1F}, {XYZ(-3.2F, 0, 3.2F), 0.08F},
                         {XYZ(-3.4F, 0, 3.8F), 0.08F}, {XYZ(-3.35F, 0, 4.1F), 0.22F}, {XYZ(-3.2F, 0, 4.6F), 0}};
    shape_paint(model, PAINT_FUR);
    model->bone = 0;
    shape_tube(model, (tube){GEN_ARRAY(body), .sides = 12, .rings = 3});
    add_pair(model, leg, GEN_COUNT(leg));
    model->bone = bones->tail;
    shape_tube(model, (tube){GEN_ARRAY(tail), .sides = 6, .rings = 3});
}

static void add_eagle(shape *model, const gryphon_bones *bones)
{
    const knot thigh[] = {{XYZ(0.85F, 0.35F, 3.6F), 0.2F}, {XYZ(0.9F, 0.48F, 3), 0.4F}, {XYZ(0.9F, 0.5F, 2.3F), 0.15F}};
    const knot neck[] = {{XYZ(0.6F, 0, 2.75F), 0}, {XYZ(0.95F, 0, 3.4F), 0.82F}, {XYZ(1.35F, 0, 4.2F), 0.58F},
                         {XYZ(1.55F, 0, 4.85F), 0.46F}, {XYZ(1.95F, 0, 5.08F), 0.42F}, {XYZ(2.4F, 0, 5.02F), 0.24F}};
    const knot ear[] = {{XYZ(1.8F, 0.22F, 5.25F), 0.15F}, {XYZ(1.4F, 0.36F, 5.55F), 0.13F}, {XYZ(0.95F, 0.42F, 5.95F), 0}};
    const knot arm[] = {{shoulder, 0.34F}, {XYZ(0.8F, 1.3F, 4.3F), 0.22F}, {wrist, 0.17F}};
    const knot hand[] = {{XYZ(1.08F, 1.95F, 4.8F), 0.17F}, {XYZ(1.05F, 2.6F, 5.2F), 0.13F}, {finger, 0}};
    shape_paint(model, PAINT_PLUMAGE);
    model->bone = 0;
    add_pair(model, thigh, GEN_COUNT(thigh));
    model->bone = bones->head;
    shape_tube(model, (tube){GEN_ARRAY(neck), .sides = 12, .rings = 3});
    add_pair(model, ear, GEN_COUNT(ear));
    for (int side = 0; side < 2; side++) {
        model->bone = bones->arm[side];
        add_limb(model, arm, GEN_COUNT(arm), side);
        model->bone = bones->hand[side];
        add_limb(model, hand, GEN_COUNT(hand), side);
    }
}

static void add_beak_and_talons(shape *model, const gryphon_bones *bones)
{
    const knot beak[] = {{XYZ(2.28F, 0, 5.03F), 0.27F}, {XYZ(2.68F, 0, 5), 0.2F}, {XYZ(2.92F, 0, 4.83F), 0.1F},
                         {XYZ(2.92F, 0, 4.58F), 0}};
    const knot shin[] = {{XYZ(0.9F, 0.5F, 2.5F), 0.15F}, {XYZ(1.05F, 0.5F, 1.7F), 0.13F}};
    shape_paint(model, PAINT_HORN);
    model->bone = bones->head;
    shape_tube(model, (tube){GEN_ARRAY(beak), .sides = 8, .rings = 3});
    model->bone = 0;
    add_pair(model, shin, GEN_COUNT(shin));
    for (int i = -1; i <= 1; i++) {
        const knot toe[] = {{XYZ(1.02F, 0.5F, 1.85F), 0.11F}, {XYZ(1.65F, 0.5F + 0.3F * (float)i, 1.65F), 0.03F}};
        add_pair(model, toe, GEN_COUNT(toe));
    }
}
/* clang-format on */

/* Feathers trail back and down from the arm, and fan outwards along the hand. */
static void add_wing(shape *model, const gryphon_bones *bones, int side)
{
    const int count = 22;
    const vec3s back = glms_vec3_normalize(XYZ(-0.8F, 0.1F, -0.6F));
    const vec3s out = glms_vec3_normalize(XYZ(-0.1F, 0.9F, 0.35F));
    const vec3s above = glms_vec3_normalize(glms_vec3_cross(out, back));
    for (int i = 0; i < 2 * count; i++) {
        bool is_covert = i >= count;
        float along = (float)(i % count) / (float)(count - 1);
        bool on_hand = along > 0.5F;
        vec3s base = on_hand ? glms_vec3_lerp(wrist, finger, 2 * along - 1)
                             : glms_vec3_lerp(shoulder, wrist, 2 * along);
        vec3s direction = glms_vec3_normalize(glms_vec3_lerp(back, out, along * along * along));
        float length = (1.7F + 0.9F * sinf(along * 2.5F)) * (is_covert ? 0.55F : 1);
        vec3s across = glms_vec3_scale(moved(glms_vec3_cross(direction, above), above, 0.15F), 0.21F);
        model->bone = on_hand ? bones->hand[side] : bones->arm[side];
        shape_ribbon(model, (ribbon){.base = on_side(moved(base, above, is_covert ? 0.08F : 0), side),
                                     .reach = on_side(glms_vec3_scale(direction, length), side),
                                     .half_width = on_side(across, side),
                                     .normal = on_side(moved(above, UP, 1), side)});
    }
}

void shape_roost(shape *model)
{
    gryphon_bones bones = add_bones(model);
    add_nest(model);
    add_eyes(model, &bones); /* dark, like the stump */
    add_lion(model, &bones);
    add_eagle(model, &bones);
    add_beak_and_talons(model, &bones);
    shape_paint(model, PAINT_FEATHER);
    add_wing(model, &bones, 0);
    add_wing(model, &bones, 1);
}
