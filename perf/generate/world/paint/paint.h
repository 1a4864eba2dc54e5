/* The pictures that the world's textures are made of. */
#ifndef GENERATE_PAINT_H
#define GENERATE_PAINT_H

#include "canvas.h"

typedef enum paint {
    /* These repeat. */
    PAINT_BARK,
    PAINT_BIRCH,
    PAINT_STONE,
    PAINT_CLIFF,
    PAINT_TIMBER,
    PAINT_STRAW,
    PAINT_TOADSTOOL,
    PAINT_FUR,
    PAINT_PLUMAGE,
    PAINT_HORN,
    PAINT_FLAME,
    PAINT_WATER,
    /* These are cut out, and grow from the bottom edge or the centre. */
    PAINT_LEAVES,
    PAINT_AUTUMN,
    PAINT_BLOSSOM,
    PAINT_NEEDLES,
    PAINT_FERN,
    PAINT_GRASS,
    PAINT_FLOWERS,
    PAINT_FEATHER,
    PAINT_BANNER,
    /* These are white and fade out, for emitters to tint. */
    PAINT_PUFFS, /* two rows of two */
    PAINT_GLOW,
    PAINT_COUNT
} paint;

#define PAINT_FIRST_CUTOUT PAINT_LEAVES

const char *paint_name(paint which);

/* The painter of a `subject`, whose `which` is a paint. */
gen_bytes paint_blp(uint32_t which, const texture_form *form);

#endif
