/* Reads a particle emitter of any version into the one form. */
#include "read.h"

/* Offsets that all versions share. */
enum {
    FLAGS = 0x04,
    POSITION = 0x08,
    BONE = 0x14,
    TEXTURE = 0x16,
    MODEL_NAME = 0x18,
    BLEND = 0x28,
    HEAD_OR_TAIL = 0x2C, /* in the long record, two UV scales */
    PRIORITY = 0x2E,
    CELLS = 0x30
};

/* Offsets that only the records from version 264 on have. */
enum {
    LIFESPAN_VARIATION = 0xAC,
    RATE_VARIATION = 0xC4,
    SIZE_VARIATION = 0x134,
    UV_SCROLL = 0x1DC,
    UV_SCROLL_VARIATION = 0x1E4,
    LONG_RECORD = 492
};

/* Offsets from the layout's `tail`. */
enum {
    TWINKLE = 0x04,
    INHERITED_VELOCITY = 0x14,
    DRAG = 0x18,
    SPIN = 0x1C
};

#define UNLIT 0x1U
#define NO_FOG 0x8U
#define PACKED_GRAVITY 0x800000U
#define THREE_TEXTURES 0x10000000U
#define THIRD_HAS_COLOR 0x40000000U
#define SHOWN_FLAGS 0x3FF7F6U /* the ROOST_PARTICLES_ bits, which are the file's */
#define OLD_FLAGS 0xFFFFU

#define EXTENSION_SIZE 28U
#define SHORT_EXTENSION_SIZE 12U
#define FASTEST_SPIN 500.0F /* keeps the angle of the longest life within what rst_sin_turns4 takes */
#define FASTEST_TWINKLE 10000.0F
#define LARGEST_COLOR_SCALE 1000.0F

typedef struct particle_layout {
    uint16_t tracks[RST_PARTICLE_TRACKS];
    uint16_t tail, wind, follow;
} particle_layout;

static const particle_layout old_layout = {
    {0x34, 0x50, 0x6C, 0x88, 0xA4, 0xC0, 0xDC, 0xF8, 0x114, 0x130, 0x1DC}, 0x17C, 0x1B4, 0x1C4};
static const particle_layout new_layout = {
    {0x34, 0x48, 0x5C, 0x70, 0x84, 0x98, 0xB0, 0xC8, 0xDC, 0xF0, 0x1C8}, 0x15C, 0x1A0, 0x1B0};

static bool is_old(const rst_model_reader *reader)
{
    return reader->layout->has_shared_timeline;
}

/* Files converted to an old version keep the new form, in which the blend mode and the shape are bytes. */
uint32_t rst_stored_shape(const rst_model_reader *reader, const uint8_t *record)
{
    return is_old(reader) && record[BLEND + 1] == 0 ? rst_u16(record + BLEND + 2) : record[BLEND + 1];
}

const uint8_t *rst_find_extension(const rst_model_reader *reader, uint32_t index)
{
    rst_view chunk = reader->particle_extensions;
    rst_records records;
    bool has_one = chunk.size >= 8 && rst_read_records(chunk, chunk.data, EXTENSION_SIZE, &records) &&
                   index < records.count;
    return has_one ? rst_record(records, index) : NULL;
}

static void read_floats(const uint8_t *at, size_t count, float *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = rst_bounded_f32(at + 4 * i);
}

static float read_spin(const uint8_t *at)
{
    return rst_clamp(rst_tame_f32(at), -FASTEST_SPIN, FASTEST_SPIN);
}

static void read_motion(const rst_model_reader *reader, const uint8_t *record, const particle_layout *layout,
                        roost_particle_emitter *emitter)
{
    const uint8_t *tail = record + layout->tail;
    emitter->tail_seconds = rst_bounded_f32(tail);
    emitter->twinkle_rate = rst_clamp(rst_tame_f32(tail + TWINKLE), 0, FASTEST_TWINKLE);
    emitter->twinkle_share = rst_bounded_f32(tail + TWINKLE + 4);
    read_floats(tail + TWINKLE + 8, 2, emitter->twinkle_factors);
    emitter->inherited_velocity = rst_bounded_f32(tail + INHERITED_VELOCITY);
    emitter->drag = rst_bounded_f32(tail + DRAG);
    read_floats(record + layout->wind, 3, emitter->wind);
    if (reader->model->is_y_up && !(emitter->flags & ROOST_PARTICLES_LOCAL))
        rst_turn_y_up(emitter->wind);
    for (size_t i = 0; i < 2; i++) {
        emitter->follow_speeds[i] = rst_bounded_f32(record + layout->follow + 8 * i);
        emitter->follow_shares[i] = rst_bounded_f32(record + layout->follow + 8 * i + 4);
    }
    if (is_old(reader)) {
        emitter->spin = read_spin(tail + SPIN);
        return;
    }
    emitter->angle = read_spin(tail + SPIN);
    emitter->angle_variation = read_spin(tail + SPIN + 4);
    emitter->spin = read_spin(tail + SPIN + 8);
    emitter->spin_variation = read_spin(tail + SPIN + 12);
    emitter->lifespan_variation = rst_bounded_f32(record + LIFESPAN_VARIATION);
    emitter->rate_variation = rst_bounded_f32(record + RATE_VARIATION);
    read_floats(record + SIZE_VARIATION, 2, emitter->size_variation);
}

/* A sign and a magnitude. */
static float read_scroll(const uint8_t *at)
{
    return (float)(rst_u16(at) & 0x7FFF) / (rst_u16(at) & 0x8000 ? -512.0F : 512.0F);
}

static void read_textures(const rst_model_reader *reader, const uint8_t *record,
                          roost_particle_emitter *emitter)
{
    roost_effect_material *material = &emitter->material;
    uint16_t stored = rst_u16(record + TEXTURE);
    uint32_t flags = rst_u32(record + FLAGS);
    material->textures[0] = stored;
    material->texture_count = 1;
    if (reader->particles.stride != LONG_RECORD || !(flags & THREE_TEXTURES))
        return;
    material->texture_count = 3;
    material->third_has_color = flags & THIRD_HAS_COLOR;
    material->flags |= ROOST_DRAW_UNLIT;
    for (size_t i = 0; i < 3; i++)
        material->textures[i] = stored >> 5 * i & 0x1F;
    for (size_t i = 0; i < 2; i++)
        emitter->uv_scale[i] = (float)record[HEAD_OR_TAIL + i] / 32;
    for (size_t i = 0; i < 4; i++) {
        emitter->uv_scroll[i / 2][i % 2] = read_scroll(record + UV_SCROLL + 2 * i);
        emitter->uv_scroll_variation[i / 2][i % 2] = read_scroll(record + UV_SCROLL_VARIATION + 2 * i);
    }
}

static bool keep_real_textures(rst_model_reader *reader, uint32_t index, roost_effect_material *material)
{
    for (size_t i = 0; i < material->texture_count; i++) {
        if (material->textures[i] < reader->parts[RST_TEXTURES].count)
            continue;
        rst_complain(reader, ROOST_CORRUPT, "particle textures",
                     "emitter %u names number %u of %u, so it is not drawn", index, material->textures[i],
                     reader->parts[RST_TEXTURES].count);
        memset(material->textures, 0, sizeof material->textures);
        material->texture_count = 0;
    }
    return material->texture_count > 0;
}

static uint32_t read_flags(const rst_model_reader *reader, const uint8_t *record)
{
    uint32_t flags = rst_u32(record + FLAGS) & SHOWN_FLAGS;
    if (!is_old(reader))
        return flags;
    uint8_t parts = record[HEAD_OR_TAIL];
    return (flags & OLD_FLAGS) | (parts == 1 ? 0U : ROOST_PARTICLES_HEADS) |
           (parts == 1 || parts == 2 ? ROOST_PARTICLES_TAILS : 0U);
}

static void read_tracks(rst_model_reader *reader, const uint8_t *record, const particle_layout *layout,
                        rst_track *tracks)
{
    rst_key_kind gravity =
        rst_u32(record + FLAGS) & PACKED_GRAVITY ? RST_KEY_PACKED_GRAVITY : RST_KEY_GRAVITY;
    for (size_t i = 0; i < RST_PARTICLE_TRACKS; i++) {
        rst_key_kind kind = i == RST_ENABLED ? RST_KEY_BYTE : i == RST_GRAVITY ? gravity : RST_KEY_FLOAT;
        rst_read_tracks(reader, record + layout->tracks[i], &kind, 1, &tracks[i]);
    }
}

/* EXPT holds the first three floats of what EXP2 does. */
static void read_extension(const rst_emitter_reader *self, uint32_t index, rst_track *tracks,
                           roost_particle_emitter *emitter)
{
    rst_view short_ones = self->file->short_particle_extensions;
    const uint8_t *at = rst_find_extension(self->file, index);
    if (!at && index < short_ones.size / SHORT_EXTENSION_SIZE)
        at = short_ones.data + (size_t)index * SHORT_EXTENSION_SIZE;
    if (!at)
        return;
    tracks[RST_Z_SOURCE].count = 0;
    self->emitters->tables[index].z_source = rst_bounded_f32(at);
    emitter->color_scale = rst_clamp(rst_f32(at + 4), 0, LARGEST_COLOR_SCALE);
    emitter->alpha_scale = rst_clamp(rst_f32(at + 8), 0, LARGEST_COLOR_SCALE);
}

static bool draws_models(const rst_model_reader *reader, const uint8_t *record, uint32_t index)
{
    rst_view ids = reader->particle_model_ids;
    rst_records name;
    rst_read_records(reader->image, record + MODEL_NAME, 1, &name);
    return (name.count > 1 && name.data[0]) ||
           (index < ids.size / 4 && rst_u32(ids.data + (size_t)index * 4));
}

bool rst_read_particle_emitter(rst_emitter_reader *self, uint32_t index, roost_particle_emitter *emitter)
{
    rst_model_reader *reader = self->file;
    const particle_layout *layout = is_old(reader) ? &old_layout : &new_layout;
    const uint8_t *record = rst_record(reader->particles, index);
    uint32_t flags = rst_u32(record + FLAGS);
    uint32_t shape = rst_stored_shape(reader, record);
    bool has_shape = shape >= ROOST_EMITTER_PLANE && shape <= ROOST_EMITTER_BONE;
    bool has_blend = record[BLEND] <= ROOST_BLEND_PREMULTIPLIED;
    *emitter = (roost_particle_emitter){
        .bone = rst_read_bone_index(reader, record + BONE),
        .flags = read_flags(reader, record),
        .shape = has_shape ? (roost_emitter_shape)shape : ROOST_EMITTER_PLANE,
        .material = rst_make_effect_material(
            reader, has_blend ? (roost_blend)record[BLEND] : ROOST_BLEND_OPAQUE,
            (flags & UNLIT ? ROOST_DRAW_UNLIT : 0U) | (flags & NO_FOG ? ROOST_DRAW_NO_FOG : 0U),
            record + PRIORITY),
        .color_scale = 1,
        .alpha_scale = 1,
    };
    self->emitters->tables[index] = (rst_particle_tables){0};
    rst_track *tracks = (rst_track *)rst_particle_tracks(reader->model, index);
    rst_read_point(reader, record + POSITION, emitter->position);
    read_tracks(reader, record, layout, tracks);
    read_motion(reader, record, layout, emitter);
    read_textures(reader, record, emitter);
    read_extension(self, index, tracks, emitter);

    bool is_sound =
        rst_read_cells(record + CELLS, &emitter->rows, &emitter->columns) && has_shape && has_blend;
    if (!is_sound)
        rst_complain(reader, ROOST_CORRUPT, "particle emitters", "number %u has %s, so it is left out", index,
                     !has_shape   ? "an unknown shape"
                     : !has_blend ? "an unknown blend mode"
                                  : "more than 65536 cells");
    is_sound &= rst_read_curves(self, index, emitter);
    emitter->is_drawn = keep_real_textures(reader, index, &emitter->material) && is_sound &&
                        emitter->flags & (ROOST_PARTICLES_HEADS | ROOST_PARTICLES_TAILS) &&
                        !(emitter->flags & ROOST_PARTICLES_REFRACTION) &&
                        !draws_models(reader, record, index);
    return is_sound;
}
