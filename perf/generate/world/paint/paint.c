#include "paint.h"

#include <math.h>

/* A mottled surface, with dark seams and patches of another colour. */
typedef struct grain {
    uint32_t across, down; /* features */
    float seams;           /* how dark, 0 to 1 */
    float patches;         /* how common, 0 to 1 */
    color patch;
} grain;

typedef struct picture {
    const char *name;
    uint32_t size;
    gen_encoding encoding;
    color dark, light;
    void (*draw)(canvas *on); /* over the grain; optional */
    grain grain;              /* none leaves the canvas clear */
} picture;

static void draw_grain(canvas *on, const grain *look)
{
    for (uint32_t y = 0; y < on->size; y++) {
        for (uint32_t x = 0; x < on->size; x++) {
            float broad = canvas_noise(on, x, y, look->across, look->down);
            float middle = canvas_noise(on, x, y, look->across * 4, look->down * 4);
            float fine = canvas_noise(on, x, y, on->size / 4, on->size / 4);
            float seam = 1 - ramp(fabsf(0.8F * broad + 0.2F * middle - 0.5F), 0, 0.07F);
            color value = canvas_tone(on, 0.45F * broad + 0.35F * middle + 0.2F * fine - look->seams * seam);
            float patch = ramp(0.6F * broad + 0.3F * middle + 0.1F * fine - look->patches, 0, -0.08F);
            canvas_set(on, x, y, color_blend(value, look->patch, patch * (0.7F + 0.3F * fine)), 1);
        }
    }
}

static void draw_flame(canvas *on)
{
    for (uint32_t y = 0; y < on->size; y++) {
        for (uint32_t x = 0; x < on->size; x++) {
            float heat = 0.7F * canvas_noise(on, x, y, 8, 2) + 0.3F * canvas_noise(on, x, y, 16, 8);
            canvas_set(on, x, y, canvas_tone(on, ramp(heat, 0.4F, 0.8F)), ramp(heat, 0.25F, 0.55F));
        }
    }
}

static void scatter_strokes(canvas *on, int count, leaf stroke, float spread)
{
    float angle = stroke.angle;
    for (int i = 0; i < count; i++) {
        stroke.x = roll(&on->dice, 0, 1);
        stroke.y = roll(&on->dice, 0, 1);
        stroke.angle = angle + roll(&on->dice, -spread, spread);
        stroke.color = canvas_tone(on, roll(&on->dice, 0.3F, 1.15F));
        canvas_leaf(on, stroke);
    }
}

static void draw_straw(canvas *on)
{
    scatter_strokes(on, 700, (leaf){.length = 0.4F, .width = 0.016F}, 0.5F);
}

static void draw_plumage(canvas *on)
{
    scatter_strokes(on, 500, (leaf){.angle = TAU / 2, .length = 0.24F, .width = 0.09F}, 0.15F);
}

static void draw_spray(canvas *on)
{
    const int count = 330;
    for (int i = 0; i < count; i++) {
        float bearing = roll(&on->dice, 0, TAU);
        float reach = (0.33F + 0.045F * sinf(5 * bearing)) * sqrtf(roll(&on->dice, 0, 1));
        float angle = bearing + roll(&on->dice, -0.8F, 0.8F);
        color tone = canvas_tone(on, 0.75F * (float)i / (float)count + roll(&on->dice, 0, 0.3F));
        canvas_leaf(on, (leaf){0.5F + reach * sinf(bearing), 0.5F - reach * cosf(bearing), angle, 0.115F,
                               0.062F, tone});
    }
}

/* Pairs of leaflets up a stem, shorter towards its tip. */
static void draw_pinnate(canvas *on, int pairs, float width, float sweep, float tone)
{
    for (int i = 0; i < 2 * pairs; i++) {
        float along = (float)(i - i % 2) / (float)(2 * pairs);
        float length = 0.5F * ramp(along, -0.35F, 0.25F) * (1.12F - along) * roll(&on->dice, 0.85F, 1.1F);
        float angle = (i % 2 ? sweep : -sweep) * (1 - 0.5F * along * along);
        color value = canvas_tone(on, tone + 0.35F * along + roll(&on->dice, 0, 0.3F));
        canvas_leaf(on, (leaf){0.5F, 0.97F - 0.88F * along, angle, length, width, value});
    }
    canvas_leaf(on, (leaf){0.5F, 1, 0, 0.95F, 0.02F, on->dark});
}

static void draw_needles(canvas *on)
{
    draw_pinnate(on, 16, 0.1F, 1.05F, 0);
    draw_pinnate(on, 60, 0.018F, 0.85F, 0.3F);
}

static void draw_fern(canvas *on)
{
    draw_pinnate(on, 15, 0.062F, 1.2F, 0.3F);
}

static void draw_grass(canvas *on)
{
    for (int i = 0; i < 110; i++) {
        float off_center = roll(&on->dice, -0.3F, 0.3F);
        float angle = off_center * 0.6F + roll(&on->dice, -0.1F, 0.1F);
        float length = roll(&on->dice, 0.35F, 0.9F - fabsf(off_center));
        color tone = canvas_tone(on, roll(&on->dice, 0.2F, 1));
        canvas_leaf(on, (leaf){0.5F + off_center, 0.99F, angle, length, 0.035F, tone});
    }
}

static void draw_star(canvas *on, float x, float y, int points, float radius, color value)
{
    for (int i = 0; i < points; i++)
        canvas_leaf(on, (leaf){x, y, TAU * (float)i / (float)points, radius, radius * 0.6F, value});
}

static void draw_flowers(canvas *on)
{
    static const color petals[] = {{255, 250, 240}, {250, 210, 70}, {175, 130, 235}};
    draw_grass(on);
    for (uint32_t i = 0; i < 15; i++) {
        float x = roll(&on->dice, 0.14F, 0.86F);
        float y = roll(&on->dice, 0.15F, 0.55F);
        canvas_leaf(on, (leaf){x, y, TAU / 2, 0.95F - y, 0.02F, on->dark});
        draw_star(on, x, y, 6, 0.085F, petals[i % GEN_COUNT(petals)]);
        draw_star(on, x, y, 6, 0.025F, (color){240, 150, 30});
    }
}

static void draw_feather(canvas *on)
{
    for (uint32_t y = 0; y < on->size; y++) {
        for (uint32_t x = 0; x < on->size; x++) {
            float along = 1 - ((float)y + 0.5F) / (float)on->size;
            float out = fabsf(2 * ((float)x + 0.5F) / (float)on->size - 1);
            float tone = 0.75F * ramp(along, 0.35F, 1) + 0.2F * canvas_noise(on, x, y, 2, 32) - 0.2F * out;
            bool is_inside = out * out < 0.92F - powf(along, 8);
            canvas_set(on, x, y, canvas_tone(on, out < 0.07F ? 0.8F : tone + 0.1F), is_inside ? 1 : 0);
        }
    }
}

/* Swallow-tailed, with a hem and a star. */
static void draw_banner(canvas *on)
{
    for (uint32_t y = 0; y < on->size; y++) {
        for (uint32_t x = 0; x < on->size; x++) {
            float out = fabsf(2 * (float)x / (float)on->size - 1);
            float to_end = (float)y / (float)on->size - 0.22F * (1 - out);
            bool is_hem = out > 0.82F || to_end < 0.05F;
            canvas_set(on, x, y, is_hem ? on->light : on->dark, to_end > 0 ? 1 : 0);
        }
    }
    draw_star(on, 0.5F, 0.62F, 8, 0.24F, on->light);
}

static void draw_puffs(canvas *on)
{
    for (uint32_t y = 0; y < on->size; y++) {
        for (uint32_t x = 0; x < on->size; x++) {
            float cell = (float)on->size / 2;
            float out = hypotf(fmodf((float)x + 0.5F, cell) / cell * 2 - 1,
                               fmodf((float)y + 0.5F, cell) / cell * 2 - 1);
            float billow = 0.65F * canvas_noise(on, x, y, 8, 8) + 0.35F * canvas_noise(on, x, y, 16, 16);
            canvas_set(on, x, y, canvas_tone(on, billow), ramp(out + 0.55F * (1 - billow), 0.95F, 0.3F));
        }
    }
}

static void draw_glow(canvas *on)
{
    for (uint32_t y = 0; y < on->size; y++) {
        for (uint32_t x = 0; x < on->size; x++) {
            float half = (float)on->size / 2;
            float out = hypotf(((float)x + 0.5F) / half - 1, ((float)y + 0.5F) / half - 1);
            canvas_set(on, x, y, on->light, ramp(out, 0.95F, 0));
        }
    }
}

/* clang-format off */
static const picture pictures[PAINT_COUNT] = {
    [PAINT_BARK] = {"Bark", 512, GEN_DXT1, {58, 42, 30}, {142, 108, 74}, .grain = {16, 2, 0.5F, 0.2F, {78, 96, 48}}},
    [PAINT_BIRCH] = {"Birch", 256, GEN_DXT1, {190, 184, 168}, {250, 246, 234}, .grain = {4, 16, 0, 0.36F, {48, 42, 38}}},
    [PAINT_STONE] = {"Stone", 512, GEN_DXT1, {98, 98, 102}, {190, 184, 170}, .grain = {4, 4, 0.15F, 0.36F, {92, 120, 58}}},
    [PAINT_CLIFF] = {"Cliff", 2048, GEN_DXT1, {104, 98, 94}, {204, 190, 166}, .grain = {8, 32, 0.3F, 0.36F, {78, 112, 52}}},
    [PAINT_TIMBER] = {"Timber", 512, GEN_DXT1, {104, 74, 46}, {196, 156, 106}, .grain = {16, 1, 0.3F, 0, {0}}},
    [PAINT_STRAW] = {"Straw", 256, GEN_DXT1, {104, 72, 32}, {226, 188, 100}, draw_straw, {4, 4, 0, 0, {0}}},
    [PAINT_TOADSTOOL] = {"Toadstool", 256, GEN_DXT1, {160, 30, 24}, {232, 76, 44}, .grain = {16, 8, 0, 0.33F, {255, 246, 226}}},
    [PAINT_FUR] = {"Fur", 256, GEN_DXT1, {164, 112, 54}, {226, 178, 104}, .grain = {16, 4, 0, 0, {0}}},
    [PAINT_PLUMAGE] = {"Plumage", 256, GEN_DXT1, {226, 218, 204}, {255, 255, 250}, draw_plumage, {4, 4, 0, 0, {0}}},
    [PAINT_HORN] = {"Horn", 64, GEN_DXT1, {222, 150, 30}, {255, 208, 72}, .grain = {2, 4, 0, 0, {0}}},
    [PAINT_FLAME] = {"Flame", 128, GEN_DXT5, {240, 70, 10}, {255, 214, 80}, draw_flame, {0}},
    [PAINT_WATER] = {"Water", 64, GEN_DXT1, {30, 84, 112}, {84, 150, 176}, .grain = {4, 4, 0, 0.25F, {196, 224, 232}}},
    [PAINT_LEAVES] = {"Leaves", 512, GEN_DXT1_ALPHA, {38, 80, 32}, {138, 186, 66}, draw_spray, {0}},
    [PAINT_AUTUMN] = {"Autumn", 512, GEN_DXT1_ALPHA, {164, 78, 24}, {250, 200, 66}, draw_spray, {0}},
    [PAINT_BLOSSOM] = {"Blossom", 512, GEN_DXT1_ALPHA, {186, 92, 128}, {255, 212, 224}, draw_spray, {0}},
    [PAINT_NEEDLES] = {"Needles", 512, GEN_DXT1_ALPHA, {24, 62, 44}, {88, 144, 82}, draw_needles, {0}},
    [PAINT_FERN] = {"Fern", 512, GEN_DXT5, {40, 88, 36}, {124, 184, 72}, draw_fern, {0}},
    [PAINT_GRASS] = {"Grass", 256, GEN_DXT3, {74, 118, 44}, {176, 200, 92}, draw_grass, {0}},
    [PAINT_FLOWERS] = {"Flowers", 512, GEN_DXT5, {58, 106, 42}, {138, 180, 76}, draw_flowers, {0}},
    [PAINT_FEATHER] = {"Feather", 128, GEN_DXT5, {112, 68, 36}, {255, 240, 210}, draw_feather, {0}},
    [PAINT_BANNER] = {"Banner", 256, GEN_DXT3, {36, 70, 168}, {246, 200, 76}, draw_banner, {0}},
    [PAINT_PUFFS] = {"Puffs", 128, GEN_DXT5, {196, 196, 196}, {255, 255, 255}, draw_puffs, {0}},
    [PAINT_GLOW] = {"Glow", 64, GEN_DXT5, {255, 255, 255}, {255, 255, 255}, draw_glow, {0}},
};
/* clang-format on */

const char *paint_name(paint which)
{
    return pictures[which].name;
}

gen_bytes paint_blp(uint32_t which, const texture_form *form)
{
    const picture *look = &pictures[which];
    canvas on = canvas_create(look->size, form, look->dark, look->light, which);
    if (look->grain.across) {
        draw_grain(&on, &look->grain);
    } else {
        /* Clear pixels have a colour too, which filtering mixes into the edges. */
        color clear = canvas_tone(&on, 0.5F);
        for (uint32_t i = 0; i < on.size * on.size; i++)
            canvas_set(&on, i, i / on.size, clear, 0);
    }
    if (look->draw)
        look->draw(&on);
    return canvas_finish(&on, look->encoding, form);
}
