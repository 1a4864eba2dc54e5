/* Lays arrays out in one block. With `base` NULL it only measures. */
#ifndef RST_COMMON_ARENA_H
#define RST_COMMON_ARENA_H

#include <stddef.h>
#include <stdint.h>

#define RST_ARENA_ALIGNMENT 8U

typedef struct rst_arena {
    uint8_t *base;
    size_t size;
} rst_arena;

static inline void *rst_arena_take(rst_arena *arena, size_t count, size_t element_size)
{
    size_t at = arena->size;
    arena->size += (count * element_size + RST_ARENA_ALIGNMENT - 1) & ~(size_t)(RST_ARENA_ALIGNMENT - 1);
    return arena->base ? arena->base + at : NULL;
}

#endif
