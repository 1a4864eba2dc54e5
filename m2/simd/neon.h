/* The primitives of portable.h, for 64-bit Arm. */
#ifndef RST_SIMD_NEON_H
#define RST_SIMD_NEON_H

#include <arm_neon.h>

typedef float32x4_t rst_f4;
typedef uint32x4_t rst_bits;

/* The compiler finds the instructions for each pattern. */
#define RST_MIX(low, high, a, b, c, d)                                                                       \
    ((rst_f4){vgetq_lane_f32(low, a), vgetq_lane_f32(low, b), vgetq_lane_f32(high, c),                       \
              vgetq_lane_f32(high, d)})

/* An instruction for other lanes than those of rst_bits. */
#define RST_NEON(name, lanes, a, b)                                                                          \
    vreinterpretq_u32_##lanes(name##_##lanes(vreinterpretq_##lanes##_u32(a), vreinterpretq_##lanes##_u32(b)))

#define rst_splat4 vdupq_n_f32
#define rst_add4 vaddq_f32
#define rst_sub4 vsubq_f32
#define rst_mul4 vmulq_f32
#define rst_div4 vdivq_f32
#define rst_sqrt4 vsqrtq_f32
#define rst_less4(a, b) vreinterpretq_f32_u32(vcltq_f32(a, b))

#define rst_bits_of vreinterpretq_u32_f32
#define rst_floats_of vreinterpretq_f32_u32
#define rst_round_to_i32(value) vreinterpretq_u32_s32(vcvtnq_s32_f32(value))
#define rst_truncate_to_i32(value) vreinterpretq_u32_s32(vcvtq_s32_f32(value))
#define rst_i32_to_floats(value) vcvtq_f32_s32(vreinterpretq_s32_u32(value))

#define rst_and vandq_u32
#define rst_or vorrq_u32
#define rst_xor veorq_u32

#define rst_splat32 vdupq_n_u32
#define rst_add32 vaddq_u32
#define rst_sub32 vsubq_u32
#define rst_equal32 vceqq_u32
#define rst_left32 vshlq_n_u32
#define rst_right32 vshrq_n_u32
#define rst_zip_low32 vzip1q_u32
#define rst_zip_high32 vzip2q_u32

#define rst_splat16(value) vreinterpretq_u32_u16(vdupq_n_u16(value))
#define rst_add16(a, b) RST_NEON(vaddq, u16, a, b)
#define rst_sub16(a, b) RST_NEON(vsubq, u16, a, b)
#define rst_mul16(a, b) RST_NEON(vmulq, u16, a, b)
#define rst_right16(value, count) vreinterpretq_u32_u16(vshrq_n_u16(vreinterpretq_u16_u32(value), count))
#define rst_max_i16(a, b) RST_NEON(vmaxq, s16, a, b)
#define rst_min_u16(a, b) RST_NEON(vminq, u16, a, b)
#define rst_max_u16(a, b) RST_NEON(vmaxq, u16, a, b)
#define rst_excess_u16(a, b) RST_NEON(vqsubq, u16, a, b)
#define rst_zip_low16(a, b) RST_NEON(vzip1q, u16, a, b)
#define rst_zip_high16(a, b) RST_NEON(vzip2q, u16, a, b)

#define rst_equal8(a, b) RST_NEON(vceqq, u8, a, b)
#define rst_max_u8(a, b) RST_NEON(vmaxq, u8, a, b)
#define rst_excess_u8(a, b) RST_NEON(vqsubq, u8, a, b)
#define rst_zip_low8(a, b) RST_NEON(vzip1q, u8, a, b)
#define rst_zip_high8(a, b) RST_NEON(vzip2q, u8, a, b)

/* NEON's own minimum and maximum treat a NaN otherwise, and callers clamp with these to be rid of one. */
RST_INLINE rst_f4 rst_min4(rst_f4 a, rst_f4 b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

RST_INLINE rst_f4 rst_max4(rst_f4 a, rst_f4 b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

RST_INLINE int16x8_t rst_narrow_to_i16(rst_bits a, rst_bits b)
{
    return vqmovn_high_s32(vqmovn_s32(vreinterpretq_s32_u32(a)), vreinterpretq_s32_u32(b));
}

RST_INLINE rst_bits rst_narrow_to_i8(rst_bits a, rst_bits b, rst_bits c, rst_bits d)
{
    return vreinterpretq_u32_s8(
        vqmovn_high_s16(vqmovn_s16(rst_narrow_to_i16(a, b)), rst_narrow_to_i16(c, d)));
}

RST_INLINE rst_bits rst_narrow_to_u8(rst_bits a, rst_bits b, rst_bits c, rst_bits d)
{
    return vreinterpretq_u32_u8(
        vqmovun_high_s16(vqmovun_s16(rst_narrow_to_i16(a, b)), rst_narrow_to_i16(c, d)));
}

RST_INLINE unsigned rst_mask_bits4(rst_f4 mask)
{
    return vaddvq_u32(vandq_u32(rst_bits_of(mask), (uint32x4_t){1, 2, 4, 8}));
}

RST_INLINE bool rst_is_zero(rst_bits value)
{
    return vmaxvq_u32(value) == 0;
}

RST_INLINE rst_f4 rst_load3(const void *at)
{
    const uint8_t *bytes = at;
    return vcombine_f32(vreinterpret_f32_u8(vld1_u8(bytes)), vcreate_f32(rst_u32(bytes + 8)));
}

RST_INLINE rst_f4 rst_load_u16x4(const uint8_t *at)
{
    return vcvtq_f32_u32(vmovl_u16(vreinterpret_u16_u8(vld1_u8(at))));
}

#endif
