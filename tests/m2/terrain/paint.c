/* Textures, layers, alpha maps, shadows and colours, in each way that tiles store them. */
#include "fixture.h"

TestSuite(terrain_paint, .init = land_set_up, .fini = land_tear_down, .timeout = 120);

#define CHUNK 18
#define expect_texel(row, column, ...)                                                                       \
    cr_expect_arr_eq(land_texel(CHUNK, row, column), ((uint8_t[]){__VA_ARGS__}), 4)

static void set_alphas(gen_chunk *chunk, int row, int column, const uint8_t alphas[3])
{
    for (int i = 0; i < 3; i++)
        chunk->alphas[i][64 * row + column] = alphas[i];
}

static void paint_one(const void *lacks_last_texels, gen_chunk *chunk)
{
    chunk->layer_count = chunk->index == CHUNK ? 4 : 1;
    for (uint32_t i = 0; i < 4; i++)
        chunk->layers[i].texture = i;
    if (chunk->index != CHUNK)
        return;
    set_alphas(chunk, 1, 2, (uint8_t[]){0x33, 0x55, 0x66});
    set_alphas(chunk, 1, 3, (uint8_t[]){0xFF, 0xFF, 0});
    set_alphas(chunk, 62, 62, (uint8_t[]){0xFF, 0, 0});
    set_alphas(chunk, 5, 63, (uint8_t[]){0, 0, 0xFF});
    chunk->has_shadow = chunk->has_colors = true;
    chunk->shadow[1] = 1 << 2;
    chunk->shadow[62] = UINT64_C(1) << 62;
    chunk->lacks_last_texels = lacks_last_texels;
    memcpy(chunk->colors[144], (uint8_t[]){10, 20, 30}, 3);
}

static void expect_paint(gen_alpha encoding)
{
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_eq(land.test.warning_count, 0);
    if (encoding == GEN_ALPHA_4_BIT) {
        expect_texel(1, 2, 20, 51, 102, 255); /* 0.2 * 2/3 * 0.6, 1/3 * 0.6, 0.4 */
        expect_texel(1, 3, 0, 255, 0, 0);
    } else {
        expect_texel(1, 2, 0x33, 0x55, 0x66, 255);
        expect_texel(1, 3, 127, 128, 0, 0);
    }
    expect_texel(5, 63, 0, 0, 255, 0);
    expect_texel(63, 63, 0, 0, 0, 0);
    cr_expect_arr_eq(land_vertex(CHUNK, 144)->color, ((uint8_t[]){10, 20, 30, 255}), 4);
    cr_expect_str_eq(land.terrain->texture_paths[3], "tileset/3.blp");
}

Test(terrain_paint, every_encoding_gives_weights_whole_or_split_and_with_or_without_the_map)
{
    for (int i = 0; i < 6; i++) {
        land.tile.alpha = (gen_alpha)(i / 2);
        (i % 2 ? land_write_split : land_write)(paint_one);
        cr_expect_eq(rst_tile_is_split((rst_bytes){land.root.data, land.root.size}), i % 2);
        land.files.map_flags = land.tile.alpha == GEN_ALPHA_4_BIT ? 0 : i % 2 ? 0x80 : 0x4;
        for (int knows = 0; knows < 2; knows++) {
            land.files.has_map_flags = knows;
            expect_paint(land.tile.alpha);
        }
    }
}

Test(terrain_paint, the_map_overrules_the_sizes)
{
    gen_bytes file = gen_wdt(&(gen_map){.flags = 0x2});
    test_reader reader;
    rst_map *map;
    test_reader_init(&reader, &land.test, (test_file){"a.wdt", file.data, file.size});
    cr_assert_eq(rst_wdt_read(&land.test.context, &reader.reader, &map), ROOST_OK);
    cr_expect_eq(map->flags, 0x2);
    land.files.has_map_flags = true;
    land.files.map_flags = map->flags;
    land.test.context.release(map);
    gen_bytes_free(&file);

    land.tile.alpha = GEN_ALPHA_8_BIT;
    land_write(paint_one);
    cr_assert_eq(land_build(), ROOST_OK);
    expect_texel(2, 6, 0, 255, 0, 0); /* the byte of texel 1,3, as nibbles */
}

Test(terrain_paint, old_maps_repeat_their_last_row_and_column)
{
    land.tile.paint_user = "lacks them";
    land_write(paint_one);
    cr_assert_eq(land_build(), ROOST_OK);
    expect_texel(5, 63, 0, 0, 0, 0);
    expect_texel(62, 63, 255, 0, 0, 255);
    expect_texel(63, 63, 255, 0, 0, 255);
}

Test(terrain_paint, wrong_sizes_and_flags_mislead_nothing)
{
    land_write(paint_one);
    size_t header = land_payload("MCNK", CHUNK);
    gen_set_u32(&land.root, land_payload("MCAL", 0) - 4, 512);
    gen_set_u32(&land.root, land_payload("MCNR", CHUNK) - 4, 448);
    gen_set_u32(&land.root, header, 0x8000);
    gen_set_u32(&land.root, land_payload("MCNK", 0), 0x8049);
    expect_paint(GEN_ALPHA_4_BIT);

    gen_set_u32(&land.root, header + 0x2C, gen_get_u32(&land.root, header + 0x24));
    memset(land.root.data + land_payload("MCCV", 0), 0, 580);
    cr_assert_eq(land_build(), ROOST_OK);
    expect_texel(1, 2, 20, 51, 102, 0);
    cr_expect_arr_eq(land_vertex(CHUNK, 144)->color, ((uint8_t[]){127, 127, 127, 255}), 4);
}

Test(terrain_paint, compressed_runs_stop_at_the_end_of_the_map_or_of_the_data)
{
    land.tile.alpha = GEN_ALPHA_COMPRESSED;
    land_write(paint_one);
    size_t header = land_payload("MCNK", CHUNK);
    uint8_t *runs = land.root.data + land_payload("MCAL", 0);
    gen_set_u32(&land.root, header + 0x0C, 2);
    memset(runs, 0xFF, 80);
    cr_assert_eq(land_build(), ROOST_OK);
    expect_texel(63, 63, 255, 0, 0, 0);
    memcpy(runs, (uint8_t[]){0x82, 7, 0x05, 8, 9}, 5);
    gen_set_u32(&land.root, header + 0x28, 8 + 5);
    cr_assert_eq(land_build(), ROOST_OK);
    for (uint32_t i = 0; i < 5; i++)
        cr_expect_eq(land_texel(CHUNK, 0, i)[0], ((uint8_t[]){7, 7, 8, 9, 0})[i]);
}

Test(terrain_paint, a_bad_layer_costs_only_itself)
{
    land_write(paint_one);
    size_t layers = land_payload("MCLY", CHUNK);
    gen_set_u32(&land.root, layers + 16, 24);
    gen_set_u32(&land.root, layers + 32 + 8, 0xFFFFFF00);
    cr_assert_eq(land_build(), ROOST_OK);
    const roost_terrain_chunk *chunk = &land.terrain->chunks[CHUNK];
    cr_expect(chunk->layer_count == 2 && chunk->layers[1].texture == 3);
    expect_texel(1, 2, 0x66, 0, 0, 255);
    expect_warning("a.adt: MCLY of chunk 18");
    expect_warning("a.adt: MCAL of chunk 18");
}

Test(terrain_paint, a_split_tile_without_its_paint_still_has_ground)
{
    land_write_split(paint_one);
    land.tex.data[0] = 0;
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(land_build(), ROOST_OK);
        cr_expect(land.terrain->triangle_count == 65536 && land.terrain->chunks[CHUNK].layer_count == 0);
        cr_expect_eq(test_context_warned(&land.test, "a_tex0.adt: magic"), i == 0);
        gen_bytes_free(&land.tex);
    }
}

static bool resolve_seven(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    (void)user;
    return file_id == 7 && memcpy(path, "A\\B.blp", 8);
}

Test(terrain_paint, file_ids_become_paths)
{
    land.tile.textures.count = 0;
    land_write_split(NULL);
    gen_append(&land.tex, "DIDM\x08\0\0\0\7\0\0\0\x09\0\0\0", 16);
    land.test.context.resolve = resolve_seven;
    cr_assert(land_build() == ROOST_OK && land.terrain->texture_count == 2);
    cr_expect_str_eq(land.terrain->texture_paths[0], "a/b.blp");
    cr_expect_str_eq(land.terrain->texture_paths[1], "file-id/9.blp");
    expect_warning("a_tex0.adt: MDID: file id 9");
}

static void paint_many(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = chunk->index % 5;
    for (uint32_t i = 0; i < 4; i++)
        chunk->layers[i] =
            (gen_layer){chunk->index % 3 * 8 + (chunk->index / 3 + i / 2 * 3) % 8, 0, UINT16_MAX};
    chunk->layers[0].flags = chunk->index == 1 ? 0x80 | 0x40 | 6 << 3 | 1 : 0;
}

Test(terrain_paint, chunks_share_draws_and_describe_their_layers)
{
    static const uint32_t texture_flags[9] = {[8] = 0x21};
    land.tile.texture_flags.items = texture_flags;
    land.tile.texture_flags.count = GEN_COUNT(texture_flags);
    land_write(paint_many);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect(land.terrain->draw_count >= 3 && land.terrain->draw_count <= 8, "%u", land.terrain->draw_count);
    const roost_terrain_layer *layer = land.terrain->chunks[1].layers;
    cr_expect(layer->flags == (ROOST_LAYER_GLOWS | ROOST_LAYER_REFLECTS) && layer->scale == 0.25F &&
              !layer->effect_id);
    cr_expect(layer->velocity[0] == -layer->velocity[1] && fabsf(layer->velocity[1] - 2.0833F) < 1e-3F);
    layer = land.terrain->chunks[2].layers;
    cr_expect(!layer->flags && layer->scale == 1 && layer->velocity[1] == 0);
}

Test(terrain_paint, too_many_textures_are_refused)
{
    static const char *names[ROOST_MAX_GROUND_TEXTURES + 1];
    for (uint32_t i = 0; i < GEN_COUNT(names); i++)
        names[i] = "../a.blp";
    land.tile.textures.items = names;
    land.tile.textures.count = ROOST_MAX_GROUND_TEXTURES;
    land_write(NULL);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_str_eq(land.terrain->texture_paths[ROOST_MAX_GROUND_TEXTURES - 1], "../a.blp");
    land.tile.textures.count++;
    land_write(NULL);
    expect_failure(land_build(), ROOST_OVER_LIMIT, land.test.error, "a.adt: MTEX: over the limit of 1024");
}
