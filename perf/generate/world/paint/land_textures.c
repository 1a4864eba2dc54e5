/* The pictures of the ground and of water. They repeat every few yards, so their features are small. */
#include "canvas.h"
#include "world/land.h"

#include <math.h>

enum {
    GROUND_PIXELS = 256,
    WATER_PIXELS = 128
};

typedef struct surface {
    color dark, light;
    float cracks; /* how dark, 0 to 1 */
    int strokes;
    float stroke_length, stroke_width;
} surface;

const char *land_textures[LAND_TEXTURES] = {
    [LAND_GRASS] = "Tileset\\Storm\\Grass.blp",
    [LAND_FOREST_FLOOR] = "Tileset\\Storm\\ForestFloor.blp",
    [LAND_ROCK] = "Tileset\\Storm\\Rock.blp",
    [LAND_SAND] = "Tileset\\Storm\\Sand.blp",
};

static const surface surfaces[LAND_TEXTURES] = {
    [LAND_GRASS] = {{66, 102, 40}, {128, 164, 70}, 0, 2600, 0.06F, 0.008F},
    [LAND_FOREST_FLOOR] = {{52, 60, 32}, {112, 108, 54}, 0, 900, 0.04F, 0.02F},
    [LAND_ROCK] = {{100, 96, 90}, {168, 160, 144}, 0.35F, 0, 0, 0},
    [LAND_SAND] = {{164, 142, 98}, {212, 192, 142}, 0, 300, 0.014F, 0.012F},
};

gen_bytes land_texture_blp(uint32_t which, const texture_form *form)
{
    const surface *look = &surfaces[which];
    canvas on = canvas_create(GROUND_PIXELS, form, look->dark, look->light, which);
    for (uint32_t y = 0; y < on.size; y++) {
        for (uint32_t x = 0; x < on.size; x++) {
            float broad = canvas_noise(&on, x, y, 8, 8);
            float middle = canvas_noise(&on, x, y, 32, 32);
            float crack = ramp(fabsf(0.85F * broad + 0.15F * middle - 0.5F), 0.05F, 0);
            float tone = 0.25F * broad + 0.4F * middle + 0.35F * canvas_noise(&on, x, y, 128, 128);
            canvas_set(&on, x, y, canvas_tone(&on, tone - look->cracks * crack), 1);
        }
    }
    for (int i = 0; i < look->strokes; i++) {
        leaf stroke = {.length = look->stroke_length, .width = look->stroke_width};
        stroke.x = roll(&on.dice, 0, 1);
        stroke.y = roll(&on.dice, 0, 1);
        stroke.angle = roll(&on.dice, 0, TAU);
        stroke.color = canvas_tone(&on, roll(&on.dice, 0.1F, 1.1F));
        canvas_leaf(&on, stroke);
    }
    return canvas_finish(&on, GEN_DXT1, form);
}

/* Glints on black, as the game's are: a renderer adds them to the colour of the water. Two fields of noise
 * take turns, so that the last frame leads into the first. */
gen_bytes land_water_blp(uint32_t frame)
{
    uint8_t pixels[WATER_PIXELS * WATER_PIXELS * 4];
    canvas on = {pixels, WATER_PIXELS, {0, 0, 0}, {36, 44, 48}, {0}};
    float turn = TAU * (float)frame / LAND_WATER_FRAMES;
    const float shares[2] = {cosf(turn), sinf(turn)};
    for (uint32_t y = 0; y < on.size; y++) {
        for (uint32_t x = 0; x < on.size; x++) {
            float swell = shares[0] * (canvas_noise(&on, x, y, 8, 16) - 0.5F) +
                          shares[1] * (canvas_noise(&on, x, y, 16, 8) - 0.5F);
            float glint = ramp(swell + 0.5F * canvas_noise(&on, x, y, 32, 32), 0.2F, 0.8F);
            canvas_set(&on, x, y, canvas_tone(&on, glint), 1);
        }
    }
    return gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = on.size, .rgba = on.rgba});
}
