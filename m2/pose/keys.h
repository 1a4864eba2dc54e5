/* Finds a track's keys for a moment. It is all inline, because posing bones is little else. */
#ifndef RST_POSE_KEYS_H
#define RST_POSE_KEYS_H

#include "../model/model.h"
#include "../simd/simd.h"

/* A time in one sequence, and on the global clock. Zeroed, it has no keys at all. */
typedef struct rst_moment {
    rst_view own_keys;    /* holds this sequence's keys; empty when none plays */
    rst_view first_keys;  /* holds the first sequence's */
    rst_view global_keys; /* holds those of global sequences */
    uint32_t slot;
    uint32_t time_ms; /* on the timeline that the keys use */
    float time_fraction;
    float clock_fraction;
    uint64_t clock_ms;
} rst_moment;

/* The keys of one track in one sequence. Their times need not be in order. */
typedef struct rst_span {
    const uint8_t *times, *values;
    uint32_t count;
} rst_span;

/* Two keys, which may be one and the same, and how far a moment is from the first to the second. */
typedef struct rst_key_pair {
    const uint8_t *from, *to;
    uint32_t elapsed_ms, gap_ms; /* the gap is at least 1 */
    float fraction;
} rst_key_pair;

RST_INLINE rst_span rst_timeline_span(const rst_model *model, const rst_track *track, const rst_moment *at,
                                      uint32_t key_size)
{
    if ((track->is_global ? at->global_keys.size : at->own_keys.size) == 0)
        return (rst_span){0};
    const uint8_t *keys = model->keys.data;
    uint32_t first = 0;
    uint32_t last = track->count - 1;
    if (at->slot < track->range_count) {
        const uint8_t *range = keys + track->ranges + (size_t)at->slot * 8;
        first = rst_u32(range);
        last = rst_min(rst_u32(range + 4), last);
        if (first > last)
            return (rst_span){0};
    }
    return (rst_span){keys + track->times + (size_t)first * 4,
                      keys + track->values + (size_t)first * key_size, last - first + 1};
}

RST_INLINE rst_span rst_find_span(const rst_model *model, const rst_track *track, const rst_moment *at,
                                  uint32_t key_size)
{
    if (track->count == 0)
        return (rst_span){0};
    if (model->has_shared_timeline)
        return rst_timeline_span(model, track, at, key_size);
    const rst_view *file = &at->own_keys;
    uint32_t index = at->slot;
    if (RST_RARELY(track->is_global || index >= track->count)) {
        file = track->is_global ? &at->global_keys : &at->first_keys;
        index = 0;
    }
    rst_slot slot = rst_track_slot(model->keys.data, track, index);
    if (slot.count == 0 || RST_RARELY(!rst_slot_fits(slot, key_size, file->size)))
        return (rst_span){0};
    return (rst_span){file->data + slot.times, file->data + slot.values, slot.count};
}

/* The last key at or before a time, or the first key. */
RST_INLINE size_t rst_find_key(rst_span span, uint32_t time_ms)
{
    size_t key = 0;
    for (size_t left = span.count; left > 1;) {
        size_t half = left / 2;
        key = rst_u32(span.times + (key + half) * 4) <= time_ms ? key + half : key;
        left -= half;
    }
    return key;
}

/* False when the track has no keys then. */
RST_INLINE bool rst_find_pair(const rst_model *model, const rst_track *track, const rst_moment *at,
                              uint32_t key_size, rst_key_pair *pair)
{
    rst_span span = rst_find_span(model, track, at, key_size);
    if (span.count == 0)
        return false;
    uint32_t time_ms = at->time_ms;
    float fraction = at->time_fraction;
    if (RST_RARELY(track->is_global)) {
        time_ms = track->global_ms ? (uint32_t)(at->clock_ms % track->global_ms) : 0;
        fraction = track->global_ms ? at->clock_fraction : 0.0F;
    }
    size_t key = rst_find_key(span, time_ms);
    const uint8_t *value = span.values + key * key_size;
    *pair = (rst_key_pair){value, value, 0, 1, fraction};
    if (key + 1 < span.count && track->interpolation != RST_STEP) {
        uint32_t from_ms = rst_u32(span.times + key * 4);
        uint32_t to_ms = rst_u32(span.times + key * 4 + 4);
        if (!RST_RARELY(time_ms < from_ms || time_ms >= to_ms))
            *pair = (rst_key_pair){value, value + key_size, time_ms - from_ms, to_ms - from_ms, fraction};
    }
    return true;
}

RST_INLINE float rst_share(const rst_key_pair *pair)
{
    return pair->from == pair->to ? 0.0F : ((float)pair->elapsed_ms + pair->fraction) / (float)pair->gap_ms;
}

RST_INLINE rst_f4 rst_unpack_quaternion(const uint8_t *key)
{
    return rst_mul_add4(rst_load_u16x4(key), rst_splat4(2.0F / 65535.0F), rst_splat4(-1));
}

RST_INLINE rst_f4 rst_lerp(rst_f4 from, rst_f4 to, float share)
{
    return rst_mul_add4(rst_sub4(to, from), rst_splat4(share), from);
}

/* The short way round. The result is not normalised. */
RST_INLINE rst_f4 rst_lerp_quaternion(rst_f4 from, rst_f4 to, float share)
{
    return rst_lerp(from, rst_flip_by(to, rst_dot4(from, to)), share);
}

/* The columns of a quaternion's rotation, whatever its length; their last lanes mean nothing. */
RST_INLINE void rst_rotation_columns(rst_f4 q, rst_f4 columns[3])
{
    rst_f4 scaled = rst_mul4(q, rst_div4(rst_splat4(2), rst_dot4(q, q)));
    rst_f4 yxw = rst_mul4(RST_SWIZZLE(q, 1, 0, 3, 3), (rst_f4){1, -1, 1, 0});
    rst_f4 zwx = rst_mul4(RST_SWIZZLE(q, 2, 3, 0, 3), (rst_f4){1, -1, -1, 0});
    rst_f4 wzy = rst_mul4(RST_SWIZZLE(q, 3, 2, 1, 3), (rst_f4){1, 1, -1, 0});
    rst_f4 x = RST_LANE(scaled, 0);
    rst_f4 y = RST_LANE(scaled, 1);
    rst_f4 z = RST_LANE(scaled, 2);
    columns[0] = rst_sub4((rst_f4){1, 0, 0, 0}, rst_sum_of_products(y, yxw, z, zwx));
    columns[1] = rst_add4((rst_f4){0, 1, 0, 0}, rst_difference_of_products(x, yxw, z, wzy));
    columns[2] = rst_add4((rst_f4){0, 0, 1, 0}, rst_sum_of_products(x, zwx, y, wzy));
}

#endif
