/* The vector primitives in plain C, for any other processor. The other forms give the same results. */
#ifndef RST_SIMD_PORTABLE_H
#define RST_SIMD_PORTABLE_H

typedef struct rst_f4 {
    float x, y, z, w;
} rst_f4;

typedef union rst_bits {
    uint32_t u32[4];
    int32_t i32[4];
    uint16_t u16[8];
    int16_t i16[8];
    uint8_t u8[16];
    float f32[4];
    rst_f4 floats;
} rst_bits;

/* The same bytes as the other type. */
RST_INLINE rst_bits rst_bits_of(rst_f4 value)
{
    return (rst_bits){.floats = value};
}

RST_INLINE rst_f4 rst_floats_of(rst_bits value)
{
    return value.floats;
}

/* Lanes a and b of `low`, then lanes c and d of `high`. The lanes are constants. */
#define RST_MIX(low, high, a, b, c, d)                                                                       \
    ((rst_f4){rst_bits_of(low).f32[a], rst_bits_of(low).f32[b], rst_bits_of(high).f32[c],                    \
              rst_bits_of(high).f32[d]})

/* Defines a function of `parameters`, where `result` gives lane `i`, of `type`, in the member `lanes`. */
#define RST_LANEWISE(name, parameters, type, lanes, result)                                                  \
    static inline rst_bits name parameters                                                                   \
    {                                                                                                        \
        rst_bits out;                                                                                        \
        for (size_t i = 0; i < sizeof out / sizeof(type); i++)                                               \
            out.lanes[i] = (type)(result);                                                                   \
        return out;                                                                                          \
    }

/* Defines a function of two vectors, where `result` gives each lane from the lanes `a` and `b`. */
#define RST_OF_TWO(name, type, lanes, result)                                                                \
    RST_INLINE type name##_lane(type a, type b)                                                              \
    {                                                                                                        \
        return (type)(result);                                                                               \
    }                                                                                                        \
    RST_LANEWISE(name, (rst_bits a, rst_bits b), type, lanes, name##_lane(a.lanes[i], b.lanes[i]))

#define RST_OF_TWO_FLOATS(name, result)                                                                      \
    RST_OF_TWO(name##_bits, float, f32, result)                                                              \
    RST_INLINE rst_f4 name(rst_f4 a, rst_f4 b)                                                               \
    {                                                                                                        \
        return name##_bits(rst_bits_of(a), rst_bits_of(b)).floats;                                           \
    }

/* Takes turns between the lanes of two vectors, starting at their lane `first`. */
#define RST_ZIP(name, type, lanes, first)                                                                    \
    RST_LANEWISE(name, (rst_bits a, rst_bits b), type, lanes, (i % 2 ? b : a).lanes[(first) + i / 2])

/* clang-format off */
RST_OF_TWO_FLOATS(rst_add4, a + b)
RST_OF_TWO_FLOATS(rst_sub4, a - b)
RST_OF_TWO_FLOATS(rst_mul4, a * b)
RST_OF_TWO_FLOATS(rst_div4, a / b)
/* These two give `b` where either is a NaN. */
RST_OF_TWO_FLOATS(rst_min4, a < b ? a : b)
RST_OF_TWO_FLOATS(rst_max4, a > b ? a : b)

/* Comparisons set every bit of a lane, or none. */
RST_LANEWISE(rst_less_bits, (rst_bits a, rst_bits b), int32_t, i32, -(a.f32[i] < b.f32[i]))
#define rst_less4(a, b) rst_floats_of(rst_less_bits(rst_bits_of(a), rst_bits_of(b)))
RST_OF_TWO(rst_equal32, int32_t, i32, -(a == b))
RST_OF_TWO(rst_equal8, uint8_t, u8, -(a == b))

/* A float that does not fit gives some integer, which differs between processors. */
RST_LANEWISE(rst_round_to_i32, (rst_f4 value), int32_t, i32, lrintf(rst_bits_of(value).f32[i]))
RST_LANEWISE(rst_truncate_to_i32, (rst_f4 value), int32_t, i32, lrintf(truncf(rst_bits_of(value).f32[i])))

RST_OF_TWO(rst_and, uint32_t, u32, a & b)
RST_OF_TWO(rst_or, uint32_t, u32, a | b)
RST_OF_TWO(rst_xor, uint32_t, u32, a ^ b)
RST_OF_TWO(rst_add32, uint32_t, u32, a + b)
RST_OF_TWO(rst_sub32, uint32_t, u32, a - b)
RST_OF_TWO(rst_add16, uint16_t, u16, a + b)
RST_OF_TWO(rst_sub16, uint16_t, u16, a - b)
RST_OF_TWO(rst_mul16, uint16_t, u16, (uint32_t)a * b)
RST_OF_TWO(rst_max_i16, int16_t, i16, a > b ? a : b)
RST_OF_TWO(rst_min_u16, uint16_t, u16, a < b ? a : b)
RST_OF_TWO(rst_max_u16, uint16_t, u16, a > b ? a : b)
RST_OF_TWO(rst_max_u8, uint8_t, u8, a > b ? a : b)
RST_OF_TWO(rst_excess_u16, uint16_t, u16, a > b ? a - b : 0)
RST_OF_TWO(rst_excess_u8, uint8_t, u8, a > b ? a - b : 0)

RST_LANEWISE(rst_splat32, (uint32_t value), uint32_t, u32, value)
RST_LANEWISE(rst_splat16, (uint16_t value), uint16_t, u16, value)

/* Shifts by a constant of at least 1, filling with zeros. */
RST_LANEWISE(rst_left32, (rst_bits value, int count), uint32_t, u32, value.u32[i] << count)
RST_LANEWISE(rst_right32, (rst_bits value, int count), uint32_t, u32, value.u32[i] >> count)
RST_LANEWISE(rst_right16, (rst_bits value, int count), uint16_t, u16, value.u16[i] >> count)

RST_ZIP(rst_zip_low32, uint32_t, u32, 0)
RST_ZIP(rst_zip_high32, uint32_t, u32, 2)
RST_ZIP(rst_zip_low16, uint16_t, u16, 0)
RST_ZIP(rst_zip_high16, uint16_t, u16, 4)
RST_ZIP(rst_zip_low8, uint8_t, u8, 0)
RST_ZIP(rst_zip_high8, uint8_t, u8, 8)
/* clang-format on */

RST_INLINE rst_f4 rst_splat4(float value)
{
    return (rst_f4){value, value, value, value};
}

RST_INLINE rst_f4 rst_sqrt4(rst_f4 value)
{
    return (rst_f4){sqrtf(value.x), sqrtf(value.y), sqrtf(value.z), sqrtf(value.w)};
}

RST_INLINE rst_f4 rst_i32_to_floats(rst_bits value)
{
    return (rst_f4){(float)value.i32[0], (float)value.i32[1], (float)value.i32[2], (float)value.i32[3]};
}

static inline rst_bits rst_narrow(const rst_bits all[4], int32_t least, int32_t most)
{
    rst_bits out;
    for (size_t i = 0; i < 16; i++) {
        int32_t value = all[i / 4].i32[i % 4];
        out.u8[i] = (uint8_t)(value < least ? least : value > most ? most : value);
    }
    return out;
}

/* Sixteen 32-bit integers, each clamped to a byte. */
#define rst_narrow_to_i8(a, b, c, d) rst_narrow((rst_bits[]){a, b, c, d}, INT8_MIN, INT8_MAX)
#define rst_narrow_to_u8(a, b, c, d) rst_narrow((rst_bits[]){a, b, c, d}, 0, UINT8_MAX)

/* A bit for each 32-bit lane of a comparison's result. */
RST_INLINE unsigned rst_mask_bits4(rst_f4 mask)
{
    rst_bits value = rst_bits_of(mask);
    return (value.u32[0] & 1) | (value.u32[1] & 2) | (value.u32[2] & 4) | (value.u32[3] & 8);
}

RST_INLINE bool rst_is_zero(rst_bits value)
{
    return !(value.u32[0] | value.u32[1] | value.u32[2] | value.u32[3]);
}

/* Reads 12 bytes; the last lane is 0. */
RST_INLINE rst_f4 rst_load3(const void *at)
{
    const uint8_t *bytes = at;
    return (rst_f4){rst_f32(bytes), rst_f32(bytes + 4), rst_f32(bytes + 8), 0};
}

RST_INLINE rst_f4 rst_load_u16x4(const uint8_t *at)
{
    return (rst_f4){rst_u16(at), rst_u16(at + 2), rst_u16(at + 4), rst_u16(at + 6)};
}

#endif
