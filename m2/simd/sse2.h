/* The primitives of portable.h, for x86-64. */
#ifndef RST_SIMD_SSE2_H
#define RST_SIMD_SSE2_H

#include <emmintrin.h>

typedef __m128 rst_f4;
typedef __m128i rst_bits;

#define RST_MIX(low, high, a, b, c, d) _mm_shuffle_ps(low, high, _MM_SHUFFLE(d, c, b, a))

#define rst_splat4 _mm_set1_ps
#define rst_add4 _mm_add_ps
#define rst_sub4 _mm_sub_ps
#define rst_mul4 _mm_mul_ps
#define rst_div4 _mm_div_ps
#define rst_sqrt4 _mm_sqrt_ps
#define rst_min4 _mm_min_ps
#define rst_max4 _mm_max_ps
#define rst_less4 _mm_cmplt_ps

#define rst_bits_of _mm_castps_si128
#define rst_floats_of _mm_castsi128_ps
#define rst_round_to_i32 _mm_cvtps_epi32
#define rst_truncate_to_i32 _mm_cvttps_epi32
#define rst_i32_to_floats _mm_cvtepi32_ps

#define rst_and _mm_and_si128
#define rst_or _mm_or_si128
#define rst_xor _mm_xor_si128

#define rst_splat32(value) _mm_set1_epi32((int)(value))
#define rst_add32 _mm_add_epi32
#define rst_sub32 _mm_sub_epi32
#define rst_equal32 _mm_cmpeq_epi32
#define rst_left32 _mm_slli_epi32
#define rst_right32 _mm_srli_epi32
#define rst_zip_low32 _mm_unpacklo_epi32
#define rst_zip_high32 _mm_unpackhi_epi32

#define rst_splat16(value) _mm_set1_epi16((short)(value))
#define rst_add16 _mm_add_epi16
#define rst_sub16 _mm_sub_epi16
#define rst_mul16 _mm_mullo_epi16
#define rst_right16 _mm_srli_epi16
#define rst_max_i16 _mm_max_epi16
#define rst_excess_u16 _mm_subs_epu16
#define rst_zip_low16 _mm_unpacklo_epi16
#define rst_zip_high16 _mm_unpackhi_epi16

#define rst_equal8 _mm_cmpeq_epi8
#define rst_max_u8 _mm_max_epu8
#define rst_excess_u8 _mm_subs_epu8
#define rst_zip_low8 _mm_unpacklo_epi8
#define rst_zip_high8 _mm_unpackhi_epi8

RST_INLINE rst_bits rst_min_u16(rst_bits a, rst_bits b)
{
    return _mm_sub_epi16(a, _mm_subs_epu16(a, b));
}

RST_INLINE rst_bits rst_max_u16(rst_bits a, rst_bits b)
{
    return _mm_add_epi16(b, _mm_subs_epu16(a, b));
}

RST_INLINE rst_bits rst_narrow_to_i8(rst_bits a, rst_bits b, rst_bits c, rst_bits d)
{
    return _mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d));
}

RST_INLINE rst_bits rst_narrow_to_u8(rst_bits a, rst_bits b, rst_bits c, rst_bits d)
{
    return _mm_packus_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d));
}

RST_INLINE unsigned rst_mask_bits4(rst_f4 mask)
{
    return (unsigned)_mm_movemask_ps(mask);
}

RST_INLINE bool rst_is_zero(rst_bits value)
{
    return _mm_movemask_epi8(_mm_cmpeq_epi8(value, _mm_setzero_si128())) == 0xFFFF;
}

RST_INLINE rst_f4 rst_load3(const void *at)
{
    const uint8_t *bytes = at;
    return _mm_movelh_ps(_mm_castsi128_ps(_mm_loadu_si64(bytes)), _mm_set_ss(rst_f32(bytes + 8)));
}

RST_INLINE rst_f4 rst_load_u16x4(const uint8_t *at)
{
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_loadu_si64(at), _mm_setzero_si128()));
}

#endif
