#include "sample.h"

#define LAST_CLOCK_MS 9e18 /* fits 64 bits */

rst_moment rst_clock_moment(const rst_model *model, double clock_ms)
{
    clock_ms = clock_ms > 0 && clock_ms < LAST_CLOCK_MS ? clock_ms : 0;
    int64_t whole_ms = (int64_t)clock_ms;
    return (rst_moment){
        .global_keys = model->keys,
        .clock_ms = (uint64_t)whole_ms,
        .clock_fraction = (float)(clock_ms - (double)whole_ms),
    };
}

static rst_view keys_of(const rst_model *model, uint32_t sequence)
{
    const rst_sequence_keys *keys = &model->sequence_keys[model->sequence_keys[sequence].target];
    if (!keys->is_external)
        return model->keys;
    return atomic_load_explicit(&keys->state, memory_order_acquire) == RST_KEYS_READY ? keys->file
                                                                                      : (rst_view){0};
}

double rst_time_in_sequence(const roost_sequence *sequence, float time_ms)
{
    double length = sequence->length_ms;
    double time = time_ms > 0 && isfinite(time_ms) ? time_ms : 0;
    if (time > length)
        time = sequence->loops && length > 0 ? fmod(time, length) : length;
    return time;
}

void rst_enter_sequence(const rst_model *model, uint32_t sequence, float time_ms, rst_moment *moment)
{
    const rst_sequence_keys *keys = &model->sequence_keys[sequence];
    double time = rst_time_in_sequence(&model->shown.sequences[sequence], time_ms);
    uint32_t whole_ms = (uint32_t)time;
    moment->own_keys = keys_of(model, sequence);
    moment->first_keys = keys_of(model, 0);
    moment->slot = keys->target;
    moment->time_ms = keys->start_ms + whole_ms;
    moment->time_fraction = (float)(time - whole_ms);
}

void rst_enter_rest(const rst_model *model, rst_moment *moment)
{
    if (model->resting_sequence != ROOST_NONE)
        rst_enter_sequence(model, model->resting_sequence, 0, moment);
    else if (model->shown.sequence_count == 0)
        moment->own_keys = model->keys;
}

rst_blend rst_resting_blend(const rst_model *model)
{
    rst_blend blend = {.model = model, .moments = {rst_clock_moment(model, 0)}};
    rst_enter_rest(model, blend.moments);
    return blend;
}

/* Converted files hold packed values here, which read as NaN or as next to nothing. */
static rst_f4 plain_gravity(const uint8_t *key)
{
    float down = rst_tame_f32(key);
    return rst_set4(0, 0, fabsf(down) > 1e-20F ? -down : 0, 0);
}

/* Two bytes of direction and a signed size. A size that no real one comes near is the top of a float. */
static rst_f4 packed_gravity(const uint8_t *key)
{
    int16_t steps = (int16_t)rst_u16(key + 2);
    if (steps > 8192 || steps < -8192)
        return plain_gravity(key);
    float x = (float)(int8_t)key[0] / 128;
    float y = (float)(int8_t)key[1] / 128;
    float size = (float)steps * 0.04238648F;
    return rst_set4(fabsf(size) * x, fabsf(size) * y, size * sqrtf(fmaxf(0, 1 - x * x - y * y)), 0);
}

rst_f4 rst_key_value(uint8_t kind, const uint8_t *key)
{
    switch (kind) {
    case RST_KEY_BYTE:
        return key[0] ? RST_ONES : RST_ZEROS;
    case RST_KEY_FIXED16:
        return rst_splat4((float)(int16_t)rst_u16(key) / 32767.0F);
    case RST_KEY_FLOAT:
    case RST_KEY_FLOAT_SPLINE:
        return rst_splat4(rst_f32(key));
    case RST_KEY_QUATERNION:
        return rst_load4(key);
    case RST_KEY_PACKED_QUATERNION:
        return rst_unpack_quaternion(key);
    case RST_KEY_U16:
        return rst_splat4(rst_u16(key));
    case RST_KEY_GRAVITY:
        return plain_gravity(key);
    case RST_KEY_PACKED_GRAVITY:
        return packed_gravity(key);
    default:
        return rst_load3(key);
    }
}

static bool is_rotation(const rst_track *track)
{
    return track->kind == RST_KEY_QUATERNION || track->kind == RST_KEY_PACKED_QUATERNION;
}

static rst_f4 mix(const rst_track *track, rst_f4 from, rst_f4 to, float share)
{
    if (!is_rotation(track))
        return rst_lerp(from, to, share);
    return rst_normalized(rst_lerp_quaternion(from, to, share));
}

/* A spline key is a value, an in-tangent and an out-tangent. */
static rst_f4 follow_curve(const rst_track *track, rst_key_pair pair)
{
    size_t part = rst_key_size(track->kind) / 3;
    rst_f4 from = rst_key_value(track->kind, pair.from);
    rst_f4 out = rst_key_value(track->kind, pair.from + 2 * part);
    rst_f4 in = rst_key_value(track->kind, pair.to + part);
    rst_f4 to = rst_key_value(track->kind, pair.to);
    if (track->interpolation == RST_HERMITE) {
        out = rst_add4(from, rst_div4(out, rst_splat4(3)));
        in = rst_sub4(to, rst_div4(in, rst_splat4(3)));
    }
    float t = rst_share(&pair);
    float u = 1.0F - t;
    return rst_add4(rst_add4(rst_scale4(from, u * u * u), rst_scale4(out, 3 * u * u * t)),
                    rst_add4(rst_scale4(in, 3 * u * t * t), rst_scale4(to, t * t * t)));
}

static rst_f4 sample_at(const rst_model *model, const rst_track *track, const rst_moment *at, rst_f4 fallback)
{
    rst_key_pair pair;
    if (!rst_find_pair(model, track, at, rst_key_size(track->kind), &pair))
        return fallback;
    rst_f4 value = track->interpolation > RST_LINEAR
                       ? follow_curve(track, pair)
                       : mix(track, rst_key_value(track->kind, pair.from),
                             rst_key_value(track->kind, pair.to), rst_share(&pair));
    return rst_is_tame4(value) ? value : fallback;
}

rst_f4 rst_sample(const rst_blend *blend, const rst_track *track, rst_f4 fallback)
{
    if (track->count == 0)
        return fallback;
    rst_f4 value = sample_at(blend->model, track, &blend->moments[blend->fade_count], fallback);
    if (blend->fade_count == 0)
        return value;
    for (uint32_t i = blend->fade_count; i-- > 0;)
        value = mix(track, sample_at(blend->model, track, &blend->moments[i], fallback), value,
                    blend->fade_weights[i]);
    return rst_is_tame4(value) ? value : fallback;
}

rst_f4 rst_draw_color(const rst_blend *blend, const rst_draw_links *links)
{
    rst_f4 color = RST_ONES;
    if (links->color != RST_NO_INDEX) {
        const rst_track *tracks = blend->model->color_tracks + (size_t)links->color * RST_COLOR_TRACKS;
        color = rst_sample(blend, &tracks[0], RST_ONES);
        color = rst_with_last(color, rst_sample_float(blend, &tracks[1], 1));
    }
    color = rst_max4(color, RST_ZEROS);
    if (links->weight != RST_NO_INDEX)
        color = rst_mul4(
            color,
            (rst_f4){1, 1, 1, rst_sample_float(blend, &blend->model->weight_tracks[links->weight], 1)});
    return rst_min4(rst_max4(color, RST_ZEROS), RST_ONES);
}
