#include "dxt.h"

#include <math.h>
#include <string.h>

typedef struct block {
    uint8_t pixels[16][4];
} block;

typedef struct color_block {
    uint16_t ends[2];
    uint32_t indices;
} color_block;

static uint16_t pack565(const uint8_t *rgb)
{
    return (uint16_t)((rgb[0] >> 3) << 11 | (rgb[1] >> 2) << 5 | rgb[2] >> 3);
}

static int brightness(const uint8_t *rgb)
{
    return rgb[0] + 2 * rgb[1] + rgb[2];
}

/* With `has_holes`, the three-colour form of DXT1, in which index 3 is transparent. */
static color_block encode_colors(const block *source, bool has_holes)
{
    static const uint8_t index_of_step[2][4] = {{0, 2, 3, 1}, {0, 2, 1}};
    const uint8_t *dark = source->pixels[0];
    const uint8_t *bright = source->pixels[0];
    for (int i = 1; i < 16; i++) {
        const uint8_t *pixel = source->pixels[i];
        dark = brightness(pixel) < brightness(dark) ? pixel : dark;
        bright = brightness(pixel) > brightness(bright) ? pixel : bright;
    }
    bool dark_first = (pack565(dark) > pack565(bright)) != has_holes;
    const uint8_t *first = dark_first ? dark : bright;
    const uint8_t *last = dark_first ? bright : dark;
    color_block result = {.ends = {pack565(first), pack565(last)}};

    int span = result.ends[0] == result.ends[1] ? 0 : brightness(last) - brightness(first);
    float steps_per_unit = span ? (has_holes ? 2.0F : 3.0F) / (float)span : 0;
    for (int i = 0; i < 16; i++) {
        const uint8_t *pixel = source->pixels[i];
        float step = (float)(brightness(pixel) - brightness(first)) * steps_per_unit;
        uint32_t index = index_of_step[has_holes][((int)(2 * step) + 1) / 2];
        result.indices |= (has_holes && pixel[3] < 128 ? 3 : index) << (2 * i);
    }
    return result;
}

static uint64_t encode_explicit_alpha(const block *source)
{
    uint64_t bits = 0;
    for (int i = 0; i < 16; i++)
        bits |= (uint64_t)((source->pixels[i][3] + 8) / 17) << (4 * i);
    return bits;
}

static uint64_t encode_interpolated_alpha(const block *source)
{
    static const uint8_t index_of_step[8] = {0, 2, 3, 4, 5, 6, 7, 1};
    uint32_t low = 255;
    uint32_t high = 0;
    for (int i = 0; i < 16; i++) {
        low = source->pixels[i][3] < low ? source->pixels[i][3] : low;
        high = source->pixels[i][3] > high ? source->pixels[i][3] : high;
    }
    uint64_t bits = high | low << 8;
    for (int i = 0; i < 16 && high > low; i++) {
        uint32_t step = ((high - source->pixels[i][3]) * 7 + (high - low) / 2) / (high - low);
        bits |= (uint64_t)index_of_step[step] << (16 + 3 * i);
    }
    return bits;
}

static void append_block(gen_bytes *out, gen_encoding encoding, const block *source)
{
    if (encoding == GEN_DXT3 || encoding == GEN_DXT5) {
        uint64_t alpha = (encoding == GEN_DXT3 ? encode_explicit_alpha : encode_interpolated_alpha)(source);
        gen_append(out, &alpha, sizeof alpha);
    }
    bool has_holes = false;
    for (int i = 0; i < 16 && encoding == GEN_DXT1_ALPHA; i++)
        has_holes |= source->pixels[i][3] < 128;
    color_block colors = encode_colors(source, has_holes);
    gen_append(out, &colors, sizeof colors);
}

void dxt_append(gen_bytes *out, gen_encoding encoding, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    for (size_t top = 0; top < height; top += 4) {
        for (size_t left = 0; left < width; left += 4) {
            block source;
            for (size_t i = 0; i < 16; i++) {
                size_t x = left + i % 4 < width ? left + i % 4 : width - 1;
                size_t y = top + i / 4 < height ? top + i / 4 : height - 1;
                memcpy(source.pixels[i], rgba + (y * width + x) * 4, 4);
            }
            append_block(out, encoding, &source);
        }
    }
}

/* Each channel's tinted value, already shifted into its place in a 5-6-5 colour. */
typedef struct tint_table {
    uint16_t red[32], green[64], blue[32];
} tint_table;

static void fill_channel(uint16_t *table, int count, float factor, int shift)
{
    for (int i = 0; i < count; i++)
        table[i] = (uint16_t)(lroundf(fminf((float)i * factor, (float)(count - 1))) << shift);
}

static uint16_t tinted(const tint_table *table, uint16_t color)
{
    return table->red[color >> 11] | table->green[color >> 5 & 63] | table->blue[color & 31];
}

void dxt_tint(uint8_t *blocks, size_t size, size_t block_size, const float tint[3])
{
    tint_table table;
    fill_channel(table.red, 32, tint[0], 11);
    fill_channel(table.green, 64, tint[1], 5);
    fill_channel(table.blue, 32, tint[2], 0);
    for (size_t at = block_size - sizeof(color_block); at < size; at += block_size) {
        uint16_t ends[2];
        memcpy(ends, blocks + at, sizeof ends);
        uint16_t result[2] = {tinted(&table, ends[0]), tinted(&table, ends[1])};
        /* In DXT1 the order of the ends says whether the block has holes, so it must not change. */
        if (block_size == 8 && ends[0] <= ends[1] && result[0] > result[1])
            result[0] = result[1];
        if (block_size == 8 && ends[0] > ends[1] && result[0] <= result[1]) {
            result[0] = result[1] | 1;
            result[1] = result[0] ^ 1;
        }
        memcpy(blocks + at, result, sizeof result);
    }
}
