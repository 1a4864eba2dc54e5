#include "scan.h"

_Static_assert(sizeof(roost_vertex) == 48 && offsetof(roost_vertex, bones) == 16, "a vertex is as stored");

static bool make_tame(float *values, size_t count)
{
    bool was_tame = true;
    for (size_t i = 0; i < count; i++) {
        if (!rst_is_tame(values[i])) {
            values[i] = 0;
            was_tame = false;
        }
    }
    return was_tame;
}

/* The weight of a missing bone goes to the heaviest one that is there, so that the sum stays. */
static bool drop_missing_bones(roost_vertex *vertex, uint32_t bone_count)
{
    unsigned lost = 0;
    size_t heaviest = 0;
    for (size_t i = 0; i < 4; i++) {
        if (vertex->bones[i] >= bone_count) {
            lost += vertex->weights[i];
            vertex->bones[i] = vertex->weights[i] = 0;
        }
        heaviest = vertex->weights[i] > vertex->weights[heaviest] ? i : heaviest;
    }
    if (vertex->weights[heaviest])
        vertex->weights[heaviest] = (uint8_t)rst_min(vertex->weights[heaviest] + lost, UINT8_MAX);
    return lost == 0;
}

static unsigned copy_and_repair(roost_vertex *out, const uint8_t *in, uint32_t count, uint32_t bone_count,
                                rst_extent *extent)
{
    unsigned faults = 0;
    memcpy(out, in, count * sizeof *out);
    for (roost_vertex *vertex = out; vertex < out + count; vertex++) {
        faults |= make_tame(vertex->position, 3) ? 0U : RST_BAD_POSITION;
        faults |= drop_missing_bones(vertex, bone_count) ? 0U : RST_BAD_BONE;
        make_tame(vertex->normal, 3);
        make_tame(vertex->uv[0], 2);
        make_tame(vertex->uv[1], 2);
        extent->low = rst_min4(extent->low, rst_load3(vertex->position));
        extent->high = rst_max4(extent->high, rst_load3(vertex->position));
    }
    return faults;
}

/* False, leaving `extent` alone, when something needs repair. */
static bool copy_if_sound(roost_vertex *out, const uint8_t *in, uint32_t count, uint32_t bone_count,
                          rst_extent *extent)
{
    const rst_bits position_lanes = rst_load_bits((int32_t[]){-1, -1, -1, 0});
    const rst_bits normal_lanes = rst_load_bits((int32_t[]){0, -1, -1, -1});
    rst_bits sizes = rst_splat32(0);
    rst_bits last_bones = rst_splat32(0);
    rst_extent grown = *extent;
    for (uint8_t *to = (uint8_t *)out, *end = (uint8_t *)(out + count); to < end;
         to += sizeof *out, in += sizeof *out) {
        rst_bits first = rst_load_bits(in);
        rst_bits second = rst_load_bits(in + 16);
        rst_bits third = rst_load_bits(in + 32);
        rst_store_bits(to, first);
        rst_store_bits(to + 16, second);
        rst_store_bits(to + 32, third);
        rst_bits position = rst_and(first, position_lanes);
        sizes = rst_with_sizes(rst_with_sizes(sizes, position), rst_and(second, normal_lanes));
        sizes = rst_with_sizes(sizes, third);
        last_bones = rst_max_u8(last_bones, second);
        grown.low = rst_min4(grown.low, rst_floats_of(position));
        grown.high = rst_max4(grown.high, rst_floats_of(position));
    }
    uint8_t bones[16];
    rst_store_bits(bones, last_bones);
    for (size_t i = 0; i < 4; i++)
        if (bones[i] >= bone_count)
            return false;
    if (!rst_are_sizes_tame(sizes))
        return false;
    *extent = grown;
    return true;
}

unsigned rst_copy_vertices(roost_vertex *out, const uint8_t *in, uint32_t count, uint32_t bone_count,
                           rst_extent *extent)
{
    if (copy_if_sound(out, in, count, bone_count, extent))
        return 0;
    return copy_and_repair(out, in, count, bone_count, extent);
}

uint16_t rst_copy_indices(uint16_t *out, const uint8_t *in, uint32_t count)
{
    size_t done = 0;
    rst_bits lanes = rst_splat32(0);
    for (; done + 16 <= count; done += 16) {
        rst_bits first = rst_load_bits(in + 2 * done);
        rst_bits second = rst_load_bits(in + 2 * done + 16);
        rst_store_bits(out + done, first);
        rst_store_bits(out + done + 8, second);
        lanes = rst_max_u16(lanes, rst_max_u16(first, second));
    }
    uint16_t largest = 0;
    uint16_t each[8];
    rst_store_bits(each, lanes);
    for (size_t i = 0; i < 8; i++)
        largest = each[i] > largest ? each[i] : largest;
    for (; done < count; done++) {
        out[done] = rst_u16(in + 2 * done);
        largest = out[done] > largest ? out[done] : largest;
    }
    return largest;
}

uint32_t rst_count_ascending(const uint8_t *in, uint32_t count)
{
    size_t done = 0;
    rst_bits expected = rst_load_bits((uint16_t[]){0, 1, 2, 3, 4, 5, 6, 7});
    for (; done + 8 <= count && rst_is_zero(rst_xor(rst_load_bits(in + 2 * done), expected)); done += 8)
        expected = rst_add16(expected, rst_splat16(8));
    while (done < count && rst_u16(in + 2 * done) == done)
        done++;
    return (uint32_t)done;
}
