/* Reads a particle emitter's curves, in the old form or the new, and its spline. */
#include "read.h"

enum {
    COLOR,
    ALPHA,
    SIZE,
    HEAD_CELL,
    TAIL_CELL,
    ALPHA_CUTOFF,
    CURVE_COUNT
};

/* Offsets in an old record, which has values for birth, a middle time and death in place of curves. */
enum {
    OLD_MIDDLE = 0x14C,
    OLD_COLORS = 0x150,
    OLD_SIZES = 0x15C,
    OLD_HEAD_CELLS = 0x168,
    OLD_TAIL_CELLS = 0x174,
    OLD_SPLINE = 0x1D4
};

#define NEW_SPLINE 0x1C0
#define OLD_FLOATS (3 + 4 + 3 * (3 + 1 + 2) + 2 * 4) /* two lists of times, and the values of five curves */
#define LARGEST_COLOR 1000.0F

static const struct {
    uint16_t field; /* in a new record; for the last, in its extension */
    uint8_t value_size, width;
} formats[CURVE_COUNT] = {{0x104, 12, 3}, {0x114, 2, 1}, {0x124, 8, 2},
                          {0x13C, 2, 1},  {0x14C, 2, 1}, {12, 2, 1}};

/* Where an emitter's keys and points are. After a fault there are none. */
typedef struct stored_curves {
    rst_records times[CURVE_COUNT], values[CURVE_COUNT], spline;
    roost_code fault;
} stored_curves;

static bool find_curve(rst_view file, const uint8_t *at, size_t curve, stored_curves *found)
{
    rst_records *times = &found->times[curve];
    bool fits = rst_read_records(file, at + formats[curve].field, 2, times) &&
                rst_read_records(file, at + formats[curve].field + 8, formats[curve].value_size,
                                 &found->values[curve]);
    times->count = rst_min(times->count, found->values[curve].count);
    return fits;
}

static stored_curves find_curves(rst_emitter_reader *self, uint32_t index)
{
    const rst_model_reader *reader = self->file;
    const uint8_t *record = rst_record(reader->particles, index);
    const uint8_t *extension = rst_find_extension(reader, index);
    bool is_old = reader->layout->has_shared_timeline;
    stored_curves found = {0};
    bool fits = !extension || find_curve(reader->particle_extensions, extension, ALPHA_CUTOFF, &found);
    for (size_t i = 0; !is_old && i < ALPHA_CUTOFF; i++)
        fits &= find_curve(reader->image, record, i, &found);
    if (rst_stored_shape(reader, record) == ROOST_EMITTER_SPLINE)
        fits &=
            rst_read_records(reader->image, record + (is_old ? OLD_SPLINE : NEW_SPLINE), 12, &found.spline);
    if (!fits)
        return (stored_curves){.fault = ROOST_CORRUPT};

    uint32_t total = found.spline.count;
    bool is_long = total > ROOST_MAX_CURVE_KEYS;
    for (size_t i = 0; i < CURVE_COUNT; i++) {
        total += found.times[i].count;
        is_long |= found.times[i].count > ROOST_MAX_CURVE_KEYS;
    }
    if (is_long || self->curve_keys + total > ROOST_MAX_MODEL_CURVE_KEYS)
        return (stored_curves){.fault = ROOST_OVER_LIMIT};
    self->curve_keys += total;
    found.spline.count = found.spline.count < 4 ? 0 : (found.spline.count - 1) / 3 * 3 + 1;
    return found;
}

size_t rst_measure_curves(rst_emitter_reader *self, uint32_t index)
{
    stored_curves found = find_curves(self, index);
    size_t floats = self->file->layout->has_shared_timeline ? OLD_FLOATS : 0;
    for (size_t i = 0; i < CURVE_COUNT; i++)
        floats += (size_t)found.times[i].count * (1U + formats[i].width);
    return floats + (size_t)found.spline.count * 3 + (size_t)(found.spline.count / 3) * RST_SPLINE_PIECES;
}

static float *take_floats(rst_emitter_reader *self, size_t count)
{
    self->floats += count;
    return self->floats - count;
}

static float read_fixed16(const uint8_t *at)
{
    return (float)(int16_t)rst_u16(at) / 32767.0F;
}

static float read_value(size_t curve, const uint8_t *at)
{
    switch (curve) {
    case COLOR:
        return rst_clamp(rst_tame_f32(at) / 255, -LARGEST_COLOR, LARGEST_COLOR);
    case SIZE:
        return rst_bounded_f32(at);
    case HEAD_CELL:
    case TAIL_CELL:
        return rst_u16(at);
    default:
        return read_fixed16(at);
    }
}

static roost_curve read_curve(rst_emitter_reader *self, const stored_curves *found, size_t curve)
{
    static const float zero = 0;
    static const float ones[] = {1, 1, 1};
    uint32_t count = found->times[curve].count;
    uint32_t width = formats[curve].width;
    if (count == 0)
        return (roost_curve){&zero, curve <= SIZE ? ones : &zero, 1, width};
    float *times = take_floats(self, count);
    float *values = take_floats(self, (size_t)count * width);
    for (uint32_t key = 0; key < count; key++) {
        times[key] =
            rst_clamp(read_fixed16(rst_record(found->times[curve], key)), key ? times[key - 1] : 0, 1);
        for (size_t i = 0; i < width; i++)
            values[(size_t)key * width + i] =
                read_value(curve, rst_record(found->values[curve], key) + 4 * i);
    }
    return (roost_curve){times, values, count, width};
}

static roost_curve keep_curve(rst_emitter_reader *self, const float *times, const float *values,
                              uint32_t count, uint32_t width)
{
    size_t floats = (size_t)count * width;
    return (roost_curve){times, memcpy(take_floats(self, floats), values, floats * sizeof(float)), count,
                         width};
}

static void convert_old_curves(rst_emitter_reader *self, const uint8_t *record,
                               roost_particle_emitter *emitter)
{
    float middle = rst_clamp(rst_f32(record + OLD_MIDDLE), 0, 1);
    const float all_times[] = {0, middle, 1, 0, middle, middle, 1};
    const float *times = memcpy(take_floats(self, 7), all_times, sizeof all_times);
    float colors[9];
    float alphas[3];
    float sizes[6];
    for (size_t key = 0; key < 3; key++) {
        const uint8_t *bgra = record + OLD_COLORS + 4 * key;
        for (size_t i = 0; i < 3; i++)
            colors[3 * key + i] = (float)bgra[2 - i] / 255;
        alphas[key] = (float)bgra[3] / 255;
        sizes[2 * key] = sizes[2 * key + 1] = rst_bounded_f32(record + OLD_SIZES + 4 * key);
    }
    float heads[4];
    float tails[4];
    for (size_t key = 0; key < 4; key++) {
        /* Each pair of head cells is followed by a count of repeats, which is always 1. */
        heads[key] = rst_u16(record + OLD_HEAD_CELLS + 2 * (key + key / 2));
        tails[key] = rst_u16(record + OLD_TAIL_CELLS + 2 * key);
    }
    emitter->color = keep_curve(self, times, colors, 3, 3);
    emitter->alpha = keep_curve(self, times, alphas, 3, 1);
    emitter->size = keep_curve(self, times, sizes, 3, 2);
    emitter->head_cell = keep_curve(self, times + 3, heads, 4, 1);
    emitter->tail_cell = keep_curve(self, times + 3, tails, 4, 1);
}

/* Returns the length up to the end of each piece. */
static const float *read_spline(rst_emitter_reader *self, rst_records stored, roost_particle_emitter *emitter)
{
    float *points = take_floats(self, (size_t)stored.count * 3);
    for (size_t i = 0; i < (size_t)stored.count * 3; i++)
        points[i] = rst_bounded_f32(stored.data + 4 * i);
    emitter->spline = points;
    emitter->spline_count = stored.count;

    uint32_t pieces = stored.count / 3 * RST_SPLINE_PIECES;
    float *lengths = take_floats(self, pieces);
    float from[3] = {points[0], points[1], points[2]};
    for (uint32_t i = 0; i < pieces; i++) {
        float to[3];
        float tangent[3];
        rst_spline_point(emitter, (float)(i + 1) / RST_SPLINE_PIECES, to, tangent);
        lengths[i] =
            (i ? lengths[i - 1] : 0) + hypotf(hypotf(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
        memcpy(from, to, sizeof from);
    }
    return lengths;
}

bool rst_read_curves(rst_emitter_reader *self, uint32_t index, roost_particle_emitter *emitter)
{
    stored_curves found = find_curves(self, index);
    roost_curve *const curves[CURVE_COUNT] = {&emitter->color,     &emitter->alpha,
                                              &emitter->size,      &emitter->head_cell,
                                              &emitter->tail_cell, &emitter->alpha_cutoff};
    for (size_t i = 0; i < CURVE_COUNT; i++)
        *curves[i] = read_curve(self, &found, i);
    if (self->file->layout->has_shared_timeline)
        convert_old_curves(self, rst_record(self->file->particles, index), emitter);
    if (found.times[HEAD_CELL].count)
        emitter->flags &= ~(uint32_t)ROOST_PARTICLES_RANDOM_CELL;
    if (found.spline.count)
        self->emitters->tables[index].spline_lengths = read_spline(self, found.spline, emitter);

    if (found.fault == ROOST_CORRUPT)
        rst_complain_of_cut(self->file, "particle curves",
                            "those of emitter %u run past the end of the file, so it is left out", index);
    else if (found.fault)
        rst_complain(
            self->file, found.fault, "particle curves",
            "emitter %u is over the limit of %u keys in a curve, or %u in a model, so it is left out", index,
            ROOST_MAX_CURVE_KEYS, ROOST_MAX_MODEL_CURVE_KEYS);
    return found.fault == ROOST_OK;
}
