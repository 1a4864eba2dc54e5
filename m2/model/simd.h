/* Four floats at once. The compiler maps the arithmetic to the processor's vectors, or to scalars; what it
 * does poorly has an SSE2 form beside the portable one, which RST_PORTABLE forces. */
#ifndef RST_MODEL_SIMD_H
#define RST_MODEL_SIMD_H

#include "bytes.h"

#include <roost/compiler.h>

#if defined(__SSE2__) && !defined(RST_PORTABLE)
#define RST_SSE2 1
#include <emmintrin.h>
#else
#define RST_SSE2 0
#endif

typedef float rst_f4 __attribute__((vector_size(16)));
typedef int32_t rst_i4 __attribute__((vector_size(16))); /* only for this header's portable forms */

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
    return (rst_f4)((rst_i4)value ^ ((rst_i4)sign & INT32_MIN));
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

RST_INLINE rst_f4 rst_set4(float x, float y, float z, float w)
{
#if RST_SSE2
    return _mm_setr_ps(x, y, z, w);
#else
    return (rst_f4){x, y, z, w};
#endif
}

RST_INLINE rst_f4 rst_splat4(float value)
{
#if RST_SSE2
    return _mm_set1_ps(value);
#else
    return (rst_f4){value, value, value, value};
#endif
}

RST_INLINE rst_f4 rst_add4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_add_ps(a, b);
#else
    return a + b;
#endif
}

RST_INLINE rst_f4 rst_sub4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_sub_ps(a, b);
#else
    return a - b;
#endif
}

RST_INLINE rst_f4 rst_mul4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_mul_ps(a, b);
#else
    return a * b;
#endif
}

RST_INLINE rst_f4 rst_div4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_div_ps(a, b);
#else
    return a / b;
#endif
}

/* a * b + c, which may be rounded once or twice. */
RST_INLINE rst_f4 rst_mul_add4(rst_f4 a, rst_f4 b, rst_f4 c)
{
    return rst_add4(rst_mul4(a, b), c);
}

RST_INLINE rst_f4 rst_sqrt4(rst_f4 value)
{
#if RST_SSE2
    return _mm_sqrt_ps(value);
#else
    return (rst_f4){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

/* A mask: every bit of a lane is set where a < b, and none elsewhere or for a NaN. */
RST_INLINE rst_f4 rst_less4(rst_f4 a, rst_f4 b)
{
#if RST_SSE2
    return _mm_cmplt_ps(a, b);
#else
    return (rst_f4)(a < b);
#endif
}

/* `value` where the mask is set, and 0 elsewhere. */
RST_INLINE rst_f4 rst_and4(rst_f4 mask, rst_f4 value)
{
#if RST_SSE2
    return _mm_and_ps(mask, value);
#else
    return (rst_f4)((rst_i4)mask & (rst_i4)value);
#endif
}

RST_INLINE rst_f4 rst_select4(rst_f4 mask, rst_f4 where_set, rst_f4 elsewhere)
{
#if RST_SSE2
    return _mm_or_ps(_mm_and_ps(mask, where_set), _mm_andnot_ps(mask, elsewhere));
#else
    return (rst_f4)(((rst_i4)mask & (rst_i4)where_set) | (~(rst_i4)mask & (rst_i4)elsewhere));
#endif
}

/* Bit i is set where lane i of the mask is. */
RST_INLINE unsigned rst_mask_bits4(rst_f4 mask)
{
#if RST_SSE2
    return (unsigned)_mm_movemask_ps(mask);
#else
    rst_i4 bits = (rst_i4)mask & (rst_i4){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Towards zero. Each lane must fit 32 bits. */
RST_INLINE rst_f4 rst_truncate4(rst_f4 value)
{
#if RST_SSE2
    return _mm_cvtepi32_ps(_mm_cvttps_epi32(value));
#else
    return __builtin_convertvector(__builtin_convertvector(value, rst_i4), rst_f4);
#endif
}

/* Truncates as well. */
RST_INLINE void rst_store_i32x4(int32_t at[4], rst_f4 value)
{
#if RST_SSE2
    _mm_storeu_si128((void *)at, _mm_cvttps_epi32(value));
#else
    rst_i4 whole = __builtin_convertvector(value, rst_i4);
    memcpy(at, &whole, sizeof whole);
#endif
}

/* Sixteen numbers that fit 32 bits, truncated and clamped to bytes; lane 0 holds those of `a`. The result
 * is only for moving and storing. */
RST_INLINE rst_f4 rst_pack_bytes4(rst_f4 a, rst_f4 b, rst_f4 c, rst_f4 d)
{
#if RST_SSE2
    return _mm_castsi128_ps(_mm_packus_epi16(_mm_packs_epi32(_mm_cvttps_epi32(a), _mm_cvttps_epi32(b)),
                                             _mm_packs_epi32(_mm_cvttps_epi32(c), _mm_cvttps_epi32(d))));
#else
    const rst_f4 all[4] = {a, b, c, d};
    uint8_t bytes[16];
    for (size_t i = 0; i < 16; i++) {
        float value = all[i / 4][i % 4];
        bytes[i] = (uint8_t)(value > 255 ? 255 : value > 0 ? value : 0);
    }
    return rst_load4(bytes);
#endif
}

RST_INLINE void rst_transpose4(rst_f4 rows[4])
{
#if RST_SSE2
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
#else
    const rst_f4 from[4] = {rows[0], rows[1], rows[2], rows[3]};
    rows[0] = (rst_f4){from[0][0], from[1][0], from[2][0], from[3][0]};
    rows[1] = (rst_f4){from[0][1], from[1][1], from[2][1], from[3][1]};
    rows[2] = (rst_f4){from[0][2], from[1][2], from[2][2], from[3][2]};
    rows[3] = (rst_f4){from[0][3], from[1][3], from[2][3], from[3][3]};
#endif
}

/* The sine of an angle in whole turns, which must be under a million in size; off by less than 1e-5. */
RST_INLINE rst_f4 rst_sin_turns4(rst_f4 turns)
{
    /* Adding this leaves a float no room for a fraction, so the sum is rounded to a whole number. */
    const rst_f4 rounder = rst_splat4(12582912.0F);
    rst_f4 x = rst_sub4(turns, rst_sub4(rst_add4(turns, rounder), rounder));
    rst_f4 square = rst_mul4(x, x);
    rst_f4 sum = rst_mul_add4(square, rst_splat4(32.768903F), rst_splat4(-74.470978F));
    sum = rst_mul_add4(square, sum, rst_splat4(81.365499F));
    sum = rst_mul_add4(square, sum, rst_splat4(-41.331123F));
    return rst_mul4(x, rst_mul_add4(square, sum, rst_splat4(6.2830541F)));
}

/* The game's (x, y, z) as (x, z, -y). The last lane stays. */
RST_INLINE rst_f4 rst_to_y_up(rst_f4 value)
{
    return RST_SWIZZLE(value, 0, 2, 1, 3) * (rst_f4){1, 1, -1, 1};
}

#endif
