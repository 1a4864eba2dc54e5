/* The loops over whole buffers, where a build spends its time. Sources may have any alignment. */
#ifndef RST_MODEL_SCAN_H
#define RST_MODEL_SCAN_H

#include "../../simd/simd.h"

#include <roost/mesh.h>

/* A box while it grows. */
typedef struct rst_extent {
    rst_f4 low, high;
} rst_extent;

#define RST_EMPTY_EXTENT                                                                                     \
    ((rst_extent){{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}})

/* What had to be repaired. */
enum {
    RST_BAD_POSITION = 0x1,
    RST_BAD_BONE = 0x2
};

/* Copies vertices, zeroing floats that are not tame and influences without a bone. Returns RST_BAD_ bits. */
unsigned rst_copy_vertices(roost_vertex *out, const uint8_t *in, uint32_t count, uint32_t bone_count,
                           rst_extent *extent);

/* Copies 16-bit indices and returns the largest. */
uint16_t rst_copy_indices(uint16_t *out, const uint8_t *in, uint32_t count);

/* How many 16-bit entries from the start are 0, 1, 2 and so on; `count` is at most 65,536. */
uint32_t rst_count_ascending(const uint8_t *in, uint32_t count);

#endif
