/* Hands out the arrays of one block. Without a block it only measures. */
#ifndef RST_MODEL_CARVER_H
#define RST_MODEL_CARVER_H

#include <stddef.h>

#define RST_CARVED_ALIGNMENT 8U

typedef struct rst_carver {
    char *block;
    size_t used;
} rst_carver;

static inline void *rst_carve(rst_carver *from, size_t count, size_t element_size)
{
    size_t start = from->used;
    from->used +=
        (count * element_size + RST_CARVED_ALIGNMENT - 1) / RST_CARVED_ALIGNMENT * RST_CARVED_ALIGNMENT;
    return from->block ? from->block + start : NULL;
}

#endif
