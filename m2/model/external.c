/* Sequences whose keys are in .anim files: wanting them from any thread, and loading them on one. */
#include "model.h"

#include <roost/pose.h>

#include <stdio.h>

bool rst_model_has_anim_files(const roost_model *model)
{
    return rst_model_of(model)->has_anim_files;
}

void rst_model_want_all_anim_files(const roost_model *model)
{
    rst_model *whole = rst_model_of(model);
    atomic_store(&whole->wants_all, whole->has_anim_files);
}

bool rst_model_wants_anim_files(const roost_model *model)
{
    rst_model *whole = rst_model_of(model);
    return atomic_load(&whole->wants_some) || atomic_load(&whole->wants_all);
}

static bool change_state(rst_sequence_keys *keys, unsigned from, unsigned to)
{
    return atomic_compare_exchange_strong(&keys->state, &from, to);
}

void rst_model_unwant_anim_files(const roost_model *model)
{
    rst_model *whole = rst_model_of(model);
    atomic_store(&whole->wants_some, false);
    atomic_store(&whole->wants_all, false);
    for (uint32_t i = 0; whole->has_anim_files && i < model->sequence_count; i++)
        change_state(&whole->sequence_keys[i], RST_KEYS_WANTED, RST_KEYS_UNLOADED);
}

static roost_code own_state(rst_model *model, uint32_t sequence, bool is_wanted)
{
    rst_sequence_keys *keys = &model->sequence_keys[model->sequence_keys[sequence].target];
    unsigned state = atomic_load_explicit(&keys->state, memory_order_acquire);
    if (state == RST_KEYS_READY)
        return ROOST_OK;
    if (state == RST_KEYS_UNAVAILABLE)
        return ROOST_INCOMPLETE;
    if (is_wanted && state == RST_KEYS_UNLOADED && change_state(keys, RST_KEYS_UNLOADED, RST_KEYS_WANTED)) {
        atomic_store(&model->wants_some, true);
        if (model->request_counter)
            atomic_fetch_add(model->request_counter, 1);
    }
    return ROOST_NOT_NOW;
}

static roost_code sequence_state(const roost_model *model, uint32_t sequence, bool is_wanted)
{
    if (!model || sequence >= model->sequence_count)
        return ROOST_INVALID;
    rst_model *whole = rst_model_of(model);
    roost_code code = own_state(whole, sequence, is_wanted);
    /* A track with too few slots plays the first sequence's keys, so those must have settled too. */
    bool awaits_first = whole->borrows_external_keys && own_state(whole, 0, is_wanted) == ROOST_NOT_NOW;
    return code == ROOST_OK && awaits_first ? ROOST_NOT_NOW : code;
}

roost_code roost_model_sequence_state(const roost_model *model, uint32_t sequence)
{
    return sequence_state(model, sequence, false);
}

roost_code roost_model_prefetch(const roost_model *model, uint32_t sequence)
{
    return sequence_state(model, sequence, true);
}

static void warn(const rst_context *context, rst_model *model, uint32_t sequence, roost_code code,
                 const char *path, const char *cause)
{
    rst_note_cut(context, code == ROOST_CORRUPT);
    if (model->anim_warnings == RST_MAX_WARNINGS)
        return;
    bool is_last = ++model->anim_warnings == RST_MAX_WARNINGS;
    rst_warn(context, code, "%s: sequence %u: it stays unposed, because %s %s%s", model->shown.path, sequence,
             path, cause, is_last ? "; further .anim files are not reported" : "");
}

/* The emitters' tracks do not count, so that a bad emitter does not cost the model a sequence. */
static bool holds_all_keys(const rst_model *model, uint32_t sequence, uint32_t file_size)
{
    for (const rst_track *track = model->tracks; track < model->particle_tracks; track++) {
        if (track->is_global || sequence >= track->count)
            continue;
        rst_slot slot = rst_track_slot(model->keys.data, track, sequence);
        if (slot.count && !rst_slot_fits(slot, rst_key_size(track->kind), file_size))
            return false;
    }
    return true;
}

static bool is_chunked(rst_bytes file)
{
    return file.size >= 8 && (memcmp(file.data, "AFM2", 4) == 0 || memcmp(file.data, "AFSA", 4) == 0 ||
                              memcmp(file.data, "AFSB", 4) == 0);
}

/* A loaded sequence with the same file, so that many sequences cannot multiply one file's memory. */
static const rst_sequence_keys *find_twin(const rst_model *model, uint32_t sequence)
{
    const roost_sequence *sequences = model->shown.sequences;
    uint32_t file_id = model->sequence_keys[sequence].file_id;
    for (uint32_t i = 0; i < model->shown.sequence_count; i++) {
        const rst_sequence_keys *other = &model->sequence_keys[i];
        bool has_same_name = sequences[i].animation_id == sequences[sequence].animation_id &&
                             sequences[i].variation == sequences[sequence].variation;
        if (other->block && (has_same_name || (file_id && other->file_id == file_id)))
            return other;
    }
    return NULL;
}

/* Keeps the file for the sequence, or frees it. */
static rst_key_state adopt(const rst_context *context, rst_model *model, uint32_t sequence, const char *path,
                           rst_bytes file)
{
    if (is_chunked(file)) {
        warn(context, model, sequence, ROOST_UNSUPPORTED, path, "is a chunked .anim, which is not supported");
    } else if (file.size > ROOST_MAX_FILE_BYTES || !holds_all_keys(model, sequence, (uint32_t)file.size)) {
        warn(context, model, sequence, ROOST_CORRUPT, path, "is cut off, or belongs to another model");
    } else {
        model->sequence_keys[sequence].file = (rst_view){file.data, (uint32_t)file.size};
        model->sequence_keys[sequence].block = file.data;
        atomic_fetch_add_explicit(&model->size, file.size, memory_order_relaxed);
        return RST_KEYS_READY;
    }
    context->free(context->user, file.data);
    return RST_KEYS_UNAVAILABLE;
}

static roost_code load(const rst_context *context, rst_model *model, uint32_t sequence,
                       const rst_fetcher *fetcher)
{
    rst_sequence_keys *keys = &model->sequence_keys[sequence];
    const rst_sequence_keys *twin = find_twin(model, sequence);
    if (twin) {
        keys->file = twin->file;
        bool is_whole = holds_all_keys(model, sequence, twin->file.size);
        if (!is_whole)
            warn(context, model, sequence, ROOST_CORRUPT, "its .anim file", "is cut off");
        atomic_store(&keys->state, is_whole ? RST_KEYS_READY : RST_KEYS_UNAVAILABLE);
        return ROOST_OK;
    }

    const roost_sequence *shown = &model->shown.sequences[sequence];
    char suffix[24];
    char path[ROOST_MAX_PATH];
    (void)snprintf(suffix, sizeof suffix, "%04u-%02u.anim", shown->animation_id, shown->variation);
    rst_bytes file = {0};
    roost_code code =
        rst_fetch_companion(context, fetcher, model->shown.path, suffix, keys->file_id, path, &file);
    if (code == ROOST_NO_MEMORY || code == ROOST_CANCELLED)
        return code;

    rst_key_state state = code == ROOST_IO_ERROR ? RST_KEYS_UNLOADED : RST_KEYS_UNAVAILABLE;
    if (code == ROOST_OK) {
        state = adopt(context, model, sequence, path, file);
    } else {
        char cause[64];
        (void)snprintf(cause, sizeof cause, "could not be read (%s)", roost_code_name(code));
        warn(context, model, sequence, code, path[0] ? path : "its .anim file", cause);
    }
    atomic_store(&keys->state, state);
    return ROOST_OK;
}

roost_code rst_model_load_anim_files(const rst_context *context, const roost_model *model,
                                     const rst_fetcher *companions)
{
    rst_model *whole = rst_model_of(model);
    if (atomic_exchange(&whole->wants_all, false))
        for (uint32_t i = 0; i < model->sequence_count; i++)
            change_state(&whole->sequence_keys[i], RST_KEYS_UNLOADED, RST_KEYS_WANTED);
    /* Cleared before the states are read, so that a wish made meanwhile raises it again. */
    atomic_store(&whole->wants_some, false);

    for (uint32_t i = 0; i < model->sequence_count; i++) {
        if (atomic_load(&whole->sequence_keys[i].state) != RST_KEYS_WANTED)
            continue;
        roost_code code = context->proceed(context->user)
                              ? load(context, whole, i, companions)
                              : rst_fail(context->error, ROOST_CANCELLED, "%s: cancelled", model->path);
        if (code != ROOST_OK) {
            atomic_store(&whole->wants_some, true);
            return code;
        }
    }
    return ROOST_OK;
}
