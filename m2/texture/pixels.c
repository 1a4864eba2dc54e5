#include "pixels.h"

uint32_t rst_full_level_count(uint32_t width, uint32_t height)
{
    uint32_t count = 0;
    for (uint32_t sides = width | height; sides; sides >>= 1)
        count++;
    return count;
}

roost_texture_level rst_level_shape(roost_pixel_format format, uint32_t width, uint32_t height,
                                    uint32_t index)
{
    roost_texture_level level = {.width = width >> index ? width >> index : 1,
                                 .height = height >> index ? height >> index : 1};
    bool is_dxt = format != ROOST_PIXELS_RGBA8;
    level.row_size = is_dxt ? (level.width + 3) / 4 * rst_dxt_block_size(format) : level.width * 4;
    level.size = level.row_size * (is_dxt ? (level.height + 3) / 4 : level.height);
    return level;
}

static rst_rgba from_bgra(const uint8_t *bgra)
{
    return (rst_rgba){bgra[2], bgra[1], bgra[0], bgra[3]};
}

void rst_expand_palette(rst_image out, rst_band band, const uint8_t *indices, const uint8_t *palette,
                        uint32_t alpha_bits)
{
    rst_rgba colors[256];
    for (size_t i = 0; i < 256; i++) {
        colors[i] = from_bgra(palette + 4 * i);
        colors[i].a = 255; /* the palette's fourth byte is not alpha */
    }
    size_t first = (size_t)band.first * out.width;
    size_t end = (size_t)band.end * out.width;
    for (size_t i = first; i < end; i++)
        out.pixels[i] = colors[indices[i]];
    if (alpha_bits == 0)
        return;

    const uint8_t *plane = indices + (size_t)out.width * out.height;
    uint32_t largest = (1U << alpha_bits) - 1;
    uint32_t widen = 255 / largest;
    for (size_t i = first, bit = first * alpha_bits; i < end; i++, bit += alpha_bits)
        out.pixels[i].a = (uint8_t)(((uint32_t)plane[bit / 8] >> bit % 8 & largest) * widen);
}

void rst_swap_bgra(rst_image out, rst_band band, const uint8_t *level)
{
    for (size_t i = (size_t)band.first * out.width; i < (size_t)band.end * out.width; i++)
        out.pixels[i] = from_bgra(level + 4 * i);
}

/* Colours count by their alpha, or the black of transparent texels would darken every leaf's edge. */
static rst_rgba blend(const rst_rgba four[4])
{
    uint32_t alpha = (uint32_t)four[0].a + four[1].a + four[2].a + four[3].a;
    uint32_t total = alpha ? alpha : 4;
    uint32_t sums[3] = {total / 2, total / 2, total / 2};
    for (int i = 0; i < 4; i++) {
        uint32_t weight = alpha ? four[i].a : 1;
        sums[0] += four[i].r * weight;
        sums[1] += four[i].g * weight;
        sums[2] += four[i].b * weight;
    }
    return (rst_rgba){(uint8_t)(sums[0] / total), (uint8_t)(sums[1] / total), (uint8_t)(sums[2] / total),
                      (uint8_t)((alpha + 2) / 4)};
}

void rst_halve(rst_image out, rst_band band, rst_image larger)
{
    size_t right = larger.width > 1;
    size_t below = larger.height > 1 ? larger.width : 0;
    for (size_t y = band.first; y < band.end; y++) {
        for (size_t x = 0; x < out.width; x++) {
            const rst_rgba *at = larger.pixels + 2 * (y * larger.width + x);
            out.pixels[y * out.width + x] =
                blend((rst_rgba[]){at[0], at[right], at[below], at[below + right]});
        }
    }
}
