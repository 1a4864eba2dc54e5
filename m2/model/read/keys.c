/* Checks where the keys lie, and keeps them: in the file when it is mostly keys, otherwise in a copy. */
#include "reader.h"

#define ENTRY_SIZE 8U /* in a table of slots or of ranges */

typedef struct survey {
    uint64_t bytes; /* that a copy would take */
    uint64_t slots_left;
    bool has_strays;
} survey;

static bool is_inside(const rst_model *model, const rst_track *track, uint32_t slot)
{
    return !model->has_anim_files || track->is_global || !model->sequence_keys[slot].is_external;
}

static void survey_slots(const rst_model *model, const rst_track *track, survey *totals)
{
    uint32_t key_size = rst_key_size(track->kind);
    uint64_t keys = 0;
    bool has_strays = false;
    for (uint32_t i = 0; i < track->count; i++) {
        rst_slot slot = rst_track_slot(model->keys.data, track, i);
        if (slot.count == 0 || !is_inside(model, track, i))
            continue;
        if (rst_slot_fits(slot, key_size, model->keys.size))
            keys += slot.count;
        else
            has_strays = true;
    }
    totals->bytes += (uint64_t)track->count * 2 * ENTRY_SIZE + keys * (4 + key_size);
    totals->has_strays |= has_strays;
}

static void survey_track(rst_model *model, const rst_track *track, survey *totals)
{
    if (model->has_shared_timeline) {
        totals->bytes += (uint64_t)track->range_count * ENTRY_SIZE +
                         (uint64_t)track->count * (4 + rst_key_size(track->kind));
        return;
    }
    if (!is_inside(model, track, 0) && track->count < model->shown.sequence_count)
        model->borrows_external_keys = true;
    /* Tracks that share tables can have far more slots than the file has bytes. Those go unreported. */
    if (track->count > totals->slots_left) {
        totals->bytes += ROOST_MAX_FILE_BYTES;
        return;
    }
    totals->slots_left -= track->count;
    survey_slots(model, track, totals);
}

typedef struct copier {
    rst_view from;
    uint8_t *to;
    uint32_t used;
} copier;

static uint32_t append(copier *copy, uint32_t offset, uint32_t size)
{
    uint32_t start = copy->used;
    memcpy(copy->to + start, copy->from.data + offset, size);
    copy->used += size;
    return start;
}

static void write_entry(uint8_t *table, size_t index, uint32_t count, uint32_t offset)
{
    const uint32_t entry[] = {count, offset};
    memcpy(table + index * ENTRY_SIZE, entry, sizeof entry);
}

static void copy_slots(const rst_model *model, rst_track *track, copier *copy)
{
    uint32_t key_size = rst_key_size(track->kind);
    uint32_t times = copy->used;
    uint32_t values = times + track->count * ENTRY_SIZE;
    copy->used = values + track->count * ENTRY_SIZE;
    for (uint32_t i = 0; i < track->count; i++) {
        rst_slot slot = rst_track_slot(copy->from.data, track, i);
        if (slot.count && is_inside(model, track, i)) {
            if (rst_slot_fits(slot, key_size, copy->from.size)) {
                slot.times = append(copy, slot.times, slot.count * 4);
                slot.values = append(copy, slot.values, slot.count * key_size);
            } else {
                slot.count = 0;
            }
        }
        write_entry(copy->to + times, i, slot.count, slot.times);
        write_entry(copy->to + values, i, slot.count, slot.values);
    }
    track->times = times;
    track->values = values;
}

static void copy_timeline(rst_track *track, copier *copy)
{
    if (track->range_count)
        track->ranges = append(copy, track->ranges, track->range_count * ENTRY_SIZE);
    track->times = append(copy, track->times, track->count * 4);
    track->values = append(copy, track->values, track->count * rst_key_size(track->kind));
}

static roost_code copy_keys(rst_model_reader *reader, uint32_t size)
{
    rst_model *model = reader->model;
    copier copy = {model->keys, size ? rst_allocate(reader, size, "keys") : NULL, 0};
    model->key_block = copy.to;
    model->keys = (rst_view){copy.to, size};
    model->size += size;
    if (!copy.to)
        return size ? ROOST_NO_MEMORY : ROOST_OK;
    roost_code code = ROOST_OK;
    for (rst_track *track = model->tracks; track < model->tracks + model->track_count && code == ROOST_OK;
         track++) {
        if (track->count == 0)
            continue;
        uint32_t start = copy.used;
        if (model->has_shared_timeline)
            copy_timeline(track, &copy);
        else
            copy_slots(model, track, &copy);
        code = rst_spend(reader, (copy.used - start) / 4);
    }
    return code;
}

roost_code rst_keep_keys(rst_model_reader *reader)
{
    rst_model *model = reader->model;
    survey totals = {.slots_left = reader->image.size};
    for (const rst_track *track = model->tracks; track < model->tracks + model->track_count; track++) {
        if (track->count == 0)
            continue;
        uint64_t slots_before = totals.slots_left;
        survey_track(model, track, &totals);
        roost_code code = rst_spend(reader, 4 + 2 * (slots_before - totals.slots_left));
        if (code != ROOST_OK)
            return code;
    }
    if (totals.has_strays)
        rst_complain_of_cut(reader, "keys", "some run past the end of the file, so they are left out");

    size_t file_size = reader->file.size;
    bool is_mostly_vertices = reader->parts[RST_VERTICES].count * sizeof(roost_vertex) > file_size / 2;
    if (totals.bytes <= (is_mostly_vertices ? file_size - 1 : file_size / 4))
        return copy_keys(reader, (uint32_t)totals.bytes);
    model->key_block = reader->file.data;
    model->size += file_size;
    reader->file = (rst_bytes){0};
    return ROOST_OK;
}
