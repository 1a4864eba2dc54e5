/* Sixteen bytes at once: `rst_f4` is four floats, and `rst_bits` is integers of the width that each call
 * names. Use only these calls on them. Not every compiler has operators for vectors.
 *
 * sse2.h, neon.h and portable.h each define the same primitives, which portable.h explains. RST_PORTABLE
 * forces that one. */
#ifndef RST_SIMD_H
#define RST_SIMD_H

#include "../model/bytes.h"

#include <roost/compiler.h>

#if !defined(RST_PORTABLE) && (defined(__SSE2__) || defined(_M_X64))
#include "sse2.h"
#elif !defined(RST_PORTABLE) && defined(__aarch64__)
#include "neon.h"
#else
#include "portable.h"
#endif

#define RST_SWIZZLE(v, a, b, c, d) RST_MIX(v, v, a, b, c, d)
#define RST_LANE(v, lane) RST_SWIZZLE(v, lane, lane, lane, lane)

RST_INLINE rst_f4 rst_set4(float x, float y, float z, float w)
{
    return (rst_f4){x, y, z, w};
}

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

RST_INLINE rst_bits rst_load_bits(const void *at)
{
    return rst_bits_of(rst_load4(at));
}

RST_INLINE void rst_store_bits(void *at, rst_bits value)
{
    rst_store4(at, rst_floats_of(value));
}

RST_INLINE float rst_lane(rst_f4 value, size_t lane)
{
    float lanes[4];
    rst_store4(lanes, value);
    return lanes[lane];
}

/* The first three lanes of `value`, then `last`. */
RST_INLINE rst_f4 rst_with_last(rst_f4 value, float last)
{
    rst_f4 high = RST_MIX(value, rst_splat4(last), 2, 2, 0, 0);
    return RST_MIX(value, high, 0, 1, 0, 2);
}

RST_INLINE rst_f4 rst_scale4(rst_f4 value, float factor)
{
    return rst_mul4(value, rst_splat4(factor));
}

/* a * b + c, rounded twice, so that every processor gives the same result. */
RST_INLINE rst_f4 rst_mul_add4(rst_f4 a, rst_f4 b, rst_f4 c)
{
    return rst_add4(rst_mul4(a, b), c);
}

/* a * b + c * d. */
RST_INLINE rst_f4 rst_sum_of_products(rst_f4 a, rst_f4 b, rst_f4 c, rst_f4 d)
{
    return rst_add4(rst_mul4(a, b), rst_mul4(c, d));
}

/* a * b - c * d. */
RST_INLINE rst_f4 rst_difference_of_products(rst_f4 a, rst_f4 b, rst_f4 c, rst_f4 d)
{
    return rst_sub4(rst_mul4(a, b), rst_mul4(c, d));
}

/* The dot product, in every lane. */
RST_INLINE rst_f4 rst_dot4(rst_f4 a, rst_f4 b)
{
    rst_f4 sum = rst_mul4(a, b);
    sum = rst_add4(sum, RST_SWIZZLE(sum, 1, 0, 3, 2));
    return rst_add4(sum, RST_SWIZZLE(sum, 2, 3, 0, 1));
}

RST_INLINE float rst_length(rst_f4 vector)
{
    return sqrtf(rst_lane(rst_dot4(vector, vector), 0));
}

RST_INLINE rst_f4 rst_normalized(rst_f4 vector)
{
    return rst_div4(vector, rst_sqrt4(rst_dot4(vector, vector)));
}

/* Each 32-bit lane and `mask`. */
RST_INLINE rst_bits rst_mask32(rst_bits value, uint32_t mask)
{
    return rst_and(value, rst_splat32(mask));
}

/* The bits of `chosen` where `mask` has a 1, and those of `other` elsewhere. */
RST_INLINE rst_bits rst_select(rst_bits mask, rst_bits chosen, rst_bits other)
{
    return rst_xor(other, rst_and(mask, rst_xor(chosen, other)));
}

RST_INLINE rst_f4 rst_select4(rst_f4 mask, rst_f4 chosen, rst_f4 other)
{
    return rst_floats_of(rst_select(rst_bits_of(mask), rst_bits_of(chosen), rst_bits_of(other)));
}

/* `value` where the mask is set, and 0 elsewhere. */
RST_INLINE rst_f4 rst_and4(rst_f4 mask, rst_f4 value)
{
    return rst_floats_of(rst_and(rst_bits_of(mask), rst_bits_of(value)));
}

/* These three round towards zero, and each lane must fit 32 bits. */
RST_INLINE rst_f4 rst_truncate4(rst_f4 value)
{
    return rst_i32_to_floats(rst_truncate_to_i32(value));
}

RST_INLINE void rst_store_i32x4(int32_t at[4], rst_f4 value)
{
    rst_store_bits(at, rst_truncate_to_i32(value));
}

/* Sixteen numbers clamped to bytes; lane 0 holds those of `a`. The result is only for moving and storing. */
RST_INLINE rst_f4 rst_pack_bytes4(rst_f4 a, rst_f4 b, rst_f4 c, rst_f4 d)
{
    return rst_floats_of(rst_narrow_to_u8(rst_truncate_to_i32(a), rst_truncate_to_i32(b),
                                          rst_truncate_to_i32(c), rst_truncate_to_i32(d)));
}

RST_INLINE void rst_transpose4(rst_f4 rows[4])
{
    rst_f4 low_01 = RST_MIX(rows[0], rows[1], 0, 1, 0, 1);
    rst_f4 low_23 = RST_MIX(rows[2], rows[3], 0, 1, 0, 1);
    rst_f4 high_01 = RST_MIX(rows[0], rows[1], 2, 3, 2, 3);
    rst_f4 high_23 = RST_MIX(rows[2], rows[3], 2, 3, 2, 3);
    rows[0] = RST_MIX(low_01, low_23, 0, 2, 0, 2);
    rows[1] = RST_MIX(low_01, low_23, 1, 3, 1, 3);
    rows[2] = RST_MIX(high_01, high_23, 0, 2, 0, 2);
    rows[3] = RST_MIX(high_01, high_23, 1, 3, 1, 3);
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

/* `value`, negated where `sign` is negative. */
RST_INLINE rst_f4 rst_flip_by(rst_f4 value, rst_f4 sign)
{
    return rst_floats_of(rst_xor(rst_bits_of(value), rst_mask32(rst_bits_of(sign), 0x80000000)));
}

RST_INLINE rst_f4 rst_negate4(rst_f4 value)
{
    return rst_flip_by(value, rst_splat4(-1));
}

RST_INLINE rst_f4 rst_abs4(rst_f4 value)
{
    return rst_floats_of(rst_mask32(rst_bits_of(value), 0x7FFFFFFF));
}

RST_INLINE bool rst_is_tame4(rst_f4 value)
{
    return rst_mask_bits4(rst_less4(rst_abs4(value), rst_splat4(RST_TAME_LIMIT))) == 0xF;
}

/* For checking many floats at once: start `sizes` at zero, add them all, and ask at the end. A float is tame
 * when its upper 16 bits, less the sign, are below those of the limit, so one 16-bit maximum covers them. */
RST_INLINE rst_bits rst_with_sizes(rst_bits sizes, rst_bits floats)
{
    return rst_max_i16(sizes, rst_mask32(floats, 0x7FFF0000));
}

RST_INLINE bool rst_are_sizes_tame(rst_bits sizes)
{
    return rst_is_zero(rst_excess_u16(sizes, rst_splat32(0x4E7F0000)));
}

/* Four colours from BGRA to RGBA. */
RST_INLINE rst_bits rst_swap_red_blue(rst_bits colors)
{
    rst_bits both = rst_mask32(colors, 0x00FF00FF);
    return rst_or(rst_mask32(colors, 0xFF00FF00), rst_or(rst_left32(both, 16), rst_right32(both, 16)));
}

/* The game's (x, y, z) as (x, z, -y). The last lane stays. */
RST_INLINE rst_f4 rst_to_y_up(rst_f4 value)
{
    return rst_mul4(RST_SWIZZLE(value, 0, 2, 1, 3), (rst_f4){1, 1, -1, 1});
}

#endif
