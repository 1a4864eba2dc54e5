#include "dxt.h"

#include <stdlib.h>
#include <string.h>

enum {
    AT_FORMAT = 0x0A,
    AT_OFFSETS = 0x14,
    AT_SIZES = 0x54,
    AT_PALETTE = 0x94,
    AT_PIXELS = 1172,
    STORED_PALETTE = 1,
    STORED_DXT = 2,
    STORED_RAW = 3
};

/* The three header bytes that name an encoding. */
typedef struct stored_form {
    uint8_t encoding, alpha_bits, format;
} stored_form;

static const stored_form forms[GEN_ENCODING_COUNT] = {
    [GEN_DXT1] = {STORED_DXT, 0, 0},
    [GEN_DXT1_ALPHA] = {STORED_DXT, 1, 0},
    [GEN_DXT3] = {STORED_DXT, 8, 1},
    [GEN_DXT5] = {STORED_DXT, 8, 7},
    [GEN_RAW] = {STORED_RAW, 8, 2},
    [GEN_PALETTE] = {STORED_PALETTE, 0, 8},
    [GEN_PALETTE_ALPHA1] = {STORED_PALETTE, 1, 8},
    [GEN_PALETTE_ALPHA4] = {STORED_PALETTE, 4, 8},
    [GEN_PALETTE_ALPHA8] = {STORED_PALETTE, 8, 8},
};

typedef struct level {
    gen_bytes rgba;
    uint32_t width, height;
} level;

void gen_pattern_pixel(uint32_t seed, uint32_t x, uint32_t y, uint8_t rgba[4])
{
    uint32_t square = (x / 4 + 3 * (y / 4)) % 16;
    uint32_t color = seed * 40503 + square * 0x2F5B + 0xC105; /* 5-6-5, so that DXT loses nothing */
    uint32_t red = color >> 11 & 31;
    uint32_t green = color >> 5 & 63;
    uint32_t blue = color & 31;
    rgba[0] = (uint8_t)(red << 3 | red >> 2);
    rgba[1] = (uint8_t)(green << 2 | green >> 4);
    rgba[2] = (uint8_t)(blue << 3 | blue >> 2);
    rgba[3] = square % 4 == 3 ? 0 : 255;
}

static level first_level(const gen_image *image)
{
    level result = {.width = image->width ? image->width : 8};
    result.height = image->height ? image->height : result.width;
    gen_append(&result.rgba, image->rgba, (size_t)result.width * result.height * 4);
    for (uint32_t y = 0; !image->rgba && y < result.height; y++)
        for (uint32_t x = 0; x < result.width; x++)
            gen_pattern_pixel(image->seed, x, y, result.rgba.data + ((size_t)y * result.width + x) * 4);
    return result;
}

/* In place: each pixel is written no later in the buffer than those that it averages. */
static void halve(level *image)
{
    size_t row = (size_t)image->width * 4;
    size_t right = image->width > 1 ? 4 : 0;
    size_t down = image->height > 1 ? row : 0;
    image->width = right ? image->width / 2 : 1;
    image->height = down ? image->height / 2 : 1;
    uint8_t *out = image->rgba.data;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *in = image->rgba.data + 2 * y * row;
        for (size_t x = 0; x < image->width; x++, in += 8)
            for (size_t c = 0; c < 4; c++)
                *out++ = (uint8_t)((in[c] + in[c + right] + in[c + down] + in[c + right + down] + 2) / 4);
    }
    image->rgba.size = (size_t)image->width * image->height * 4;
}

/* The palette entry of a colour: its own, added if there is room, or else the nearest. */
static uint8_t palette_index(uint8_t *palette, size_t *used, const uint8_t *rgb)
{
    size_t nearest = 0;
    int least = INT32_MAX;
    for (size_t i = 0; i < *used && least > 0; i++) {
        const uint8_t *bgr = palette + i * 4;
        int distance = abs(bgr[2] - rgb[0]) + abs(bgr[1] - rgb[1]) + abs(bgr[0] - rgb[2]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (least > 0 && *used < 256) {
        nearest = (*used)++;
        memcpy(palette + nearest * 4, (uint8_t[]){rgb[2], rgb[1], rgb[0]}, 3);
    }
    return (uint8_t)nearest;
}

static void append_paletted(gen_bytes *out, const level *image, size_t bits, size_t *palette_used)
{
    size_t count = image->rgba.size / 4;
    size_t indices = gen_append(out, NULL, count);
    size_t alphas = gen_append(out, NULL, (count * bits + 7) / 8);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = image->rgba.data + i * 4;
        out->data[indices + i] = palette_index(out->data + AT_PALETTE, palette_used, pixel);
        if (bits)
            out->data[alphas + i * bits / 8] |= (uint8_t)(pixel[3] >> (8 - bits) << (i * bits % 8));
    }
}

static void append_raw(gen_bytes *out, const level *image)
{
    for (size_t at = gen_append(out, image->rgba.data, image->rgba.size); at < out->size; at += 4) {
        uint8_t red = out->data[at];
        out->data[at] = out->data[at + 2];
        out->data[at + 2] = red;
    }
}

gen_bytes gen_blp(const gen_image *image)
{
    stored_form form = forms[image->encoding];
    level current = first_level(image);
    gen_bytes out = {0};
    gen_append(&out, "BLP2", 4);
    gen_append_u32(&out, 1);
    gen_append(&out, (uint8_t[]){form.encoding, form.alpha_bits, form.format, image->level_count != 1}, 4);
    gen_append_u32(&out, current.width);
    gen_append_u32(&out, current.height);
    gen_append(&out, NULL, AT_PIXELS - out.size);

    size_t palette_used = 0;
    for (size_t index = 0; index < 16; index++) {
        size_t start = out.size;
        if (form.encoding == STORED_DXT)
            dxt_append(&out, image->encoding, current.rgba.data, current.width, current.height);
        else if (form.encoding == STORED_RAW)
            append_raw(&out, &current);
        else
            append_paletted(&out, &current, form.alpha_bits, &palette_used);
        gen_set_u32(&out, AT_OFFSETS + index * 4, (uint32_t)start);
        gen_set_u32(&out, AT_SIZES + index * 4, (uint32_t)(out.size - start));
        if (index + 1 == image->level_count || (current.width == 1 && current.height == 1))
            break;
        halve(&current);
    }
    gen_bytes_free(&current.rgba);
    return out;
}

gen_bytes gen_blp_tinted(const gen_bytes *dxt, const float tint[3])
{
    gen_bytes out = {0};
    gen_append(&out, dxt->data, dxt->size);
    dxt_tint(out.data + AT_PIXELS, out.size - AT_PIXELS, out.data[AT_FORMAT] ? 16 : 8, tint);
    return out;
}
