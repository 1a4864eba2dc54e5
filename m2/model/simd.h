/* Four floats at once. The compiler maps the arithmetic to the processor's vectors, or to scalars; what it
 * does poorly has an SSE2 form beside the portable one, which RST_PORTABLE forces. */
#ifndef RST_MODEL_SIMD_H
#define RST_MODEL_SIMD_H

#include "bytes.h"

#if defined(__SSE2__) && !defined(RST_PORTABLE)
#define RST_SSE2 1
#include <emmintrin.h>
#else
#define RST_SSE2 0
#endif

#define RST_INLINE static inline __attribute__((always_inline))
#define RST_RARELY(condition) __builtin_expect(!!(condition), 0)

typedef float rst_f4 __attribute__((vector_size(16)));

/* Lanes a and b of `low`, then lanes c and d of `high`. */
#if RST_SSE2
#define RST_MIX(low, high, a, b, c, d) _mm_shuffle_ps(low, high, _MM_SHUFFLE(d, c, b, a))
#else
#define RST_MIX(low, high, a, b, c, d) ((rst_f4){(low)[a], (low)[b], (high)[c], (high)[d]})
#endif
#define RST_SWIZZLE(v, a, b, c, d) RST_MIX(v, v, a, b, c, d)
#define RST_LANE(v, lane) RST_SWIZZLE(v, lane, lane, lane, lane)

RST_INLINE rst_f4 rst_load4(const void *at)
{
    rst_f4 value;
    memcpy(&value, at, sizeof value);
    return value;
}

RST_INLINE void rst_store4(void *at, rst_f4 value)
{
    memcpy(at, &value, sizeof value);
}

RST_INLINE void rst_store3(void *at, rst_f4 value)
{
    memcpy(at, &value, 3 * sizeof(float));
}

/* Reads 12 bytes; the last lane is 0. */
RST_INLINE rst_f4 rst_load3(const void *at)
{
    const uint8_t *bytes = at;
#if RST_SSE2
    return _mm_movelh_ps(_mm_castsi128_ps(_mm_loadu_si64(bytes)), _mm_set_ss(rst_f32(bytes + 8)));
#else
    return (rst_f4){rst_f32(bytes), rst_f32(bytes + 4), rst_f32(bytes + 8), 0};
#endif
}

RST_INLINE rst_f4 rst_load_u16x4(const uint8_t *at)
{
#if RST_SSE2
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_loadu_si64(at), _mm_setzero_si128()));
#else
    return (rst_f4){rst_u16(at), rst_u16(at + 2), rst_u16(at + 4), rst_u16(at + 6)};
#endif
}

/* The dot product, in every lane. */
RST_INLINE rst_f4 rst_dot4(rst_f4 a, rst_f4 b)
{
    rst_f4 sum = a * b;
    sum += RST_SWIZZLE(sum, 1, 0, 3, 2);
    return sum + RST_SWIZZLE(sum, 2, 3, 0, 1);
}

/* `value`, negated where `sign` is negative. */
RST_INLINE rst_f4 rst_flip_by(rst_f4 value, rst_f4 sign)
{
    typedef int32_t bits __attribute__((vector_size(16)));
    return (rst_f4)((bits)value ^ ((bits)sign & INT32_MIN));
}

RST_INLINE rst_f4 rst_abs4(rst_f4 value)
{
    return rst_flip_by(value, value);
}

RST_INLINE bool rst_is_tame4(rst_f4 value)
{
#if RST_SSE2
    return _mm_movemask_ps(_mm_cmplt_ps(rst_abs4(value), _mm_set1_ps(RST_TAME_LIMIT))) == 0xF;
#else
    return rst_is_tame(value[0]) && rst_is_tame(value[1]) && rst_is_tame(value[2]) && rst_is_tame(value[3]);
#endif
}

RST_INLINE rst_f4 rst_min4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_min_ps(a, b);
#else
    return (rst_f4){fminf(a[0], b[0]), fminf(a[1], b[1]), fminf(a[2], b[2]), fminf(a[3], b[3])};
#endif
}

RST_INLINE rst_f4 rst_max4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_max_ps(a, b);
#else
    return (rst_f4){fmaxf(a[0], b[0]), fmaxf(a[1], b[1]), fmaxf(a[2], b[2]), fmaxf(a[3], b[3])};
#endif
}

/* The game's (x, y, z) as (x, z, -y). The last lane stays. */
RST_INLINE rst_f4 rst_to_y_up(rst_f4 value)
{
    return RST_SWIZZLE(value, 0, 2, 1, 3) * (rst_f4){1, 1, -1, 1};
}

#endif
