/* Writes BLP2 textures:  gen_bytes file = gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 64}); */
#ifndef GENERATE_BLP_H
#define GENERATE_BLP_H

#include <generate/bytes.h>

typedef enum gen_encoding {
    GEN_DXT1,
    GEN_DXT1_ALPHA,
    GEN_DXT3,
    GEN_DXT5,
    GEN_RAW,
    GEN_PALETTE, /* exact up to 256 colours; further ones take the nearest entry */
    GEN_PALETTE_ALPHA1,
    GEN_PALETTE_ALPHA4,
    GEN_PALETTE_ALPHA8,
    GEN_ENCODING_COUNT
} gen_encoding;

typedef struct gen_image {
    gen_encoding encoding;
    uint32_t width;       /* pixels; 0 means 8 */
    uint32_t height;      /* 0 means square */
    uint32_t level_count; /* 0 means the full chain */
    const uint8_t *rgba;  /* level 0, from the top row; NULL means gen_pattern_pixel */
    uint32_t seed;        /* of the pattern */
} gen_image;

gen_bytes gen_blp(const gen_image *image);

/* The default picture: squares of 4 x 4 pixels in 16 colours, which every encoding keeps exactly.
 * Alpha is 255, but 0 in every fourth square. */
void gen_pattern_pixel(uint32_t seed, uint32_t x, uint32_t y, uint8_t rgba[4]);

/* A copy of a DXT file from gen_blp, its red, green and blue multiplied by `tint`. Far quicker than
 * encoding again. */
gen_bytes gen_blp_tinted(const gen_bytes *dxt, const float tint[3]);

#endif
