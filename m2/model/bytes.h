/* Numbers at any alignment in a file. The caller has checked that the bytes are there. */
#ifndef RST_MODEL_BYTES_H
#define RST_MODEL_BYTES_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are used as the game stores them");

/* A float is tame below this size, 2 to the 30th: far past any real one, and products stay finite. */
#define RST_TAME_LIMIT 1073741824.0F

/* Borrowed bytes. */
typedef struct rst_view {
    const uint8_t *data;
    uint32_t size;
} rst_view;

static inline uint16_t rst_u16(const uint8_t *at)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint32_t rst_u32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline float rst_f32(const uint8_t *at)
{
    float value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline bool rst_is_tame(float value)
{
    return fabsf(value) < RST_TAME_LIMIT;
}

static inline float rst_tame_f32(const uint8_t *at)
{
    float value = rst_f32(at);
    return rst_is_tame(value) ? value : 0.0F;
}

static inline uint32_t rst_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline bool rst_fits(uint32_t view_size, uint32_t offset, uint32_t count, uint32_t element_size)
{
    return offset + (uint64_t)count * element_size <= view_size;
}

#endif
