#include "surfaces.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LEAST_PIXELS 256 /* at real weight */
#define UNLIT 0x1
#define TWO_SIDED 0x4

/* Courses of blocks, each half a block along from the last. */
typedef struct bond {
    const char *name;
    uint32_t flags; /* of its material */
    uint32_t size;  /* pixels */
    color dark, light;
    uint32_t across, down; /* blocks; 1 by 1 has no joints */
    uint32_t grain_across, grain_down;
    float overlap; /* how much each course shades the top of the next */
} bond;

static const bond bonds[SURFACE_COUNT] = {
    [PLASTER] = {"Plaster", 0, 256, {204, 188, 156}, {250, 242, 220}, 1, 1, 8, 8, 0},
    [BEAMS] = {"Beams", 0, 128, {48, 32, 22}, {112, 76, 48}, 1, 1, 16, 16, 0},
    [BOARDS] = {"Boards", 0, 256, {84, 56, 34}, {198, 150, 98}, 1, 8, 4, 64, 0},
    [MASONRY] = {"Masonry", 0, 256, {70, 68, 68}, {190, 182, 168}, 4, 8, 16, 16, 0},
    [SHINGLES] = {"Shingles", TWO_SIDED, 256, {84, 34, 28}, {214, 104, 68}, 8, 8, 64, 8, 0.45F},
    [LAMPLIT_GLASS] = {"LamplitGlass", UNLIT, 32, {240, 160, 56}, {255, 232, 150}, 1, 1, 4, 4, 0},
    [DAYLIT_GLASS] = {"DaylitGlass", UNLIT, 32, {160, 196, 232}, {232, 244, 255}, 1, 1, 4, 4, 0},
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

static gen_bytes surface_blp(uint32_t which, const texture_form *form)
{
    const bond *look = &bonds[which];
    canvas on = canvas_create(look->size, form, look->dark, look->light, which);
    for (uint32_t y = 0; y < on.size; y++)
        for (uint32_t x = 0; x < on.size; x++)
            canvas_set(&on, x, y, canvas_tone(&on, tone_at(&on, look, x, y)), 1);
    return canvas_finish(&on, GEN_DXT1, form);
}

bool surfaces_save(surfaces *out, const char *folder, const char *house_path, texture_cache *textures,
                   dice *own)
{
    bool saved = true;
    for (uint32_t which = 0; saved && which < SURFACE_COUNT; which++) {
        const subject picture = {surface_blp, which};
        char *path = out->paths[which];
        out->materials[which] = (gen_wall_material){.textures = {path}, .flags = bonds[which].flags};
        if (own && which < LAMPLIT_GLASS) {
            (void)snprintf(path, sizeof *out->paths, "%.*s%s.blp", (int)(strlen(house_path) - strlen(".wmo")),
                           house_path, bonds[which].name);
            const texture_form *form = textures_choose_form(own, LEAST_PIXELS);
            saved = gen_save_and_free(folder, path, textures_tinted(textures, picture, form, own));
        } else {
            (void)snprintf(path, sizeof *out->paths, "World\\wmo\\Storm\\%s.blp", bonds[which].name);
            const gen_bytes file = textures_plain(textures, picture, NULL);
            saved = gen_save(folder, path, &file);
        }
    }
    return saved;
}
