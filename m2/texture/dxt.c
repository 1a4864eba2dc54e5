/* S3TC blocks: 4 x 4 pixels as two end colours and an index a pixel, after 8 bytes of alpha in DXT3 and 5. */
#include "pixels.h"

#include <stdlib.h>
#include <string.h>

#define TRANSPARENT_INDEX 3U

typedef struct color_block {
    uint16_t ends[2]; /* 5-6-5, red on top */
    uint32_t indices;
} color_block;

static rst_rgba widen(uint32_t color)
{
    uint32_t r = color >> 11;
    uint32_t g = color >> 5 & 63;
    uint32_t b = color & 31;
    return (rst_rgba){(uint8_t)(r << 3 | r >> 2), (uint8_t)(g << 2 | g >> 4), (uint8_t)(b << 3 | b >> 2),
                      255};
}

static inline rst_rgba mix(rst_rgba near, uint32_t weight, rst_rgba far)
{
    return (rst_rgba){(uint8_t)((weight * near.r + far.r) / (weight + 1)),
                      (uint8_t)((weight * near.g + far.g) / (weight + 1)),
                      (uint8_t)((weight * near.b + far.b) / (weight + 1)), 255};
}

/* Returns how many of the four lie between the ends: in DXT1, their order can make the last one black. */
static inline uint32_t list_colors(rst_rgba colors[4], color_block block, roost_pixel_format format)
{
    colors[0] = widen(block.ends[0]);
    colors[1] = widen(block.ends[1]);
    if (block.ends[0] > block.ends[1] || rst_dxt_block_size(format) == 16) {
        colors[2] = mix(colors[0], 2, colors[1]);
        colors[3] = mix(colors[1], 2, colors[0]);
        return 4;
    }
    colors[2] = mix(colors[0], 1, colors[1]);
    colors[3] = (rst_rgba){.a = format == ROOST_PIXELS_DXT1A ? 0 : 255};
    return 3;
}

static void list_alphas(uint8_t alphas[8], uint32_t first, uint32_t second)
{
    alphas[0] = (uint8_t)first;
    alphas[1] = (uint8_t)second;
    if (first > second) {
        for (uint32_t k = 2; k < 8; k++)
            alphas[k] = (uint8_t)(((8 - k) * first + (k - 1) * second) / 7);
        return;
    }
    for (uint32_t k = 2; k < 6; k++)
        alphas[k] = (uint8_t)(((6 - k) * first + (k - 1) * second) / 5);
    alphas[6] = 0;
    alphas[7] = 255;
}

static void decode_block(rst_rgba pixels[16], roost_pixel_format format, const uint8_t *bytes)
{
    color_block block;
    memcpy(&block, bytes + rst_dxt_block_size(format) - sizeof block, sizeof block);
    rst_rgba colors[4];
    list_colors(colors, block, format);
    for (int i = 0; i < 16; i++, block.indices >>= 2)
        pixels[i] = colors[block.indices & 3];

    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    if (format == ROOST_PIXELS_DXT3) {
        for (int i = 0; i < 16; i++, bits >>= 4)
            pixels[i].a = (uint8_t)((bits & 15) * 17);
    } else if (format == ROOST_PIXELS_DXT5) {
        uint8_t alphas[8];
        list_alphas(alphas, bytes[0], bytes[1]);
        for (int i = 0; i < 16; i++, bits >>= 3)
            pixels[i].a = alphas[bits >> 16 & 7];
    }
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

void rst_dxt_decode(rst_image out, rst_band band, roost_pixel_format format, const uint8_t *level,
                    uint32_t size)
{
    uint32_t block_size = rst_dxt_block_size(format);
    uint32_t offset = band.first / 4 * ((out.width + 3) / 4) * block_size;
    for (uint32_t y = band.first; y < band.end; y += 4) {
        for (uint32_t x = 0; x < out.width; x += 4, offset += block_size) {
            rst_rgba pixels[16];
            decode_block(pixels, format, level + smaller(offset, size - block_size));
            for (size_t row = 0; row < smaller(4, out.height - y); row++) {
                rst_rgba *target = out.pixels + (y + row) * out.width + x;
                if (out.width - x >= 4) /* a constant size makes this one move */
                    memcpy(target, pixels + 4 * row, 4 * sizeof *pixels);
                else
                    memcpy(target, pixels + 4 * row, (out.width - x) * sizeof *pixels);
            }
        }
    }
}

static int distance(rst_rgba a, rst_rgba b)
{
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

static rst_rgba farthest(const rst_rgba *pixels, size_t count, rst_rgba from)
{
    rst_rgba found = from;
    for (size_t i = 0; i < count; i++)
        if (distance(pixels[i], from) > distance(found, from))
            found = pixels[i];
    return found;
}

static uint16_t narrow(rst_rgba color)
{
    return (uint16_t)((color.r * 31 + 127) / 255 << 11 | (color.g * 63 + 127) / 255 << 5 |
                      (color.b * 31 + 127) / 255);
}

static bool is_hole(rst_rgba pixel, roost_pixel_format format)
{
    return format == ROOST_PIXELS_DXT1A && pixel.a < 128;
}

/* Two pixels far apart make the ends. That is rough, and enough for the small levels that a file lacks. */
static color_block choose_ends(const rst_rgba pixels[16], roost_pixel_format format)
{
    rst_rgba shown[16] = {0};
    size_t count = 0;
    for (int i = 0; i < 16; i++)
        if (!is_hole(pixels[i], format))
            shown[count++] = pixels[i];
    rst_rgba start = farthest(shown, count, shown[0]);
    uint16_t one = narrow(start);
    uint16_t other = narrow(farthest(shown, count, start));
    bool wants_descending = count == 16;
    return (one > other) == wants_descending ? (color_block){{one, other}, 0}
                                             : (color_block){{other, one}, 0};
}

static color_block encode_colors(const rst_rgba pixels[16], roost_pixel_format format)
{
    color_block block = choose_ends(pixels, format);
    rst_rgba colors[4];
    uint32_t count = list_colors(colors, block, format);
    for (int i = 0; i < 16; i++) {
        uint32_t best = 0;
        for (uint32_t k = 1; k < count; k++)
            if (distance(pixels[i], colors[k]) < distance(pixels[i], colors[best]))
                best = k;
        block.indices |= (is_hole(pixels[i], format) ? TRANSPARENT_INDEX : best) << 2 * i;
    }
    return block;
}

static uint64_t encode_dxt3_alpha(const rst_rgba pixels[16])
{
    uint64_t bits = 0;
    for (int i = 0; i < 16; i++)
        bits |= (uint64_t)((pixels[i].a + 8U) / 17) << 4 * i;
    return bits;
}

static uint64_t encode_dxt5_alpha(const rst_rgba pixels[16])
{
    uint32_t low = 255;
    uint32_t high = 0;
    for (int i = 0; i < 16; i++) {
        low = smaller(low, pixels[i].a);
        high = pixels[i].a > high ? pixels[i].a : high;
    }
    uint8_t alphas[8];
    list_alphas(alphas, high, low);
    uint64_t bits = high | low << 8;
    for (int i = 0; i < 16; i++) {
        uint64_t best = 0;
        for (uint32_t k = 1; k < 8; k++)
            if (abs(alphas[k] - pixels[i].a) < abs(alphas[best] - pixels[i].a))
                best = k;
        bits |= best << (16 + 3 * i);
    }
    return bits;
}

static void encode_block(uint8_t *bytes, roost_pixel_format format, const rst_rgba pixels[16])
{
    if (rst_dxt_block_size(format) == 16) {
        uint64_t alpha = format == ROOST_PIXELS_DXT3 ? encode_dxt3_alpha(pixels) : encode_dxt5_alpha(pixels);
        memcpy(bytes, &alpha, sizeof alpha);
        bytes += sizeof alpha;
    }
    color_block colors = encode_colors(pixels, format);
    memcpy(bytes, &colors, sizeof colors);
}

void rst_dxt_encode(uint8_t *level, roost_pixel_format format, rst_image image, rst_band band)
{
    size_t block_size = rst_dxt_block_size(format);
    uint8_t *bytes = level + block_size * (band.first / 4) * ((image.width + 3) / 4);
    for (uint32_t y = band.first; y < band.end; y += 4) {
        for (uint32_t x = 0; x < image.width; x += 4, bytes += block_size) {
            rst_rgba pixels[16];
            for (uint32_t i = 0; i < 16; i++)
                pixels[i] = image.pixels[smaller(y + i / 4, image.height - 1) * image.width +
                                         smaller(x + i % 4, image.width - 1)];
            encode_block(bytes, format, pixels);
        }
    }
}
