/* A texture, ready to upload. */
#ifndef ROOST_TEXTURE_H
#define ROOST_TEXTURE_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How texels are stored. Alpha is never premultiplied. */
typedef enum roost_pixel_format {
    ROOST_PIXELS_RGBA8 = 0, /* four bytes a pixel, red first */
    ROOST_PIXELS_DXT1 = 1,  /* BC1, opaque: GL 0x83F0 */
    ROOST_PIXELS_DXT1A = 2, /* BC1 with one bit of alpha: GL 0x83F1 */
    ROOST_PIXELS_DXT3 = 3,  /* BC2: GL 0x83F2 */
    ROOST_PIXELS_DXT5 = 4   /* BC3: GL 0x83F3 */
} roost_pixel_format;

/* One mip level. Rows run from the top, where V is 0, and have no padding. */
typedef struct roost_texture_level {
    uint32_t width, height; /* pixels */
    uint32_t offset;        /* bytes from the texture's `bytes` */
    uint32_t size;          /* bytes */
    uint32_t row_size;      /* bytes in a row of pixels, or for DXT a row of 4 x 4 blocks */
} roost_texture_level;

/* Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_texture {
    roost_pixel_format format;
    uint32_t width, height;         /* of level 0, in pixels */
    uint32_t level_count;           /* at least 1; the chain may stop early unless `complete_mips` is on */
    roost_texture_level levels[16]; /* largest first, back to back */
    const uint8_t *bytes;           /* all levels */
    uint32_t size;                  /* of all levels, in bytes */
    bool has_alpha;                 /* false when the file stores none */
    /* With `texture_streaming`, this may be a part of the file's chain. Otherwise it starts at the top. */
    uint32_t first_level;             /* where level 0 lies in the whole chain */
    uint32_t full_width, full_height; /* of the whole chain's largest level */
} roost_texture;

#ifdef __cplusplus
}
#endif

#endif
