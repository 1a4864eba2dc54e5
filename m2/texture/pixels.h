/* Sizes of mip levels, and conversions between pixel formats. A conversion works on a band of whole rows,
 * so that its caller can yield between bands. */
#ifndef RST_PIXELS_H
#define RST_PIXELS_H

#include <roost/texture.h>

typedef struct rst_rgba {
    uint8_t r, g, b, a;
} rst_rgba;

typedef struct rst_image {
    rst_rgba *pixels;
    uint32_t width, height;
} rst_image;

/* Rows `first` up to `end`. For DXT, `first` is a multiple of 4. */
typedef struct rst_band {
    uint32_t first, end;
} rst_band;

uint32_t rst_full_level_count(uint32_t width, uint32_t height);

/* Everything but the offset, for level `index` of a texture of this size. */
roost_texture_level rst_level_shape(roost_pixel_format format, uint32_t width, uint32_t height,
                                    uint32_t index);

/* `indices` is the whole level: a byte a pixel, then the alpha plane. */
void rst_expand_palette(rst_image out, rst_band band, const uint8_t *indices, const uint8_t *palette,
                        uint32_t alpha_bits);

void rst_swap_bgra(rst_image out, rst_band band, const uint8_t *level);

/* `out` is the level below `larger`. */
void rst_halve(rst_image out, rst_band band, rst_image larger);

static inline uint32_t rst_dxt_block_size(roost_pixel_format format)
{
    return format == ROOST_PIXELS_DXT1 || format == ROOST_PIXELS_DXT1A ? 8 : 16;
}

/* Where `size` is short of the level, its last block stands in for those that are absent. */
void rst_dxt_decode(rst_image out, rst_band band, roost_pixel_format format, const uint8_t *level,
                    uint32_t size);

void rst_dxt_encode(uint8_t *level, roost_pixel_format format, rst_image image, rst_band band);

#endif
