/* The private side of a liquid. What it keeps for queries stays in the game's axes. */
#ifndef RST_LIQUID_LIQUID_H
#define RST_LIQUID_LIQUID_H

#include <roost/m2/liquid_build.h>

#include <stdatomic.h>

/* A patch, as queries need it. */
typedef struct rst_kept_patch {
    const float *heights;     /* of its corners; NULL when it is flat at `level` */
    const uint8_t *cell_bits; /* set where a cell exists */
    int32_t first_column, first_row;
    uint32_t width, height;
    float level;
    uint32_t id;
} rst_kept_patch;

/* The start of one block, which holds all of its arrays. */
typedef struct rst_liquid {
    roost_liquid shown;
    atomic_uint references;
    void (*release)(void *block);
    size_t size;
    roost_up_axis up_axis;
    rst_liquid_grid grid;
    rst_kept_patch *patches;
    uint32_t patch_count; /* 0 unless the data for queries is kept */
} rst_liquid;

/* The frames of a liquid's texture. Ids that look alike share one. */
typedef struct rst_liquid_frames {
    const char *const *paths; /* static, in normal form */
    uint32_t count;
} rst_liquid_frames;

rst_liquid_frames rst_liquid_frames_of(uint32_t id);

static inline bool rst_bit_is_set(const uint8_t *bits, size_t index)
{
    return bits[index / 8] >> index % 8 & 1;
}

#endif
