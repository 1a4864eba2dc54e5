#include "stage.h"

#include <generate/blp.h>

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#define PIXELS_A_PLACE 46.1
#define PIXELS_OF_TILT 4 /* the camera looks one degree north of straight down */

temp_dir stage_dir;

void stage_save_texture(const char *path, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha)
{
    uint8_t rgba[64][4];
    for (size_t i = 0; i < 64; i++)
        memcpy(rgba[i], (uint8_t[]){red, green, blue, alpha}, 4);
    gen_image image = {.encoding = GEN_RAW, .rgba = (const uint8_t *)rgba};
    cr_assert(gen_save_and_free(stage_dir.path, path, gen_blp(&image)));
}

void stage_set_up(void)
{
    stage_dir = temp_dir_create();
    stage_save_texture("red.blp", 200, 0, 0, 255);
    stage_save_texture("green.blp", 0, 200, 0, 255);
    stage_save_texture("blue.blp", 0, 0, 200, 255);
    stage_save_texture("grey.blp", 200, 200, 200, 255);
}

void stage_tear_down(void)
{
    temp_dir_remove(&stage_dir);
}

void stage_save_model(const char *path, gen_model model)
{
    cr_assert(gen_m2_save(&model, stage_dir.path, path));
}

void stage_save_tile(gen_tile tile)
{
    const gen_map map = {.tiles = {[32] = UINT64_C(1) << 32}};
    tile.col = tile.row = 32;
    cr_assert(gen_save_and_free(stage_dir.path, "World/Maps/stage/stage.wdt", gen_wdt(&map)));
    cr_assert(gen_save_and_free(stage_dir.path, "World/Maps/stage/stage_32_32.adt", gen_adt(&tile)));
}

gen_model stage_panel(const char *texture)
{
    static const gen_vertex corners[] = {{.position = {-4, -4}, .weights = {255}, .normal = {0, 0, 1}},
                                         {.position = {4, -4}, .weights = {255}, .normal = {0, 0, 1}},
                                         {.position = {-4, 4}, .weights = {255}, .normal = {0, 0, 1}},
                                         {.position = {4, 4}, .weights = {255}, .normal = {0, 0, 1}}};
    static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};
    static const gen_material unlit[] = {{.flags = 0x1}};
    gen_model panel = gen_static_model(272, texture, 1);
    panel.vertices.items = corners;
    panel.vertices.count = GEN_COUNT(corners);
    panel.indices.items = indices;
    panel.indices.count = GEN_COUNT(indices);
    panel.materials.items = unlit;
    panel.materials.count = 1;
    return panel;
}

pixel stage_pixel(const picture *image, double right, double up)
{
    return image->at[HEIGHT / 2 + PIXELS_OF_TILT - lround(PIXELS_A_PLACE * up)]
                    [WIDTH / 2 + lround(PIXELS_A_PLACE * right)];
}

viewer_run stage_script(const char *flags, const char *lines)
{
    gen_bytes bytes = {0};
    gen_append(&bytes, lines, strlen(lines));
    cr_assert(gen_save_and_free(stage_dir.path, "script", bytes));
    viewer_run run =
        viewer_shell(&stage_dir, "\"$VIEW\" --size %dx%d --script script %s", WIDTH, HEIGHT, flags);
    cr_assert_eq(run.status, 0, "%s", run.output);
    return run;
}
