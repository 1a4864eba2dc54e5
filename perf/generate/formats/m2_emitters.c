/* An M2's particle and ribbon emitters. */
#include "m2_writer.h"

#include <math.h>
#include <string.h>

enum {
    FLAG_LONG_PARTICLES = 0x200, /* in the header */
    FLAG_HEADS = 0x20000,
    FLAG_TAILS = 0x40000,
    FLAG_PACKED_GRAVITY = 0x800000,
    EXTENSION_SIZE = 28
};

typedef enum curve_kind {
    CURVE_COLOR,
    CURVE_SIZE,
    CURVE_FIXED16,
    CURVE_CELL
} curve_kind;

/* Returns the offset that follows the curve's record. */
static size_t write_curve(gen_bytes *out, size_t at, gen_curve curve, curve_kind kind)
{
    size_t stride = kind == CURVE_COLOR ? 12 : kind == CURVE_SIZE ? 8 : 2;
    size_t times = m2_array(out, at, NULL, curve.count, 2);
    size_t values = m2_array(out, at + 8, NULL, curve.count, stride);
    for (size_t i = 0; i < curve.count; i++, values += stride) {
        const float *value = curve.items[i].value;
        gen_set_u16(out, times + 2 * i, (uint32_t)lroundf(curve.items[i].time * INT16_MAX));
        if (stride == 2)
            gen_set_u16(out, values, (uint32_t)lroundf(value[0] * (kind == CURVE_CELL ? 1.0F : 32767.0F)));
        for (size_t part = 0; part < stride / 4; part++)
            gen_set_f32(out, values + 4 * part, value[part] * (kind == CURVE_COLOR ? 255.0F : 1.0F));
    }
    return at + 16;
}

static size_t write_curves(gen_bytes *out, size_t at, const gen_particles *emitter)
{
    at = write_curve(out, at, emitter->color, CURVE_COLOR);
    at = write_curve(out, at, emitter->alpha, CURVE_FIXED16);
    at = write_curve(out, at, emitter->size, CURVE_SIZE);
    gen_set_floats(out, at, emitter->size_variation, 2);
    at = write_curve(out, at + 8, emitter->head_cell, CURVE_CELL);
    return write_curve(out, at, emitter->tail_cell, CURVE_CELL);
}

static float key_or(gen_curve curve, size_t key, size_t part, float fallback)
{
    return key < curve.count ? curve.items[key].value[part] : fallback;
}

static size_t write_old_curves(gen_bytes *out, size_t at, const gen_particles *emitter)
{
    gen_set_f32(out, at, emitter->color.count > 1 ? emitter->color.items[1].time : 0.5F);
    for (size_t key = 0; key < 3; key++) {
        uint8_t *bgra = out->data + at + 4 + 4 * key;
        for (size_t part = 0; part < 3; part++)
            bgra[2 - part] = (uint8_t)lroundf(255 * key_or(emitter->color, key, part, 1));
        bgra[3] = (uint8_t)lroundf(255 * key_or(emitter->alpha, key, 0, 1));
        gen_set_f32(out, at + 16 + 4 * key, key_or(emitter->size, key, 0, 1));
    }
    for (size_t key = 0; key < 4; key++) {
        size_t pair = at + 28 + key / 2 * 6;
        gen_set_u16(out, pair + key % 2 * 2, (uint32_t)key_or(emitter->head_cell, key, 0, 0));
        gen_set_u16(out, pair + 4, 1);
        gen_set_u16(out, at + 40 + 2 * key, (uint32_t)key_or(emitter->tail_cell, key, 0, 0));
    }
    return at + 48;
}

/* A track that from version 264 on is followed by its variation. */
static size_t write_varied(m2_writer *writer, size_t at, const gen_track *track, float variation)
{
    at = m2_write_track(writer, at, track, M2_FLOAT);
    if (writer->is_old)
        return at;
    gen_set_f32(writer->out, at, variation);
    return at + 4;
}

static size_t write_particle_tracks(m2_writer *writer, size_t at, const gen_particles *emitter)
{
    at = m2_write_track(writer, at, &emitter->speed, M2_FLOAT);
    at = m2_write_track(writer, at, &emitter->speed_variation, M2_FLOAT);
    at = m2_write_track(writer, at, &emitter->vertical_range, M2_FLOAT);
    at = m2_write_track(writer, at, &emitter->horizontal_range, M2_FLOAT);
    at = m2_write_track(writer, at, &emitter->gravity,
                        emitter->flags & FLAG_PACKED_GRAVITY ? M2_PACKED_GRAVITY : M2_FLOAT);
    at = write_varied(writer, at, &emitter->lifespan, emitter->lifespan_variation);
    at = write_varied(writer, at, &emitter->rate, emitter->rate_variation);
    at = m2_write_track(writer, at, &emitter->area_a, M2_FLOAT);
    at = m2_write_track(writer, at, &emitter->area_b, M2_FLOAT);
    return m2_write_track(writer, at, &emitter->z_source, M2_FLOAT);
}

static size_t write_particle_motion(m2_writer *writer, size_t at, const gen_particles *emitter)
{
    static const float steady[4] = {0, 1, 1, 1};
    gen_bytes *out = writer->out;
    gen_set_f32(out, at, emitter->tail_seconds);
    gen_set_floats(out, at + 4, emitter->twinkle[3] != 0 ? emitter->twinkle : steady, 4);
    gen_set_f32(out, at + 24, emitter->drag);
    const float spin[] = {emitter->angle, emitter->angle_variation, emitter->spin, emitter->spin_variation};
    gen_set_floats(out, at + 28, writer->is_old ? &emitter->spin : spin, writer->is_old ? 1 : 4);
    at += writer->is_old ? 56 : 68;
    gen_set_floats(out, at, emitter->wind, 3);
    gen_set_floats(out, at + 16, emitter->follow, 4);
    m2_array(out, at + 32, emitter->spline.items, emitter->spline.count / 3, 12);
    return m2_write_track(writer, at + 40, &emitter->enabled, M2_FLAG);
}

static void write_particles(m2_writer *writer, size_t at, size_t stride, const gen_particles *emitter)
{
    gen_bytes *out = writer->out;
    uint32_t flags = emitter->flags | (emitter->flags & FLAG_TAILS ? 0U : FLAG_HEADS);
    gen_set_u32(out, at, UINT32_MAX);
    gen_set_u32(out, at + 0x04, writer->is_old ? flags & ~(uint32_t)(FLAG_HEADS | FLAG_TAILS) : flags);
    gen_set_floats(out, at + 0x08, emitter->position, 3);
    gen_set_u16(out, at + 0x14, emitter->bone);
    gen_set_u16(out, at + 0x16, emitter->texture);
    if (emitter->model_name)
        m2_array(out, at + 0x18, emitter->model_name, (uint32_t)strlen(emitter->model_name) + 1, 1);
    out->data[at + 0x28] = emitter->blend;
    out->data[at + (writer->is_old ? 0x2A : 0x29)] = emitter->shape ? emitter->shape : 1;
    if (writer->is_old && flags & FLAG_TAILS)
        out->data[at + 0x2C] = flags & FLAG_HEADS ? 2 : 1;
    gen_set_u16(out, at + 0x2E, (uint16_t)emitter->priority);
    gen_set_u16(out, at + 0x30, emitter->rows);
    gen_set_u16(out, at + 0x32, emitter->columns);
    size_t next = write_particle_tracks(writer, at + 0x34, emitter);
    next = (writer->is_old ? write_old_curves : write_curves)(out, next, emitter);
    next = write_particle_motion(writer, next, emitter);
    if (next < at + stride) {
        memcpy(out->data + at + 0x2C, emitter->uv_scale, sizeof emitter->uv_scale);
        memcpy(out->data + next, emitter->uv_scroll, sizeof emitter->uv_scroll);
    }
}

static void write_ribbon(m2_writer *writer, size_t at, const gen_ribbon *ribbon)
{
    gen_bytes *out = writer->out;
    gen_set_u32(out, at, UINT32_MAX);
    gen_set_u16(out, at + 0x04, ribbon->bone);
    gen_set_floats(out, at + 0x08, ribbon->position, 3);
    m2_array(out, at + 0x14, &ribbon->texture, 1, 2);
    m2_array(out, at + 0x1C, &ribbon->material, 1, 2);
    at = m2_write_track(writer, at + 0x24, &ribbon->color, M2_FACTOR);
    at = m2_write_track(writer, at, &ribbon->alpha, M2_FIXED16);
    at = m2_write_track(writer, at, &ribbon->above, M2_FLOAT);
    at = m2_write_track(writer, at, &ribbon->below, M2_FLOAT);
    gen_set_floats(out, at, (const float[]){ribbon->edges_per_second, ribbon->lifespan, ribbon->gravity}, 3);
    gen_set_u16(out, at + 12, ribbon->rows);
    gen_set_u16(out, at + 14, ribbon->columns);
    at = m2_write_track(writer, at + 16, &ribbon->cell, M2_U16);
    m2_write_track(writer, at, &ribbon->visible, M2_FLAG);
}

void m2_write_emitters(m2_writer *writer)
{
    static const gen_particles idle_particles;
    static const gen_ribbon idle_ribbon;
    const gen_model *model = &writer->model;
    size_t stride = writer->is_old ? 220 : 176;
    uint32_t count = model->ribbons.count + model->ribbon_count;
    size_t at = m2_header_array(writer, M2_RIBBONS, NULL, count, stride);
    for (size_t i = 0; i < count; i++)
        write_ribbon(writer, at + i * stride,
                     i < model->ribbons.count ? &model->ribbons.items[i] : &idle_ribbon);

    bool is_long = model->version >= 272 || (model->version > 264 && model->flags & FLAG_LONG_PARTICLES);
    stride = writer->is_old ? 504 : is_long ? 492 : 476;
    count = model->particles.count + model->particle_count;
    at = m2_header_array(writer, M2_PARTICLES, NULL, count, stride);
    for (size_t i = 0; i < count; i++)
        write_particles(writer, at + i * stride, stride,
                        i < model->particles.count ? &model->particles.items[i] : &idle_particles);
}

gen_bytes m2_emitter_extensions(const gen_model *model)
{
    gen_bytes out = {0};
    bool is_needed = false;
    for (uint32_t i = 0; i < model->particles.count; i++)
        is_needed |= model->particles.items[i].color_scale != 0;
    if (!is_needed)
        return out;
    gen_append(&out, NULL, 8);
    size_t at = m2_array(&out, 0, NULL, model->particles.count, EXTENSION_SIZE);
    for (uint32_t i = 0; i < model->particles.count; i++, at += EXTENSION_SIZE) {
        const gen_particles *emitter = &model->particles.items[i];
        bool is_scaled = emitter->color_scale != 0;
        const float values[] = {emitter->late_z_source, is_scaled ? emitter->color_scale : 1,
                                is_scaled ? emitter->alpha_scale : 1};
        gen_set_floats(&out, at, values, 3);
        write_curve(&out, at + 12, emitter->alpha_cutoff, CURVE_FIXED16);
    }
    return out;
}
