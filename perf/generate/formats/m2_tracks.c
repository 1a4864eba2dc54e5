/* Sequences and keys: one shared timeline before version 264, a slot for each sequence from then on. */
#include "m2_writer.h"

#include <math.h>

enum {
    FLAG_PLAY_ONCE = 0x1,
    FLAG_INLINE_KEYS = 0x20,
    FLAG_ALIAS = 0x40,
    TIMELINE_GAP = 3333 /* milliseconds before each sequence, so that none starts at 0 */
};

/* The sequence whose keys `index` plays. A broken chain of aliases ends where it breaks. */
static uint32_t key_owner(const gen_model *model, uint32_t index)
{
    for (uint32_t step = 0; step < model->sequences.count; step++) {
        gen_ref target = model->sequences.items[index].alias_of;
        if (!target || target > model->sequences.count)
            break;
        index = m2_index(target);
    }
    return index;
}

static uint32_t timeline_start(const gen_model *model, uint32_t index)
{
    uint32_t start = TIMELINE_GAP;
    for (uint32_t i = 0; i < index; i++)
        start += model->sequences.items[i].duration + TIMELINE_GAP;
    return start;
}

/* The .anim that holds a sequence's keys, or NULL when they are in the .m2. */
static gen_bytes *external_file(m2_writer *writer, uint32_t index)
{
    if (index >= writer->model.sequences.count)
        return NULL;
    const gen_sequence *sequence = &writer->model.sequences.items[index];
    for (uint32_t i = 0; sequence->external && i < writer->files->anim_count; i++) {
        gen_anim_file *anim = &writer->files->anims[i];
        if (anim->id == sequence->id && anim->variation == sequence->variation)
            return &anim->bytes;
    }
    return NULL;
}

static void write_sequence(m2_writer *writer, size_t at, uint32_t index)
{
    const gen_model *model = &writer->model;
    const gen_sequence *sequence = &model->sequences.items[index];
    uint32_t owner = key_owner(model, index);
    gen_bytes *out = writer->out;
    gen_set_u16(out, at, sequence->id);
    gen_set_u16(out, at + 2, sequence->variation);
    uint32_t start = 0;
    if (writer->is_old) {
        start = timeline_start(model, owner);
        gen_set_u32(out, at + 4, start);
        at += 4;
    }
    bool is_inline = !writer->is_old && !model->sequences.items[owner].external;
    gen_set_u32(out, at + 0x04, start + sequence->duration);
    gen_set_f32(out, at + 0x08, sequence->speed);
    gen_set_u32(out, at + 0x0C,
                (sequence->play_once ? FLAG_PLAY_ONCE : 0U) | (is_inline ? FLAG_INLINE_KEYS : 0U) |
                    (sequence->alias_of ? FLAG_ALIAS : 0U));
    gen_set_u16(out, at + 0x10, sequence->chance ? sequence->chance : INT16_MAX);
    gen_set_u32(out, at + 0x14, sequence->min_repeats);
    gen_set_u32(out, at + 0x18, sequence->max_repeats);
    gen_set_u32(out, at + 0x1C, sequence->blend_time);
    gen_set_floats(out, at + 0x20, writer->bounds, 7);
    gen_set_u16(out, at + 0x3C, m2_index(sequence->next_variation));
    gen_set_u16(out, at + 0x3E, sequence->alias_of ? m2_index(sequence->alias_of) : index);
}

void m2_write_sequences(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    gen_model_files *files = writer->files;
    size_t stride = writer->is_old ? 68 : 64;
    m2_header_array(writer, M2_GLOBAL_SEQUENCES, model->global_sequences.items, model->global_sequences.count,
                    4);
    size_t at = m2_header_array(writer, M2_SEQUENCES, NULL, model->sequences.count, stride);
    for (uint32_t i = 0; i < model->sequences.count; i++) {
        const gen_sequence *sequence = &model->sequences.items[i];
        write_sequence(writer, at + i * stride, i);
        if (!writer->is_old && sequence->external && !sequence->alias_of && files->anim_count < GEN_MAX_ANIMS)
            files->anims[files->anim_count++] =
                (gen_anim_file){.id = sequence->id, .variation = sequence->variation};
    }
}

static void append_value(gen_bytes *out, const gen_key *key, m2_value kind)
{
    size_t size = kind == M2_FLOAT || kind == M2_FLOAT_SPLINE ? 4 : 12;
    switch (kind) {
    case M2_TIMES_ONLY:
        break;
    case M2_FLAG:
        gen_append(out, &(uint8_t){key->value[0] != 0}, 1);
        break;
    case M2_FIXED16:
        gen_append_u16(out, (uint32_t)lroundf(key->value[0] * INT16_MAX));
        break;
    case M2_U16:
        gen_append_u16(out, (uint32_t)key->value[0]);
        break;
    case M2_PACKED_GRAVITY:
        gen_append(out, (const int8_t[]){(int8_t)key->value[0], (int8_t)key->value[1]}, 2);
        gen_append_u16(out, (uint16_t)(int16_t)key->value[2]);
        break;
    case M2_QUATERNION:
        gen_append(out, key->value, 16);
        break;
    case M2_PACKED_QUATERNION:
        for (int i = 0; i < 4; i++)
            gen_append_u16(out, (uint32_t)((key->value[i] + 1) / 2 * UINT16_MAX));
        break;
    case M2_FLOAT_SPLINE:
    case M2_VECTOR_SPLINE:
        gen_append(out, key->value, size);
        gen_append(out, key->in, size);
        gen_append(out, key->out, size);
        break;
    default:
        gen_append(out, key->value, size);
    }
}

static gen_key default_key(m2_value kind)
{
    if (kind == M2_QUATERNION || kind == M2_PACKED_QUATERNION)
        return (gen_key){.value = {0, 0, 0, 1}};
    if (kind == M2_FLAG || kind == M2_FIXED16 || kind == M2_FACTOR)
        return (gen_key){.value = {1, 1, 1}};
    return (gen_key){0};
}

typedef struct key_arrays {
    m2_value kind;
    uint32_t count;
    gen_bytes times, values;
} key_arrays;

static void append_key(key_arrays *keys, const gen_key *key, uint32_t start)
{
    gen_append_u32(&keys->times, start + key->time);
    append_value(&keys->values, key, keys->kind);
    keys->count++;
}

static void append_keys(key_arrays *keys, const gen_track *track, uint32_t sequence, uint32_t start)
{
    for (uint32_t i = 0; i < track->keys.count; i++)
        if (track->keys.items[i].sequence == sequence)
            append_key(keys, &track->keys.items[i], start);
}

/* Moves `items` to the end of `home`, and points the .m2's array at `at` to them. */
static void place(m2_writer *writer, size_t at, gen_bytes *home, gen_bytes *items, uint32_t count)
{
    if (items->size) {
        gen_append(home, NULL, -home->size % 4);
        size_t offset = gen_append(home, items->data, items->size);
        gen_set_u32(writer->out, at, count);
        gen_set_u32(writer->out, at + 4, (uint32_t)offset);
    }
    gen_bytes_free(items);
}

static bool has_one_slot(const m2_writer *writer, const gen_track *track)
{
    return track->one_slot || track->global_sequence || writer->model.sequences.count == 0;
}

static void write_ranges(m2_writer *writer, size_t at, const gen_track *track, key_arrays *keys)
{
    const gen_model *model = &writer->model;
    size_t ranges = m2_array(writer->out, at, NULL, model->sequences.count + 1, 8);
    for (uint32_t i = 0; i < model->sequences.count; i++) {
        if (key_owner(model, i) != i)
            continue;
        uint32_t first = keys->count;
        append_keys(keys, track, i, timeline_start(model, i));
        /* A range cannot be empty, so it gets the default value; for an event, a key before the start. */
        gen_key filler = default_key(keys->kind);
        if (keys->count == first)
            append_key(keys, &filler, timeline_start(model, i) - (keys->kind == M2_TIMES_ONLY));
        gen_set_u32(writer->out, ranges + (size_t)i * 8, first);
        gen_set_u32(writer->out, ranges + (size_t)i * 8 + 4, keys->count - 1);
    }
}

/* Gives each alias the 8-byte entry of its target in a table with an entry for each sequence. */
static void repeat_for_aliases(m2_writer *writer, size_t array_at)
{
    size_t table = gen_get_u32(writer->out, array_at + 4);
    for (uint32_t i = 0; i < writer->model.sequences.count; i++)
        for (size_t half = table; half < table + 8; half += 4)
            gen_set_u32(writer->out, half + (size_t)i * 8,
                        gen_get_u32(writer->out, half + (size_t)key_owner(&writer->model, i) * 8));
}

static void write_timeline(m2_writer *writer, size_t at, const gen_track *track, m2_value kind)
{
    key_arrays keys = {.kind = kind};
    if (has_one_slot(writer, track)) {
        append_keys(&keys, track, 0, track->global_sequence ? 0 : TIMELINE_GAP);
    } else {
        write_ranges(writer, at + 4, track, &keys);
        repeat_for_aliases(writer, at + 4);
    }
    place(writer, at + 12, writer->out, &keys.times, keys.count);
    place(writer, at + 20, writer->out, &keys.values, keys.count);
}

static void write_slots(m2_writer *writer, size_t at, const gen_track *track, m2_value kind)
{
    bool has_values = kind != M2_TIMES_ONLY;
    uint32_t slots = has_one_slot(writer, track) ? 1 : writer->model.sequences.count;
    size_t times = m2_array(writer->out, at + 4, NULL, slots, 8);
    size_t values = has_values ? m2_array(writer->out, at + 12, NULL, slots, 8) : 0;
    for (uint32_t i = 0; i < slots; i++) {
        gen_bytes *external = track->global_sequence ? NULL : external_file(writer, i);
        gen_bytes *home = external ? external : writer->out;
        key_arrays keys = {.kind = kind};
        append_keys(&keys, track, i, 0);
        place(writer, times + (size_t)i * 8, home, &keys.times, keys.count);
        place(writer, values + (size_t)i * 8, home, &keys.values, keys.count);
    }
    if (slots > 1)
        repeat_for_aliases(writer, at + 4);
    if (slots > 1 && has_values)
        repeat_for_aliases(writer, at + 12);
}

size_t m2_write_track(m2_writer *writer, size_t at, const gen_track *track, m2_value kind)
{
    gen_set_u16(writer->out, at, track->interpolation);
    gen_set_u16(writer->out, at + 2, m2_index(track->global_sequence));
    if (track->keys.count)
        (writer->is_old ? write_timeline : write_slots)(writer, at, track, kind);
    return at + writer->track_size;
}
