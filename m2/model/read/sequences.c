/* Reads the sequences, follows their aliases, and finds where their keys are. */
#include "reader.h"

#define PLAYS_ONCE 0x1U
#define OWN_KEYS 0x20U
#define KEYS_INSIDE (0x10U | OWN_KEYS | 0x100U) /* without any of these, they are in an .anim file */
#define IS_ALIAS 0x40U
#define MAX_ALIAS_STEPS 64
#define ANIM_ID_SIZE 8U

/* Offsets from the layout's `sequence_tail`. */
enum {
    SPEED = 0x00,
    FLAGS = 0x04,
    CHANCE = 0x08,
    MIN_REPEATS = 0x0C,
    MAX_REPEATS = 0x10,
    FADE = 0x14,
    BOUNDS = 0x18,
    NEXT_VARIATION = 0x34,
    ALIAS_TARGET = 0x36
};

static const uint8_t *tail_of(const rst_model_reader *reader, uint32_t index)
{
    return rst_record(reader->parts[RST_SEQUENCES], index) + reader->layout->sequence_tail;
}

/* Files converted to an old version keep the alias flag, with a target of 0, on sequences with keys. */
static bool is_alias(const rst_model_reader *reader, uint32_t index)
{
    uint32_t flags = rst_u32(tail_of(reader, index) + FLAGS);
    return flags & IS_ALIAS && !(reader->layout->has_shared_timeline && flags & OWN_KEYS);
}

static uint32_t follow_aliases(rst_model_reader *reader, uint32_t index)
{
    uint32_t at = index;
    for (int step = 0; step <= MAX_ALIAS_STEPS && at < reader->parts[RST_SEQUENCES].count; step++) {
        if (!is_alias(reader, at))
            return at;
        at = rst_u16(tail_of(reader, at) + ALIAS_TARGET);
    }
    rst_complain(reader, ROOST_CORRUPT, "sequence aliases",
                 "those of number %u lead nowhere, so it plays its own keys", index);
    return index;
}

static rst_sequence_keys locate_keys(rst_model_reader *reader, uint32_t index)
{
    uint32_t target = follow_aliases(reader, index);
    bool is_shared = reader->layout->has_shared_timeline;
    bool is_external = !is_shared && !(rst_u32(tail_of(reader, target) + FLAGS) & KEYS_INSIDE);
    return (rst_sequence_keys){
        .state = is_external && target == index ? RST_KEYS_UNLOADED : RST_KEYS_READY,
        .target = target,
        .start_ms = is_shared ? rst_u32(rst_record(reader->parts[RST_SEQUENCES], target) + 4) : 0,
        .is_external = is_external,
    };
}

static roost_sequence describe(const rst_model_reader *reader, uint32_t index, const rst_sequence_keys *keys)
{
    rst_records records = reader->parts[RST_SEQUENCES];
    const uint8_t *record = rst_record(records, index);
    const uint8_t *tail = tail_of(reader, index);
    /* The field before the tail is the end on a shared timeline, and otherwise the length. */
    uint32_t end_ms = rst_u32(tail_of(reader, keys->target) - 4);
    uint32_t next = rst_u16(tail + NEXT_VARIATION);
    uint32_t chance = rst_u16(tail + CHANCE);
    uint32_t min_repeats = rst_u32(tail + MIN_REPEATS) ? rst_u32(tail + MIN_REPEATS) : 1;
    roost_sequence sequence = {
        .animation_id = rst_u16(record),
        .variation = rst_u16(record + 2),
        .length_ms = end_ms > keys->start_ms ? end_ms - keys->start_ms : 0,
        .fade_ms = rst_u16(tail + FADE), /* late files keep a fade-out time in the upper half */
        .next_variation = next < records.count ? next : ROOST_NONE,
        .chance = chance <= INT16_MAX ? chance : 0,
        .min_repeats = min_repeats,
        .max_repeats = rst_u32(tail + MAX_REPEATS) > min_repeats ? rst_u32(tail + MAX_REPEATS) : min_repeats,
        .speed = rst_tame_f32(tail + SPEED),
        .bounds = reader->model->shown.bounds,
        .loops = !(rst_u32(tail + FLAGS) & PLAYS_ONCE),
    };
    rst_read_box(reader, tail + BOUNDS, &sequence.bounds);
    return sequence;
}

static roost_code find_file_id(rst_model_reader *reader, uint32_t index)
{
    uint32_t name = rst_u32(rst_record(reader->parts[RST_SEQUENCES], index)); /* its id and variation */
    uint32_t count = rst_min(reader->anim_ids.size / ANIM_ID_SIZE, ROOST_MAX_SEQUENCES);
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *entry = reader->anim_ids.data + (size_t)i * ANIM_ID_SIZE;
        if (rst_u32(entry) == name) {
            reader->model->sequence_keys[index].file_id = rst_u32(entry + 4);
            return rst_spend(reader, i);
        }
    }
    return rst_spend(reader, count);
}

static uint32_t find_resting_sequence(const rst_model *model)
{
    uint32_t first_inside = ROOST_NONE;
    for (uint32_t i = 0; i < model->shown.sequence_count; i++) {
        if (model->sequence_keys[i].is_external)
            continue;
        if (model->shown.sequences[i].animation_id == ROOST_ANIMATION_STAND)
            return i;
        first_inside = rst_min(first_inside, i);
    }
    return first_inside;
}

roost_code rst_read_sequences(rst_model_reader *reader)
{
    rst_model *model = reader->model;
    roost_sequence *sequences = (roost_sequence *)model->shown.sequences;
    for (uint32_t i = 0; i < model->shown.sequence_count; i++) {
        model->sequence_keys[i] = locate_keys(reader, i);
        sequences[i] = describe(reader, i, &model->sequence_keys[i]);
        bool is_external = model->sequence_keys[i].is_external;
        model->has_anim_files |= is_external;
        roost_code code =
            is_external && reader->anim_ids.size ? find_file_id(reader, i) : rst_spend(reader, 50);
        if (code != ROOST_OK)
            return code;
    }
    model->resting_sequence = find_resting_sequence(model);
    return ROOST_OK;
}
