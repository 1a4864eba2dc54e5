#include "effects.h"
#include "shapes.h"

enum {
    ROCK_FACES = 22
};

/* A ball with flat faces cut off it, stretched to `radii`. */
static void add_rock(shape *model, vec3s center, vec3s radii, uint32_t sides)
{
    vec3s faces[ROCK_FACES];
    for (int i = 0; i < ROCK_FACES; i++) {
        faces[i] = shape_any_direction(model);
        faces[i] = glms_vec3_scale(faces[i], roll(&model->dice, 1.08F, 1.45F));
    }
    uint32_t rows = sides / 2 + 1;
    for (uint32_t row = 0; row < rows; row++) {
        float v = (float)row / (float)(rows - 1);
        for (uint32_t side = 0; side <= sides; side++) {
            vec3s level = compass(TAU * (float)(side % sides) / (float)sides);
            vec3s out = moved(XYZ(0, 0, -cosf(v * TAU / 2)), level, sinf(v * TAU / 2));
            float cut = 1;
            for (int i = 0; i < ROCK_FACES; i++)
                cut = glm_max(cut, glms_vec3_dot(out, faces[i]));
            shape_vertex(model, moved(center, glms_vec3_mul(out, radii), 1 / cut), out,
                         2 * (float)side / (float)sides, v);
        }
    }
    shape_rings(model, sides + 1, rows);
}

void shape_boulders(shape *model)
{
    float size = roll(&model->dice, 1.6F, 3.2F);
    shape_paint(model, PAINT_STONE);
    add_rock(model, XYZ(0, 0, size * 0.2F), XYZ(size * 1.25F, size, size * 0.85F), 20);
    for (int i = 0; i < 2; i++) {
        float small = size * roll(&model->dice, 0.25F, 0.55F);
        vec3s center = glms_vec3_scale(compass(roll(&model->dice, 0, TAU)), size * 1.2F);
        add_rock(model, center, XYZ(small, small, small * 0.8F), 12);
    }
}

void shape_menhir(shape *model)
{
    shape_paint(model, PAINT_STONE);
    add_rock(model, XYZ(0, 0, 1.4F), XYZ(1, 1.5F, roll(&model->dice, 4, 5)), 30);
}

void shape_crag(shape *model)
{
    const uint32_t sides = 256;
    const uint32_t rows = 240;
    uint32_t seed = roll_below(&model->dice, UINT32_MAX);
    shape_paint(model, PAINT_CLIFF);
    for (uint32_t row = 0; row < rows; row++) {
        float v = (float)row / (float)(rows - 1);
        float girth = (22 + 26 * (1 - v) * (1 - v)) * sqrtf(1 - powf(v, 14));
        for (uint32_t side = 0; side <= sides; side++) {
            float u = (float)side / (float)sides;
            float rough = 0.6F + 0.5F * noise(seed, u * 8, v * 4, 8, 8) +
                          0.2F * noise(seed, u * 32, v * 9, 32, 16) +
                          0.1F * noise(seed, u * 16, v * 50, 16, 64);
            vec3s at = moved(XYZ(0, 0, 125 * v - 20), compass(TAU * (float)(side % sides) / (float)sides),
                             girth * rough);
            shape_vertex(model, at, UP, 2 * u, v);
        }
    }
    shape_rings(model, sides + 1, rows);
}

static void add_post(shape *model, vec3s foot, float height, float radius)
{
    const knot post[] = {{moved(foot, UP, -1), radius},
                         {moved(foot, UP, height - radius), radius},
                         {moved(foot, UP, height), 0}};
    shape_tube(model, (tube){GEN_ARRAY(post), .sides = 8});
}

void shape_fence(shape *model)
{
    shape_paint(model, PAINT_TIMBER);
    for (int i = 0; i < 2; i++)
        add_post(model, XYZ(FENCE_YARDS / 2 * (float)i, 0, 0), roll(&model->dice, 2.1F, 2.4F), 0.2F);
    for (int i = 0; i < 3; i++) {
        float z = 0.55F + 0.55F * (float)i;
        float sag = roll(&model->dice, -0.1F, 0.1F);
        const knot rail[] = {{XYZ(-0.3F, 0.2F, z), 0},
                             {XYZ(-0.2F, 0.2F, z), 0.11F},
                             {XYZ(FENCE_YARDS / 2, 0.2F, z + sag), 0.13F},
                             {XYZ(FENCE_YARDS + 0.2F, 0.2F, z), 0.11F},
                             {XYZ(FENCE_YARDS + 0.3F, 0.2F, z), 0}};
        shape_tube(model, (tube){GEN_ARRAY(rail), .sides = 8});
    }
}

void shape_campfire(shape *model)
{
    shape_paint(model, PAINT_STONE);
    for (int i = 0; i < 10; i++)
        add_rock(model, moved(XYZ(0, 0, 0.1F), compass(TAU * (float)i / 10), 1.6F), XYZ(0.55F, 0.55F, 0.45F),
                 8);
    shape_paint(model, PAINT_BARK);
    for (int i = 0; i < 6; i++) {
        vec3s foot = moved(XYZ(0, 0, -0.1F), compass(TAU * (float)i / 6), 1.2F);
        shape_tube(model, (tube){GEN_ITEMS(knot, {foot, 0.2F}, {XYZ(0, 0, 1.2F), 0.1F}), .sides = 6});
    }
    shape_paint(model, PAINT_FLAME);
    for (int i = 0; i < 4; i++) {
        vec3s foot = glms_vec3_scale(compass(TAU * (float)i / 3), i ? 0.45F : 0);
        float height = i ? roll(&model->dice, 1.8F, 2.5F) : 3.4F;
        const knot tongue[] = {{foot, 0.3F},
                               {moved(foot, UP, height * 0.25F), height * 0.22F},
                               {moved(foot, UP, height * 0.6F), height * 0.1F},
                               {moved(foot, UP, height), 0}};
        shape_tube(model, (tube){GEN_ARRAY(tongue), .sides = 8, .rings = 2});
    }
    effects_add_fire(model);
}

void shape_waterfall(shape *model)
{
    shape_paint(model, PAINT_STONE);
    add_rock(model, XYZ(-2.5F, 0, 2), XYZ(3.4F, 4, WATERFALL_HEIGHT - 0.5F), 24);
    for (int side = -1; side <= 1; side += 2)
        add_rock(model, XYZ(-2, 3.2F * (float)side, 2), XYZ(2.8F, 2.4F, WATERFALL_HEIGHT + (float)side), 16);
    for (int i = -4; i <= 4; i++)
        add_rock(model, moved(XYZ(WATERFALL_REACH, 0, 0), compass(0.52F * (float)i), 3.6F),
                 XYZ(1.3F, 1.3F, 1.5F), 8);
    shape_paint(model, PAINT_WATER);
    for (int corner = 0; corner < 4; corner++) {
        float u = corner & 1 ? 1 : -1;
        float v = corner & 2 ? 1 : -1;
        shape_vertex(model, XYZ(WATERFALL_REACH + 2.9F * u, 2.9F * v, WATERFALL_POOL), UP, u, v);
    }
    shape_grid(model, 2, 2);
    effects_add_waterfall(model);
}

void shape_wisp_stone(shape *model)
{
    shape_menhir(model);
    effects_add_wisps(model);
}

void shape_banner(shape *model)
{
    const uint32_t segments = 6;
    const vec3s hoist = XYZ(0.1F, 0, 7.6F);
    const vec3s fly = XYZ(4.2F, 0, -0.5F);
    shape_paint(model, PAINT_BANNER);
    shape_ribbon(model,
                 (ribbon){hoist, fly, .half_width = UP, .normal = XYZ(0, 0.6F, 1), .segments = segments});
    /* Each stretch of cloth trails the one before, which sends a wave along it. */
    for (uint32_t i = 0; i < segments; i++) {
        float along = (float)i / (float)segments;
        uint8_t bone = shape_swing(
            model, (swing){model->bone, moved(hoist, fly, along), UP, 0.2F + 0.4F * along, along});
        shape_vertex_at(model, 2 * i + 2)->bones[0] = shape_vertex_at(model, 2 * i + 3)->bones[0] = bone;
    }
    model->bone = 0;
    shape_paint(model, PAINT_TIMBER);
    add_post(model, XYZ(0, 0, 0), 9, 0.13F);
}
