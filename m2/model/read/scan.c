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

#if RST_SSE2

static __m128i load(const uint8_t *at)
{
    __m128i value;
    memcpy(&value, at, sizeof value);
    return value;
}

/* False, leaving `extent` alone, when something needs repair. A float is tame when its upper 16 bits, less
 * the sign, are below those of the limit, so one 16-bit maximum checks them all. */
static bool copy_if_sound(roost_vertex *out, const uint8_t *in, uint32_t count, uint32_t bone_count,
                          rst_extent *extent)
{
    const int size_bits = 0x7FFF0000;
    const int largest_tame = 0x4E7F0000;
    const __m128i position_lanes = _mm_setr_epi32(-1, -1, -1, 0);
    const __m128i normal_sizes = _mm_setr_epi32(0, size_bits, size_bits, size_bits);
    const __m128i sizes = _mm_set1_epi32(size_bits);
    __m128i largest = _mm_setzero_si128();
    __m128i last_bones = _mm_setzero_si128();
    rst_extent grown = *extent;
    for (uint8_t *to = (uint8_t *)out, *end = (uint8_t *)(out + count); to < end;
         to += sizeof *out, in += sizeof *out) {
        __m128i first = load(in);
        __m128i second = load(in + 16);
        __m128i third = load(in + 32);
        memcpy(to, &first, 16);
        memcpy(to + 16, &second, 16);
        memcpy(to + 32, &third, 16);
        __m128i position = _mm_and_si128(first, position_lanes);
        __m128i here = _mm_max_epi16(_mm_and_si128(position, sizes), _mm_and_si128(second, normal_sizes));
        largest = _mm_max_epi16(largest, _mm_max_epi16(here, _mm_and_si128(third, sizes)));
        last_bones = _mm_max_epu8(last_bones, second);
        grown.low = rst_min4(grown.low, _mm_castsi128_ps(position));
        grown.high = rst_max4(grown.high, _mm_castsi128_ps(position));
    }
    if (_mm_movemask_epi8(_mm_cmpgt_epi32(largest, _mm_set1_epi32(largest_tame))))
        return false;
    uint32_t bones = (uint32_t)_mm_cvtsi128_si32(last_bones);
    for (int shift = 0; shift < 32; shift += 8)
        if ((bones >> shift & 0xFF) >= bone_count)
            return false;
    *extent = grown;
    return true;
}

#endif

unsigned rst_copy_vertices(roost_vertex *out, const uint8_t *in, uint32_t count, uint32_t bone_count,
                           rst_extent *extent)
{
#if RST_SSE2
    if (copy_if_sound(out, in, count, bone_count, extent))
        return 0;
#endif
    return copy_and_repair(out, in, count, bone_count, extent);
}

uint16_t rst_copy_indices(uint16_t *out, const uint8_t *in, uint32_t count)
{
    uint16_t largest = 0;
    size_t done = 0;
#if RST_SSE2
    __m128i lanes = _mm_setzero_si128();
    for (; done + 16 <= count; done += 16) {
        __m128i first = load(in + 2 * done);
        __m128i second = load(in + 2 * done + 16);
        memcpy(out + done, &first, 16);
        memcpy(out + done + 8, &second, 16);
        /* SSE2 has no unsigned maximum, but b + (a - b, stopping at 0) is one. */
        __m128i here = _mm_add_epi16(second, _mm_subs_epu16(first, second));
        lanes = _mm_add_epi16(here, _mm_subs_epu16(lanes, here));
    }
    uint16_t each[8];
    memcpy(each, &lanes, sizeof each);
    for (size_t i = 0; i < 8; i++)
        largest = each[i] > largest ? each[i] : largest;
#endif
    for (; done < count; done++) {
        out[done] = rst_u16(in + 2 * done);
        largest = out[done] > largest ? out[done] : largest;
    }
    return largest;
}

uint32_t rst_count_ascending(const uint8_t *in, uint32_t count)
{
    size_t done = 0;
#if RST_SSE2
    __m128i expected = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
    for (; done + 8 <= count && _mm_movemask_epi8(_mm_cmpeq_epi16(load(in + 2 * done), expected)) == 0xFFFF;
         done += 8)
        expected = _mm_add_epi16(expected, _mm_set1_epi16(8));
#endif
    while (done < count && rst_u16(in + 2 * done) == done)
        done++;
    return (uint32_t)done;
}
