#include "mount.h"

#include <roost/m2/checked.h>

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void rst_mount_release(rst_mount *mount, void (*release)(void *block))
{
    if (!mount || --mount->references)
        return;
    for (size_t i = 0; i < mount->count; i++)
        rst_layer_release(mount->layers[i], release);
    release(mount);
}

void rst_mount_warn(rst_mounter *mounter)
{
    const rst_context *context = mounter->context;
    rst_given_warnings *given = mounter->warnings;
    uint64_t hash = XXH3_64bits(context->error->message, strlen(context->error->message));
    size_t at = 0;
    while (at < given->count && given->hashes[at] != hash)
        at++;
    if (at == given->count)
        context->warn(context->user, context->error);
    if (at < given->current_count || at == RST_REMEMBERED_WARNINGS)
        return;
    given->count += at == given->count;
    given->hashes[at] = given->hashes[given->current_count];
    given->hashes[given->current_count++] = hash;
}

bool rst_mount_failure_lasts(const rst_mounter *mounter, roost_code code)
{
    return code == ROOST_IO_ERROR ? mounter->is_denied
                                  : code && code != ROOST_NO_MEMORY && code != ROOST_CANCELLED;
}

roost_code rst_mount_tolerate(rst_mounter *mounter, roost_code code)
{
    if (!rst_mount_failure_lasts(mounter, code))
        return code;
    rst_mount_warn(mounter);
    mounter->is_denied = false;
    return ROOST_OK;
}

/* Takes the caller's reference, whatever the outcome. */
static roost_code add_layer(rst_mounter *mounter, const char *path, rst_layer *layer)
{
    const rst_context *context = mounter->context;
    rst_mount *mount = mounter->mount;
    size_t count = mount ? mount->count : 0;
    if (!mount || count == mount->capacity) {
        size_t capacity = 2 * count + 4;
        rst_mount *larger =
            rst_checked_alloc(context, path, sizeof *larger + capacity * sizeof *larger->layers);
        if (!larger) {
            rst_layer_release(layer, context->release);
            return ROOST_NO_MEMORY;
        }
        *larger = (rst_mount){.references = 1, .count = count, .capacity = capacity};
        if (mount)
            memcpy(larger->layers, mount->layers, count * sizeof *mount->layers);
        context->free(context->user, mount);
        mounter->mount = mount = larger;
    }
    mount->layers[mount->count++] = layer;
    return ROOST_OK;
}

roost_code rst_mount_folder(rst_mounter *mounter, const char *folder, const char *stem)
{
    rst_layer *layer;
    roost_code code = rst_folder_layer_create(mounter->context, folder, stem, mounter->spellings, &layer);
    return code ? code : add_layer(mounter, folder, layer);
}

static rst_layer *find_archive(const rst_mount *mount, const char *file)
{
    for (size_t i = 0; mount && i < mount->count; i++)
        if (mount->layers[i]->archive_path && strcmp(mount->layers[i]->archive_path, file) == 0)
            return mount->layers[i];
    return NULL;
}

static roost_code open_archive(rst_mounter *mounter, const char *file, rst_layer **layer)
{
    const rst_context *context = mounter->context;
    rst_disk_file opened = {.context = context, .reader.path = file};
    roost_code code = rst_disk_open(&opened, file);
    mounter->is_denied = opened.is_denied;
    if (code == ROOST_NOT_FOUND)
        return rst_fail(context->error, ROOST_INVALID, "%s: data path: no such folder or archive", file);
    if (code)
        return code;
    uint32_t lost_count = 0;
    code = rst_archive_layer_create(&opened, mounter->generation, layer, &lost_count);
    if (code) {
        rst_os_file_close(opened.descriptor);
    } else if (lost_count) {
        rst_fail(context->error, ROOST_CORRUPT, "%s: tables: damaged in %u entries, whose files are lost",
                 file, lost_count);
        rst_mount_warn(mounter);
    }
    return code;
}

roost_code rst_mount_archive(rst_mounter *mounter, const char *file)
{
    rst_layer *layer = find_archive(mounter->mount, file);
    if (!layer) {
        layer = find_archive(mounter->previous, file);
        if (layer && !rst_archive_layer_is_current(layer))
            layer = NULL;
    }
    roost_code code = ROOST_OK;
    if (layer)
        layer->references++;
    else
        code = open_archive(mounter, file, &layer);
    if (code && code != ROOST_INVALID) {
        uint64_t hash = XXH3_64bits(file, strlen(file));
        if (find_archive(mounter->previous, file) || hash == mounter->damaged_before) {
            mounter->damaged_archive = hash;
            mounter->layers_beneath_damage = mounter->mount ? mounter->mount->count : 0;
        }
    }
    return code ? code : add_layer(mounter, file, layer);
}
