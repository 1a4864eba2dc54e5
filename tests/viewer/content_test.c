/* roost-view on maps and buildings made for the test, whose every pixel is known. */
#include "screenshot.h"

#include <generate/blp.h>
#include <generate/building.h>

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define MAP "--data . --map test "
#define FROM_ABOVE MAP "--camera=-250,-233.33,144,0,-89 "
#define FIRST_COLUMN 4 /* of the six chunks across that picture */

static temp_dir dir;

static void save(const char *path, gen_bytes bytes)
{
    cr_assert(gen_save_and_free(dir.path, path, bytes));
}

/* Its left half has the first colour. */
static void save_texture(const char *path, const uint8_t left[4], const uint8_t right[4])
{
    uint8_t rgba[64][4];
    for (size_t i = 0; i < 64; i++)
        memcpy(rgba[i], i % 8 < 4 ? left : right, 4);
    save(path, gen_blp(&(gen_image){.encoding = GEN_RAW, .rgba = (const uint8_t *)rgba}));
}

static void make_textures(void)
{
    static const uint8_t red[] = {200, 0, 0, 255}, green[] = {0, 200, 0, 255}, blue[] = {0, 0, 200, 255};
    static const uint8_t grey[] = {200, 200, 200, 255}, clear[] = {200, 0, 0, 0};
    dir = temp_dir_create();
    save_texture("red.blp", red, red);
    save_texture("green.blp", green, green);
    save_texture("blue.blp", blue, blue);
    save_texture("grey.blp", grey, grey);
    save_texture("clear.blp", clear, clear);
    save_texture("halves.blp", red, green);
}

static void remove_files(void)
{
    temp_dir_remove(&dir);
}

TestSuite(content, .init = make_textures, .fini = remove_files, .timeout = 240);

/* Level ground, and a plateau from two tiles north on. */
static float height_at(const void *user, double x, double y)
{
    (void)user, (void)y;
    return x > 1100 ? 600 : 0;
}

/* One tile, 32,32, and one that only the horizon reaches. */
static void save_map(void (*paint)(const void *user, gen_chunk *chunk))
{
    const gen_map map = {.tiles = {[29] = UINT64_C(1) << 32, [32] = UINT64_C(1) << 32}, .flags = 0x2};
    save("World/Maps/test/test.wdt", gen_wdt(&map));
    save("World/Maps/test/test.wdl", gen_wdl(&map, height_at, NULL, NULL));
    save("World/Maps/test/test_32_32.adt",
         gen_adt(&(gen_tile){.col = 32,
                             .row = 32,
                             .ground = height_at,
                             .paint = paint,
                             .textures = GEN_ITEMS(char *, "red.blp", "green.blp", "grey.blp", "blue.blp")}));
}

/* In one of six columns of the picture, `down` pixels below its middle. */
static pixel in_column(const picture *image, int column, int down)
{
    return image->at[HEIGHT / 2 + down][(2 * column + 1) * WIDTH / 12];
}

static void paint_layers(const void *user, gen_chunk *chunk)
{
    (void)user;
    int column = (int)chunk->index % 16 - FIRST_COLUMN;
    chunk->layer_count = 4;
    for (uint32_t i = 0; i < 4; i++)
        chunk->layers[i].texture = i;
    if (column == 1)
        memset(chunk->alphas[0], 255, GEN_CHUNK_TEXELS / 2);
    if (column == 2)
        memset(chunk->alphas[2], 0x88, GEN_CHUNK_TEXELS);
    chunk->has_shadow = column == 3;
    memset(chunk->shadow, 255, sizeof chunk->shadow);
    chunk->has_colors = column == 4;
    memset(chunk->colors, 64, sizeof chunk->colors);
    chunk->holes = column == 5 ? UINT16_MAX : 0;
}

Test(content, terrain_has_its_layers_shadow_colours_and_holes)
{
    save_map(paint_layers);
    drawn counts = viewer_counts(&dir, FROM_ABOVE);
    picture image = last_screenshot();
    expect_color(in_column(&image, 0, 0), 211, 0, 0);
    expect_color(in_column(&image, 1, -10), 0, 209, 0);
    expect_color(in_column(&image, 1, 15), 211, 0, 0);
    expect_color(in_column(&image, 2, 0), 99, 0, 107);
    expect_color(in_column(&image, 3, 0), 148, 0, 0);
    expect_color(in_column(&image, 4, 0), 106, 0, 0);
    cr_expect(is_sky(in_column(&image, 5, 0)));
    /* The picture is 6 chunks by 5, and touches a few more. */
    cr_expect(counts.chunks >= 25 && counts.chunks <= 42, "%u", counts.chunks);
}

static void paint_odd_rows(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = 2;
    chunk->layers[1].texture = 1;
    memset(chunk->alphas[0], chunk->index / 16 % 2 ? 255 : 0, GEN_CHUNK_TEXELS);
}

Test(content, each_row_of_chunks_has_its_own_blending)
{
    save_map(paint_odd_rows);
    picture image = viewer_screenshot(&dir, FROM_ABOVE);
    for (int row = -2; row <= 2; row++) /* row 7 is in the middle */
        expect_color(in_column(&image, 2, row * HEIGHT / 5), row % 2 ? 211 : 0, row % 2 ? 0 : 209, 0);
}

/* A map of one tile, whose two textures have levels to stream. */
static void save_detailed_map(void)
{
    save("red.blp", gen_blp(&(gen_image){.encoding = GEN_RAW, .width = 256, .height = 128}));
    save("green.blp", gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 512, .seed = 1}));
    save_map(paint_odd_rows);
    save("World/Maps/test/test.wdt", gen_wdt(&(gen_map){.tiles = {[32] = UINT64_C(1) << 32}, .flags = 0x2}));
}

#define DETAIL_KB 480 /* of their levels above 64 pixels, at least */

Test(content, streamed_textures_look_the_same_and_far_ones_take_less_memory)
{
    static const char *const drivers[] = {"+GL_ARB_copy_image", "-GL_ARB_copy_image"};
    /* The first sees every level, from its feet to the skyline. */
    static const char *const cameras[] = {"-265,-250,2,0,-35", "-250,-250,900,0,-89"};
    save_detailed_map();
    for (unsigned is_far = 0; is_far < 2; is_far++) {
        drawn all = viewer_counts(&dir, MAP "--camera=%s --texture-streaming off", cameras[is_far]);
        picture expected = last_screenshot();
        for (size_t i = 0; i < GEN_COUNT(drivers); i++) {
            setenv("MESA_EXTENSION_OVERRIDE", drivers[i], 1);
            drawn streamed = viewer_counts(&dir, MAP "--camera=%s", cameras[is_far]);
            picture actual = last_screenshot();
            cr_expect_eq(share_changed(&expected, &actual, (region){0, 0, WIDTH, HEIGHT}), 0, "%s",
                         drivers[i]);
            unsigned saved_kb = all.texture_kb - streamed.texture_kb;
            cr_expect(is_far ? saved_kb >= DETAIL_KB && saved_kb < all.texture_kb : saved_kb == 0,
                      "%s: %u of %u KB", drivers[i], streamed.texture_kb, all.texture_kb);
        }
    }
}

static unsigned texture_kb_after(unsigned frames, const char *streaming)
{
    viewer_run run =
        viewer_shell(&dir,
                     "\"$VIEW\" " FROM_ABOVE "--measure teleport --mode sync --size 8x8 --hz 1000 "
                     "--detail-yards 200 --frames %u --texture-streaming %s",
                     frames, streaming);
    const char *text = strstr(run.output, "uploaded, ");
    cr_assert(run.status == 0 && text, "%s", run.output);
    return (unsigned)strtoul(text + strlen("uploaded, "), NULL, 10);
}

Test(content, a_jump_leaves_a_small_map_and_its_cached_textures_give_memory_back)
{
    save_detailed_map();
    unsigned whole_kb = texture_kb_after(100, "off"), cached_kb = texture_kb_after(200, "off");
    cr_expect_eq(texture_kb_after(100, "on"), whole_kb);
    cr_expect_eq(texture_kb_after(200, "on --cache-mb 0"), 0);
    cr_expect_leq(texture_kb_after(200, "on") + DETAIL_KB, cached_kb);
}

static void paint_liquids(const void *user, gen_chunk *chunk)
{
    (void)user;
    static const uint16_t ids[] = {1, 1, 2, 3, 4}; /* water, water, ocean, magma and slime */
    uint32_t column = chunk->index % 16 - FIRST_COLUMN;
    chunk->layer_count = 1;
    if (column >= GEN_COUNT(ids))
        return;
    chunk->liquid_count = 1;
    chunk->liquids[0] = (gen_liquid){.id = ids[column], .level = 1};
    memset(chunk->liquids[0].depths, column == 1 || column == 2 ? 255 : 0, sizeof chunk->liquids[0].depths);
}

Test(content, water_clouds_with_depth_and_magma_and_slime_are_opaque)
{
    save_map(paint_liquids);
    picture image = viewer_screenshot(&dir, FROM_ABOVE);
    expect_color(in_column(&image, 0, 0), 155, 40, 43);
    expect_color(in_column(&image, 1, 0), 34, 59, 98);
    expect_color(in_column(&image, 2, 0), 14, 42, 87);
    expect_color(in_column(&image, 3, 0), 242, 89, 13);
    expect_color(in_column(&image, 4, 0), 89, 166, 26);
    expect_color(in_column(&image, 5, 0), 211, 0, 0);
}

Test(content, the_horizon_stands_in_the_fog_beyond_the_tiles)
{
    const region plateau = {150, 60, 170, 100};
    save_map(paint_liquids);
    picture with = viewer_screenshot(&dir, MAP "--camera=-266,-266,50,0,0");
    picture without = viewer_screenshot(&dir, MAP "--camera=-266,-266,50,0,0 --horizon-radius 0");
    cr_expect_eq(share_where(&without, plateau, is_sky), 1);
    cr_expect_gt(share_changed(&with, &without, plateau), 0.5);
    cr_expect_gt(with.at[80][160].r, 110, "the fog is missing");
}

enum {
    UNLIT = 0x1,
    TWO_SIDED = 0x4,
    CLAMP_U = 0x40
};

/* Six panels that fill the picture's columns, before a blue wall. Those with `faces_away` show their backs.
 */
static picture show_panels(const gen_wall_material materials[6], uint32_t group_flags, bool faces_away)
{
    gen_wall_material all[7] = {[6] = {.textures = {"blue.blp"}, .flags = UNLIT}};
    gen_quad quads[7];
    memcpy(all, materials, 6 * sizeof *all);
    for (int i = 0; i < 6; i++) {
        float left = 24 - 8 * (float)i;
        quads[i] = gen_quad_at((float[]){0, faces_away ? left - 8 : left, -8},
                               (float[]){0, faces_away ? 8 : -8, 0}, (float[]){0, 0, 16});
        quads[i].material = (uint16_t)i;
        memcpy(quads[i].light, (uint8_t[]){32, 64, 96, 0, 32, 64, 96, 0, 32, 64, 96, 0, 32, 64, 96, 0}, 16);
    }
    quads[6] = gen_quad_at((float[]){1, 30, -10}, (float[]){0, -60, 0}, (float[]){0, 0, 20});
    quads[6].material = 6;
    const gen_group group = {.flags = group_flags,
                             .quads = GEN_ARRAY(quads),
                             .extra_uv_sets = 1,
                             .has_light = true,
                             .has_blend = true};
    cr_assert(gen_save_building(
        dir.path, "panels.wmo",
        &(gen_whole_building){.flags = 0xF, .materials = GEN_ARRAY(all), .groups = {&group, 1}}));
    return viewer_screenshot(&dir, "panels.wmo --camera=-34.6,0,0,0,0");
}

Test(content, walls_have_their_light_shaders_and_blend_modes)
{
    const gen_wall_material materials[] = {
        {.textures = {"grey.blp"}},
        {.textures = {"grey.blp"}, .flags = UNLIT},
        {.textures = {"red.blp", "green.blp"}, .shader = 13, .flags = UNLIT},
        {.textures = {"red.blp", "green.blp"}, .shader = 3, .flags = UNLIT},
        {.textures = {"clear.blp"}, .blend = 1, .flags = UNLIT},
        {.textures = {"red.blp"}, .blend = 3, .flags = UNLIT},
    };
    picture image = show_panels(materials, GEN_INTERIOR, false);
    expect_color(in_column(&image, 0, 0), 50, 100, 151);
    expect_color(in_column(&image, 1, 0), 200, 200, 200);
    expect_color(in_column(&image, 2, 0), 0, 200, 0);
    expect_color(in_column(&image, 3, 0), 200, 200, 0);
    expect_color(in_column(&image, 4, 0), 0, 0, 200);
    expect_color(in_column(&image, 5, 0), 200, 0, 200);
}

Test(content, walls_have_their_sides_and_clamping)
{
    const gen_wall_material materials[6] = {
        {.textures = {"red.blp"}, .flags = UNLIT},
        {.textures = {"red.blp"}, .flags = UNLIT | TWO_SIDED},
        {.textures = {"halves.blp"}, .flags = UNLIT | TWO_SIDED},
        {.textures = {"halves.blp"}, .flags = UNLIT | TWO_SIDED | CLAMP_U},
    };
    picture image = show_panels(materials, GEN_EXTERIOR, true);
    expect_color(in_column(&image, 0, 0), 0, 0, 200);
    expect_color(in_column(&image, 1, 0), 200, 0, 0);
    /* At u = 1.25, which would clamp to green, and at u = -0.4, which would repeat to green. */
    expect_color(image.at[HEIGHT / 2][127], 200, 0, 0);
    expect_color(image.at[HEIGHT / 2][170], 200, 0, 0);
}
