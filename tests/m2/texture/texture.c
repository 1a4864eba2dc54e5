#include "support/expect.h"
#include "support/parser_check.h"
#include "support/require.h"

#include <generate/blp.h>
#include <roost/m2/texture_build.h>

enum { /* header fields */
    VERSION_AT = 4,
    ENCODING_AT = 8,
    ALPHA_BITS_AT = 9,
    MIPS_AT = 11,
    WIDTH_AT = 12,
    HEIGHT_AT = 16,
    OFFSETS_AT = 20,
    SIZES_AT = 84,
    PALETTE_AT = 148,
    PIXELS_AT = 1172
};

static const rst_texture_options as_stored = {0};
static const rst_texture_options decoded = {.decode_dxt = true};

static test_context test;
static gen_bytes file;
static test_reader reader;
static roost_texture *texture;

static void set_up(void)
{
    test_context_init(&test);
}

static void tear_down(void)
{
    gen_bytes_free(&file);
    test.context.release(texture);
    REQUIRE(test.live_blocks == 0);
}

TestSuite(texture, .init = set_up, .fini = tear_down, .timeout = 120);

static void make(gen_image image)
{
    gen_bytes_free(&file);
    file = gen_blp(&image);
}

static roost_code build(rst_texture_options options)
{
    test.context.release(texture);
    test_reader_init(&reader, &test, (test_file){"a.blp", file.data, file.size});
    return rst_texture_read(&test.context, &reader.reader, options, &texture);
}

/* As 0xRRGGBBAA. */
static uint32_t pixel(uint32_t level, uint32_t number)
{
    const uint8_t *at = texture->bytes + texture->levels[level].offset + (size_t)4 * number;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static void expect_row(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    cr_assert_eq(build(decoded), ROOST_OK, "%s", test.error.message);
    for (uint32_t i = 0; i < 4; i++)
        cr_assert_eq(pixel(0, i), ((uint32_t[]){a, b, c, d})[i], "pixel %u is %08X", i, pixel(0, i));
}

static void make_block(gen_encoding encoding, const char *bytes, size_t size)
{
    make((gen_image){encoding, .width = 4, .level_count = 1});
    memcpy(file.data + PIXELS_AT, bytes, size);
}

static void expect_pattern(bool has_alpha)
{
    for (uint32_t i = 0; i < texture->width * texture->height; i++) {
        uint8_t wanted[4];
        gen_pattern_pixel(0, i % texture->width, i / texture->width, wanted);
        const uint8_t *got = texture->bytes + (size_t)4 * i;
        if (got[3] != (has_alpha ? wanted[3] : 255) || (wanted[3] && memcmp(got, wanted, 3) != 0))
            cr_assert_fail("pixel %u is %08X", i, pixel(0, i));
    }
}

Test(texture, every_encoding_and_shape_decodes_to_its_picture)
{
    static const uint32_t shapes[][3] = {{1, 1, 1}, {2, 16, 5}, {13, 7, 4}, {256, 128, 9}};
    for (int encoding = 0; encoding < GEN_ENCODING_COUNT; encoding++) {
        for (size_t i = 0; i < GEN_COUNT(shapes); i++) {
            make((gen_image){(gen_encoding)encoding, .width = shapes[i][0], .height = shapes[i][1]});
            cr_assert_eq(build(decoded), ROOST_OK);
            cr_assert_eq(texture->level_count, shapes[i][2]);
            cr_assert_eq(texture->has_alpha, encoding != GEN_DXT1 && encoding != GEN_PALETTE);
            expect_pattern(texture->has_alpha);
        }
    }
    cr_assert_eq(test.warning_count, 0);
}

/* The next three spell their bytes out, so that a mistake shared with the writer would show. */
Test(texture, dxt1_blocks_follow_s3tc)
{
    make_block(GEN_DXT1_ALPHA, "\x00\xF8\x1F\x00\xE4", 5);
    expect_row(0xFF0000FF, 0x0000FFFF, 0xAA0055FF, 0x5500AAFF);
    make_block(GEN_DXT1_ALPHA, "\x00\x04\x00\x80\xE4", 5);
    expect_row(0x008200FF, 0x840000FF, 0x424100FF, 0x00000000);
    file.data[ALPHA_BITS_AT] = 0;
    expect_row(0x008200FF, 0x840000FF, 0x424100FF, 0x000000FF);
}

Test(texture, dxt3_and_dxt5_blocks_follow_s3tc)
{
    make_block(GEN_DXT3, "\x10\xF8\0\0\0\0\0\0\x1F\x00\x00\xF8\xE4", 13);
    expect_row(0x0000FF00, 0xFF000011, 0x5500AA88, 0xAA0055FF);
    make_block(GEN_DXT5, "\x8C\x46\x88\x0E\0\0\0\0\0\0\0\0\0", 13); /* alphas 0, 1, 2 and 7 */
    expect_row(140, 70, 130, 80);
    make_block(GEN_DXT5, "\x32\x64\xAA\x0F\0\0\0\0\0\0\0\0\0", 13); /* alphas 2, 5, 6 and 7 */
    expect_row(60, 90, 0, 255);
}

Test(texture, palettes_and_raw_pixels_are_blue_first)
{
    static const struct {
        gen_encoding encoding;
        uint8_t plane[4], alphas[4];
    } cases[] = {{GEN_PALETTE, {0}, {255, 255, 255, 255}},
                 {GEN_PALETTE_ALPHA1, {0x09}, {255, 0, 0, 255}},
                 {GEN_PALETTE_ALPHA4, {0x21, 0xF0}, {17, 34, 0, 255}},
                 {GEN_PALETTE_ALPHA8, {1, 2, 3, 4}, {1, 2, 3, 4}}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        make((gen_image){cases[i].encoding, .width = 4, .height = 1});
        gen_set_u32(&file, PALETTE_AT + 4 * 9, 0x07112233);
        gen_set_u32(&file, PIXELS_AT, 0x09090909);
        memcpy(file.data + PIXELS_AT + 4, cases[i].plane, i ? 4 : 0);
        const uint8_t *a = cases[i].alphas;
        expect_row(0x11223300U | a[0], 0x11223300U | a[1], 0x11223300U | a[2], 0x11223300U | a[3]);
    }
    make_block(GEN_RAW, "\x33\x22\x11\x44\0\0\0\0\0\0\0\0\0\0\0\xFF", 16);
    expect_row(0x11223344, 0, 0, 255);
}

Test(texture, dxt_passes_through_without_a_copy)
{
    static const roost_pixel_format formats[] = {ROOST_PIXELS_DXT1, ROOST_PIXELS_DXT1A, ROOST_PIXELS_DXT3,
                                                 ROOST_PIXELS_DXT5};
    for (int encoding = GEN_DXT1; encoding <= GEN_DXT5; encoding++) {
        make((gen_image){(gen_encoding)encoding, .width = 32});
        file.data[ALPHA_BITS_AT] |= 128; /* real files use the high bits of both */
        file.data[MIPS_AT] = 17;
        cr_assert_eq(build(as_stored), ROOST_OK);
        cr_assert(texture->format == formats[encoding] && texture->level_count == 6);
        cr_assert_eq(texture->size, file.size - PIXELS_AT);
        cr_assert_arr_eq(texture->bytes, file.data + PIXELS_AT, texture->size);
        cr_assert(reader.reads == 1 && reader.bytes_read == file.size);
    }
    cr_assert_eq(test.allocations, GEN_COUNT(formats));
}

Test(texture, a_short_thin_level_repeats_its_last_block)
{
    make((gen_image){GEN_DXT5, .width = 16, .height = 4});
    gen_set_u32(&file, SIZES_AT + 4, 16); /* 8 x 2 needs 32 */
    cr_assert_eq(build(as_stored), ROOST_OK);
    cr_assert(texture->level_count == 5 && texture->levels[1].size == 32);
    const uint8_t *level = texture->bytes + texture->levels[1].offset;
    cr_assert_arr_eq(level, file.data + gen_get_u32(&file, OFFSETS_AT + 4), 16);
    cr_assert_arr_eq(level, level + 16, 16);
    cr_assert_eq(build(decoded), ROOST_OK);
    cr_assert_eq(pixel(1, 0), pixel(1, 4));
}

Test(texture, levels_stored_out_of_order_are_put_in_order)
{
    make((gen_image){GEN_DXT5, .width = 512, .level_count = 2});
    size_t size = gen_get_u32(&file, SIZES_AT);
    size_t moved = gen_append(&file, NULL, size);
    memcpy(file.data + moved, file.data + PIXELS_AT, size);
    gen_set_u32(&file, OFFSETS_AT, (uint32_t)moved);
    cr_assert_eq(build(as_stored), ROOST_OK);
    cr_assert_arr_eq(texture->bytes, file.data + PIXELS_AT, texture->size);
    test.cancel_at = 1;
    expect_failure(build(as_stored), ROOST_CANCELLED, test.error, "a.blp");
}

Test(texture, the_chain_ends_before_its_first_bad_level)
{
    static const uint32_t cases[][3] = {{OFFSETS_AT + 8, 0, 2},
                                        {SIZES_AT + 4, 0, 1},
                                        {SIZES_AT + 12, 0xFFFFA618, 3},
                                        {OFFSETS_AT + 20, 0xDEADBEEF, 5}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        make((gen_image){GEN_PALETTE, .width = 16});
        gen_set_u32(&file, cases[i][0], cases[i][1]);
        cr_assert_eq(build(as_stored), ROOST_OK);
        cr_assert_eq(texture->level_count, cases[i][2]);
    }
    cr_assert_eq(test.warning_count, 0);
    file.size--;
    cr_assert(build(as_stored) == ROOST_OK && texture->level_count == 4);
    cr_assert(test_context_warned(&test, "a.blp: level 4: cut off"));
    file.data[MIPS_AT] = 0;
    cr_assert(build(as_stored) == ROOST_OK && texture->level_count == 1);
}

Test(texture, made_levels_keep_the_colour_of_what_shows)
{
    const uint8_t rgba[] = {200, 0, 0, 255, 0, 100, 0, 255, 0, 0, 255, 0, 0, 0, 0, 0};
    make((gen_image){GEN_RAW, .width = 2, .level_count = 1, .rgba = rgba});
    cr_assert_eq(build((rst_texture_options){.complete_mips = true}), ROOST_OK);
    cr_assert(texture->level_count == 2 && pixel(1, 0) == 0x64320080, "%08X", pixel(1, 0));
}

Test(texture, made_dxt_levels_decode_to_the_smaller_picture)
{
    uint8_t halves[16][16][4]; /* red on the left; green, or nothing, on the right */
    for (int encoding = GEN_DXT1; encoding <= GEN_DXT5; encoding++) {
        uint8_t shown = encoding == GEN_DXT1 ? 255 : 0;
        for (int i = 0; i < 256; i++)
            memcpy(halves[i / 16][i % 16],
                   i % 16 < 8 ? (uint8_t[]){255, 0, 0, 255} : (uint8_t[]){0, shown, 0, shown}, 4);
        make((gen_image){(gen_encoding)encoding, .width = 16, .level_count = 1, .rgba = halves[0][0]});
        cr_assert_eq(build((rst_texture_options){.complete_mips = true}), ROOST_OK);
        cr_assert(texture->format != ROOST_PIXELS_RGBA8 && texture->level_count == 5);
        make_block((gen_encoding)encoding, (const char *)texture->bytes + texture->levels[2].offset,
                   texture->levels[2].size);
        uint32_t right = shown ? 0x00FF00FF : 0;
        expect_row(0xFF0000FF, 0xFF0000FF, right, right);
    }
}

static void expect_part_of(const roost_texture *whole, rst_texture_options options)
{
    uint32_t end =
        options.end_level && options.end_level < whole->level_count ? options.end_level : whole->level_count;
    uint32_t first = end - 1;
    for (; first > 0; first--) {
        const roost_texture_level *larger = &whole->levels[first - 1];
        if (options.max_side && (larger->width > options.max_side || larger->height > options.max_side))
            break;
    }
    REQUIRE(build(options) == ROOST_OK);
    const roost_texture_level *top = &whole->levels[first];
    REQUIRE(texture->first_level == first && texture->level_count == end - first);
    REQUIRE(texture->full_width == whole->width && texture->full_height == whole->height);
    REQUIRE(texture->width == top->width && texture->height == top->height);
    REQUIRE(texture->format == whole->format && texture->has_alpha == whole->has_alpha);
    for (uint32_t i = 0; i < texture->level_count; i++) {
        roost_texture_level level = top[i];
        level.offset -= top->offset;
        REQUIRE(memcmp(&level, &texture->levels[i], sizeof level) == 0);
    }
    REQUIRE(texture->size == whole->levels[end - 1].offset + whole->levels[end - 1].size - top->offset);
    REQUIRE(memcmp(texture->bytes, whole->bytes + top->offset, texture->size) == 0);
}

Test(texture, any_part_equals_those_levels_of_the_whole_chain)
{
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 60 * GEN_ENCODING_COUNT; round++) {
        uint32_t drawn[16];
        for (size_t i = 0; i < GEN_COUNT(drawn); i++)
            drawn[i] = (uint32_t)((seed = seed * 6364136223846793005U + 1442695040888963407U) >> 33);
        make((gen_image){(gen_encoding)(round % GEN_ENCODING_COUNT), .width = 1 + drawn[0] % 96,
                         .height = 1 + drawn[1] % (round % 3 ? 96 : 6), .level_count = drawn[2] % 4});
        if (drawn[3] % 3 == 0) /* short if it is thin DXT; otherwise the chain may end there */
            gen_set_u32(&file, SIZES_AT + 4 + drawn[4] % 3 * 4, 16);
        rst_texture_options options = {.decode_dxt = drawn[5] & 1, .complete_mips = drawn[5] & 2};
        cr_assert_eq(build(options), ROOST_OK);
        roost_texture *whole = texture;
        texture = NULL;
        for (size_t i = 6; i < GEN_COUNT(drawn); i++) {
            options.max_side = drawn[i] % 128 >> drawn[i] / 128 % 6;
            options.end_level = drawn[i] / 1024 % 9;
            expect_part_of(whole, options);
        }
        test.context.release(whole);
    }
}

Test(texture, a_part_reads_the_head_and_its_own_levels)
{
    make((gen_image){GEN_DXT5, .width = 256});
    const rst_texture_options parts[] = {{.max_side = 32}, {.max_side = 128, .end_level = 3}};
    for (size_t i = 0; i < GEN_COUNT(parts); i++) {
        cr_assert_eq(build(parts[i]), ROOST_OK);
        cr_assert(reader.reads == 2 && reader.bytes_read == 4096 + texture->size);
    }
    cr_assert_lt(test.peak_bytes, 16384 + 4096 + 1024);
    cr_assert(build(as_stored) == ROOST_OK && reader.reads == 2 && reader.bytes_read == file.size);
}

Test(texture, a_failed_read_fails_the_texture)
{
    make((gen_image){GEN_PALETTE, .width = 128});
    for (size_t nth = 1; nth <= 2; nth++) {
        test_reader_init(&reader, &test, (test_file){"a.blp", file.data, file.size});
        reader.fail_read = nth;
        expect_failure(rst_texture_read(&test.context, &reader.reader, as_stored, &texture), ROOST_IO_ERROR,
                       test.error, "a.blp: read");
        cr_assert_null(texture);
    }
}

Test(texture, a_bad_header_names_its_field)
{
    static const struct {
        uint32_t at, value;
        roost_code code;
        const char *words;
    } cases[] = {{0, 0x31504C42, ROOST_UNSUPPORTED, "a.blp: magic: BLP1 is Warcraft III's"},
                 {0, 0x48435450, ROOST_UNSUPPORTED, "patch delta"},
                 {0, 0x474E5089, ROOST_UNSUPPORTED, "not a BLP2"},
                 {VERSION_AT, 2, ROOST_UNSUPPORTED, "version: 2"},
                 {ENCODING_AT, 0, ROOST_UNSUPPORTED, "encoding: 0"},
                 {ENCODING_AT, 0x0B0002, ROOST_UNSUPPORTED, "pixel format: 11"},
                 {ENCODING_AT, 0x0301, ROOST_CORRUPT, "alpha bits: 3"},
                 {HEIGHT_AT, 0, ROOST_CORRUPT, "no pixels"},
                 {WIDTH_AT, ROOST_MAX_TEXTURE_SIDE, ROOST_CORRUPT, "level 0: damaged"},
                 {WIDTH_AT, ROOST_MAX_TEXTURE_SIDE + 1, ROOST_OVER_LIMIT, "texture side"},
                 {HEIGHT_AT, UINT32_MAX, ROOST_OVER_LIMIT, "texture side"},
                 {OFFSETS_AT, UINT32_MAX, ROOST_CORRUPT, "level 0: cut off"}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        make((gen_image){.encoding = GEN_DXT1});
        gen_set_u32(&file, cases[i].at, cases[i].value);
        expect_failure(build(decoded), cases[i].code, test.error, cases[i].words);
    }
    file.size = 100;
    expect_failure(build(decoded), ROOST_CORRUPT, test.error, "cut off after 100");
    file.size = 0;
    expect_failure(build(decoded), ROOST_CORRUPT, test.error, "the file is empty");
    cr_assert_eq(test.allocations, 0);
}

Test(texture, the_widest_one_loads_and_can_be_cancelled_at_every_point)
{
    rst_texture_options all = {.decode_dxt = true, .complete_mips = true};
    make((gen_image){GEN_DXT1, .width = ROOST_MAX_TEXTURE_SIDE, .height = 8, .level_count = 1});
    cr_assert(build(all) == ROOST_OK && texture->level_count == 14);
    for (test.cancel_at = test.proceeds; test.cancel_at > 0; test.cancel_at--) {
        test.proceeds = 0;
        expect_failure(build(all), ROOST_CANCELLED, test.error, "a.blp: cancelled");
    }
}

Test(texture, survives_every_cut_nudge_and_refusal)
{
    cr_assert_gt(test_parser_sweep(&blp_parser), 50000);
}
