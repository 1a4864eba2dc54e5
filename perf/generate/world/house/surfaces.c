#include "surfaces.h"

#include "world/paint/canvas.h"

#include <generate/blp.h>
#include <math.h>

#define FOLDER "World\\wmo\\Storm\\"
#define UNLIT 0x1
#define TWO_SIDED 0x4

const gen_wall_material surface_materials[SURFACE_COUNT] = {
    [PLASTER] = {.textures = {FOLDER "Plaster.blp"}},
    [BEAMS] = {.textures = {FOLDER "Beams.blp"}},
    [BOARDS] = {.textures = {FOLDER "Boards.blp"}},
    [MASONRY] = {.textures = {FOLDER "Masonry.blp"}},
    [SHINGLES] = {.textures = {FOLDER "Shingles.blp"}, .flags = TWO_SIDED},
    [LAMPLIT_GLASS] = {.textures = {FOLDER "LamplitGlass.blp"}, .flags = UNLIT},
    [DAYLIT_GLASS] = {.textures = {FOLDER "DaylitGlass.blp"}, .flags = UNLIT},
};

/* Courses of blocks, each half a block along from the last. */
typedef struct bond {
    uint32_t size; /* pixels */
    color dark, light;
    uint32_t across, down; /* blocks; 1 by 1 has no joints */
    uint32_t grain_across, grain_down;
    float overlap; /* how much each course shades the top of the next */
} bond;

static const bond bonds[SURFACE_COUNT] = {
    [PLASTER] = {256, {204, 188, 156}, {250, 242, 220}, 1, 1, 8, 8, 0},
    [BEAMS] = {128, {48, 32, 22}, {112, 76, 48}, 1, 1, 16, 16, 0},
    [BOARDS] = {256, {84, 56, 34}, {198, 150, 98}, 1, 8, 4, 64, 0},
    [MASONRY] = {256, {70, 68, 68}, {190, 182, 168}, 4, 8, 16, 16, 0},
    [SHINGLES] = {256, {84, 34, 28}, {214, 104, 68}, 8, 8, 64, 8, 0.45F},
    [LAMPLIT_GLASS] = {32, {240, 160, 56}, {255, 232, 150}, 1, 1, 4, 4, 0},
    [DAYLIT_GLASS] = {32, {160, 196, 232}, {232, 244, 255}, 1, 1, 4, 4, 0},
};

static float tone_at(const canvas *on, const bond *look, uint32_t x, uint32_t y)
{
    float grain = 0.7F * canvas_noise(on, x, y, look->grain_across, look->grain_down) +
                  0.3F * canvas_noise(on, x, y, on->size / 2, on->size / 2);
    if (look->down == 1)
        return 0.2F + 0.8F * grain;
    uint32_t width = on->size / look->across;
    uint32_t height = on->size / look->down;
    uint32_t along = (x + y / height * width / 2) % on->size;
    float to_joint = fminf(fminf((float)(along % width), (float)(width - 1 - along % width)),
                           fminf((float)(y % height), (float)(height - 1 - y % height)));
    float shade = look->overlap * (1 - (float)(y % height) / (float)height);
    return (0.35F + 0.35F * noise_corner(look->across, along / width, y / height) + 0.35F * grain -
            shade * shade * 2) *
           ramp(to_joint, -1, 2);
}

bool surfaces_save(const char *folder)
{
    bool saved = true;
    for (int which = 0; saved && which < SURFACE_COUNT; which++) {
        const bond *look = &bonds[which];
        gen_bytes pixels = {0};
        gen_append(&pixels, NULL, (size_t)look->size * look->size * 4);
        canvas on = {.rgba = pixels.data, .size = look->size, .dark = look->dark, .light = look->light};
        for (uint32_t y = 0; y < on.size; y++)
            for (uint32_t x = 0; x < on.size; x++)
                canvas_set(&on, x, y, canvas_tone(&on, tone_at(&on, look, x, y)), 1);
        saved =
            gen_save_and_free(folder, surface_materials[which].textures[0],
                              gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = on.size, .rgba = on.rgba}));
        gen_bytes_free(&pixels);
    }
    return saved;
}
