#include "primitives.h"

#include "../../../m2/simd/simd.h"

#ifndef RUN
#define RUN run_native
#endif

static outcome outcome_of(const char *call, rst_bits value)
{
    outcome result = {.call = call};
    rst_store_bits(result.lanes, value);
    return result;
}

#define BITS(call) outcome_of(#call, call)
#define FLOATS(call) outcome_of(#call, rst_bits_of(call))
#define NUMBER(call) outcome_of(#call, rst_splat32(call))

size_t RUN(const operands *in, outcome out[MOST_OUTCOMES])
{
    const rst_bits a = rst_load_bits(in->bits[0]);
    const rst_bits b = rst_load_bits(in->bits[1]);
    const rst_f4 x = rst_load4(in->floats[0]);
    const rst_f4 y = rst_load4(in->floats[1]);
    const rst_f4 any = rst_floats_of(a); /* NaNs too */
    const rst_bits whole = rst_truncate_to_i32(x);
    const outcome all[] = {
        FLOATS(RST_MIX(x, y, 3, 0, 2, 1)),
        FLOATS(rst_splat4(in->floats[0][1])),
        FLOATS(rst_add4(x, y)),
        FLOATS(rst_sub4(x, y)),
        FLOATS(rst_mul4(x, y)),
        FLOATS(rst_div4(x, y)),
        FLOATS(rst_mul_add4(x, y, x)),
        FLOATS(rst_sqrt4(rst_abs4(x))),
        FLOATS(rst_min4(any, y)),
        FLOATS(rst_min4(y, any)),
        FLOATS(rst_max4(any, y)),
        FLOATS(rst_max4(y, any)),
        FLOATS(rst_less4(any, y)),
        FLOATS(rst_i32_to_floats(a)),
        FLOATS(rst_load3(in->floats[1])),
        FLOATS(rst_load_u16x4((const uint8_t *)in->bits + 1)),
        BITS(rst_round_to_i32(x)),
        BITS(rst_truncate_to_i32(x)),
        BITS(rst_and(a, b)),
        BITS(rst_or(a, b)),
        BITS(rst_xor(a, b)),
        BITS(rst_add32(a, b)),
        BITS(rst_sub32(a, b)),
        BITS(rst_equal32(a, b)),
        BITS(rst_left32(a, 7)),
        BITS(rst_right32(a, 7)),
        BITS(rst_zip_low32(a, b)),
        BITS(rst_zip_high32(a, b)),
        BITS(rst_splat16((uint16_t)in->bits[0][0])),
        BITS(rst_add16(a, b)),
        BITS(rst_sub16(a, b)),
        BITS(rst_mul16(a, b)),
        BITS(rst_right16(a, 3)),
        BITS(rst_max_i16(a, b)),
        BITS(rst_min_u16(a, b)),
        BITS(rst_max_u16(a, b)),
        BITS(rst_excess_u16(a, b)),
        BITS(rst_zip_low16(a, b)),
        BITS(rst_zip_high16(a, b)),
        BITS(rst_equal8(a, b)),
        BITS(rst_max_u8(a, b)),
        BITS(rst_excess_u8(a, b)),
        BITS(rst_zip_low8(a, b)),
        BITS(rst_zip_high8(a, b)),
        BITS(rst_narrow_to_i8(a, whole, b, rst_truncate_to_i32(y))),
        BITS(rst_narrow_to_u8(a, whole, b, rst_truncate_to_i32(y))),
        NUMBER(rst_mask_bits4(rst_less4(x, y))),
        NUMBER(rst_is_zero(rst_xor(a, b))),
        NUMBER(rst_is_tame4(any)),
    };
    _Static_assert(sizeof all <= MOST_OUTCOMES * sizeof *out, "there is room");
    memcpy(out, all, sizeof all);
    return sizeof all / sizeof *all;
}
