/* A plain, quick DXT encoder: a block's end colours are its darkest and its brightest pixel. */
#ifndef GENERATE_DXT_H
#define GENERATE_DXT_H

#include <generate/blp.h>

/* Appends one level in one of the four DXT encodings. */
void dxt_append(gen_bytes *out, gen_encoding encoding, const uint8_t *rgba, uint32_t width, uint32_t height);

/* Multiplies the colours of `size` bytes of blocks, each 8 or 16 bytes long. */
void dxt_tint(uint8_t *blocks, size_t size, size_t block_size, const float tint[3]);

#endif
