/* The header of a BLP2 file, checked against the size of the file. */
#ifndef RST_BLP_H
#define RST_BLP_H

#include <roost/m2/world.h>
#include <roost/texture.h>

#define RST_BLP_PALETTE_OFFSET 148U
#define RST_BLP_MAX_LEVELS 16U

typedef enum rst_blp_encoding {
    RST_BLP_PALETTE = 1,
    RST_BLP_DXT = 2,
    RST_BLP_BGRA = 3
} rst_blp_encoding;

/* Lies within the file. Only a DXT level under 4 pixels on a side can be shorter than its pixels need, and
 * it still has a whole number of blocks, at least one. */
typedef struct rst_blp_level {
    uint32_t offset, size;
} rst_blp_level;

typedef struct rst_blp {
    rst_blp_encoding encoding;
    roost_pixel_format format; /* RGBA8 for all but DXT */
    uint32_t alpha_bits;
    uint32_t width, height;
    uint32_t level_count; /* those that can be read: at least 1 */
    rst_blp_level levels[RST_BLP_MAX_LEVELS];
} rst_blp;

/* `head` is the start of the file: all of the header, unless the file is shorter. */
roost_code rst_blp_parse(const rst_context *context, const rst_reader *file, rst_bytes head, rst_blp *blp);

#endif
