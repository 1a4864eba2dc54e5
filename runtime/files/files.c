#include "files/files.h"

#include "mount.h"
#include "watch.h"

#include <roost/jobs/disk.h>
#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <stdio.h>
#include <string.h>
#include <uv.h>

struct rst_files {
    void (*release)(void *block);
    rst_layer *host;
    atomic_uint generation; /* counts refreshes, from 1 */
    rst_spellings spellings;
    rst_watch *watch; /* or NULL */
    atomic_bool may_hash;

    uv_mutex_t mount_lock; /* workers only; guards the next four */
    rst_mount *mount;      /* NULL without a layer */
    unsigned mounted_generation;
    rst_given_warnings warnings;
    uint64_t damaged_archive; /* as in rst_mounter */

    size_t path_count;
    char *paths[];
};

/* Relative paths are fixed now, so that a host may change its working folder later. */
static roost_code add_path(rst_files *files, const rst_context *context, const char *path)
{
    char buffer[RST_OS_MAX_PATH];
    const char *full = rst_os_full_path(path, buffer);
    char *copy = rst_checked_alloc(context, "data paths", strlen(full) + 1);
    if (!copy)
        return ROOST_NO_MEMORY;
    rst_stpcpy(copy, full);
    files->paths[files->path_count++] = copy;
    return ROOST_OK;
}

roost_code rst_files_create(const rst_context *context, const char *const *data_paths, size_t data_path_count,
                            const roost_source *source, rst_files **files)
{
    *files = NULL;
    for (size_t i = 0; i < data_path_count; i++)
        if (!data_paths || !data_paths[i])
            return rst_fail(context->error, ROOST_INVALID, "roost_desc: data_paths[%zu]: it is NULL", i);
    rst_files *made =
        rst_checked_alloc(context, "data paths", sizeof *made + data_path_count * sizeof(char *));
    if (!made)
        return ROOST_NO_MEMORY;
    *made = (rst_files){.release = context->release, .generation = 1};
    bool has_lock = uv_mutex_init(&made->mount_lock) == 0;
    if (!has_lock || !rst_spellings_init(&made->spellings, context->release, &made->generation)) {
        if (has_lock)
            uv_mutex_destroy(&made->mount_lock);
        context->free(context->user, made);
        return rst_fail(context->error, ROOST_NO_MEMORY, "data paths: lock: the system refused one");
    }
    roost_code code = source ? rst_host_layer_create(context, source, &made->host) : ROOST_OK;
    for (size_t i = 0; !code && i < data_path_count; i++)
        code = add_path(made, context, data_paths[i]);
    if (code)
        rst_files_destroy(made);
    else
        *files = made;
    return code;
}

static rst_mounter start_mount(rst_files *files, const rst_context *context)
{
    files->warnings.current_count = 0;
    return (rst_mounter){
        context,          &files->spellings,        &files->generation,
        &files->warnings, .previous = files->mount, .damaged_before = files->damaged_archive};
}

roost_code rst_files_create_plain(const rst_context *context, const char *file, rst_files **files)
{
    const char *name = rst_os_file_name(file);
    const char *dot = strrchr(name, '.');
    char folder[RST_OS_MAX_PATH] = ".";
    char stem[ROOST_MAX_PATH];
    if (name != file)
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(name - file), file);
    (void)snprintf(stem, sizeof stem, "%.*s", dot ? (int)(dot - name) : ROOST_MAX_PATH - 1, name);
    roost_code code = rst_files_create(context, (const char *[]){folder}, 1, NULL, files);
    if (*files) {
        rst_mounter mounter = start_mount(*files, context);
        code = rst_mount_folder(&mounter, (*files)->paths[0], stem);
        (*files)->mount = mounter.mount;
        (*files)->mounted_generation = (*files)->generation;
    }
    if (code) {
        rst_files_destroy(*files);
        *files = NULL;
    }
    return code;
}

void rst_files_destroy(rst_files *files)
{
    if (!files)
        return;
    rst_layer_release(files->host, files->release);
    rst_mount_release(files->mount, files->release);
    rst_spellings_close(&files->spellings);
    uv_mutex_destroy(&files->mount_lock);
    for (size_t i = 0; i < files->path_count; i++)
        files->release(files->paths[i]);
    files->release(files);
}

void rst_files_refresh(rst_files *files)
{
    files->generation++;
}

void rst_files_watch(rst_files *files, rst_watch *watch)
{
    files->watch = watch;
    files->may_hash = true;
}

void rst_files_version_by_content(rst_files *files)
{
    files->may_hash = true;
}

const char *rst_files_name(const rst_files *files)
{
    return files->path_count ? files->paths[files->path_count - 1]
           : files->host     ? "the host's source"
                             : "the data, since no data path or source was given";
}

/* A data path that cannot serve yet is watched as an archive would be: by its name in the folder round it. */
static void watch_sources(const rst_files *files, const char *data_path, const rst_mount *mount, size_t first)
{
    if (!mount || mount->count == first)
        rst_watch_source(files->watch, data_path, false);
    for (size_t i = first; mount && i < mount->count; i++) {
        const rst_layer *layer = mount->layers[i];
        rst_watch_source(files->watch, layer->folder_path ? layer->folder_path : layer->archive_path,
                         layer->folder_path != NULL);
    }
}

/* After a failure that may pass, the previous mount stays, but only so that its archives can be shared. */
static roost_code mount_paths(rst_files *files, const rst_context *context)
{
    roost_error cause = {0};
    rst_context attempt = *context;
    attempt.error = &cause;
    rst_mounter mounter = start_mount(files, &attempt);
    bool is_only_source = files->path_count == 1 && !files->host; /* then the error says it */
    for (size_t i = 0; i < files->path_count; i++) {
        size_t earlier_count = mounter.mount ? mounter.mount->count : 0;
        roost_code code = rst_mount_data_path(&mounter, files->paths[i]);
        if (files->watch)
            watch_sources(files, files->paths[i], mounter.mount, earlier_count);
        if (code && !rst_mount_failure_lasts(&mounter, code)) {
            rst_mount_release(mounter.mount, files->release);
            return rst_fail(context->error, code, "%s", cause.message);
        }
        if (code && !is_only_source)
            rst_mount_warn(&mounter);
    }
    files->warnings.count = files->warnings.current_count;
    rst_mount_release(files->mount, files->release);
    files->mount = mounter.mount;
    files->damaged_archive = mounter.damaged_archive;
    if (files->mount && mounter.damaged_archive)
        files->mount->damaged_place = mounter.layers_beneath_damage + 1;
    bool can_serve = files->host || files->path_count == 0 || (files->mount && files->mount->count);
    return can_serve ? ROOST_OK : rst_fail(context->error, cause.code, "%s", cause.message);
}

/* Gives a reference to a mount that was made since the last refresh, or NULL. */
static roost_code take_mount(rst_files *files, const rst_context *context, rst_mount **mount)
{
    uv_mutex_lock(&files->mount_lock);
    unsigned generation = files->generation;
    roost_code code = files->mounted_generation == generation ? ROOST_OK : mount_paths(files, context);
    if (!code)
        files->mounted_generation = generation;
    *mount = code ? NULL : files->mount;
    if (*mount)
        (*mount)->references++;
    uv_mutex_unlock(&files->mount_lock);
    return code;
}

/* Ends a call that took a mount, and returns its result. */
static roost_code put_mount(rst_files *files, rst_mount *mount, roost_code code)
{
    rst_mount_release(mount, files->release);
    if (code == ROOST_NO_MEMORY)
        rst_spellings_trim(&files->spellings);
    return code;
}

roost_code rst_files_mount(rst_files *files, const rst_context *context)
{
    rst_mount *mount;
    roost_code code = take_mount(files, context, &mount);
    return put_mount(files, mount, code);
}

static roost_code ask_data_paths(rst_files *files, rst_lookup *lookup)
{
    const char *fault = rst_os_game_path_fault(lookup->path);
    if (fault)
        return rst_fail(lookup->context->error, ROOST_INVALID, "%s: path: %s", lookup->path, fault);
    rst_mount *mount;
    roost_code code = take_mount(files, lookup->context, &mount);
    if (!code && files->watch && lookup->wants_version)
        rst_watch_file(files->watch, lookup->path);
    if (!code)
        code = ROOST_NOT_FOUND;
    size_t left = mount ? mount->count : 0;
    for (; left > 0 && code == ROOST_NOT_FOUND && !lookup->is_answered; left--)
        code = mount->layers[left - 1]->with(mount->layers[left - 1], lookup);
    lookup->has_passed_damage = mount && left + lookup->is_answered < mount->damaged_place;
    return put_mount(files, mount, code);
}

static roost_code look_up(rst_files *files, rst_lookup *lookup)
{
    bool hashes_any_content = lookup->hashes_content;
    lookup->may_hash = lookup->wants_version && files->may_hash;
    lookup->hashes_content |= lookup->may_hash;
    roost_code code = files->host ? files->host->with(files->host, lookup) : ROOST_NOT_FOUND;
    lookup->hashes_content = hashes_any_content;
    if (code == ROOST_NOT_FOUND && !lookup->is_answered && files->path_count)
        code = ask_data_paths(files, lookup);
    if (code == ROOST_NOT_FOUND && !lookup->is_answered)
        lookup->version = RST_VERSION_ABSENT;
    return code;
}

roost_code rst_files_with(rst_files *files, const rst_context *context, const char *path,
                          roost_code (*use)(void *user, const rst_reader *file), void *user)
{
    char normal[ROOST_MAX_PATH];
    roost_code code = rst_path_normalize(normal, path, context->error);
    if (code)
        return code;
    rst_lookup lookup = {.context = context,
                         .path = normal,
                         .use = use,
                         .user = user,
                         .wants_version = context->note_file != NULL};
    code = look_up(files, &lookup);
    if (context->note_file)
        context->note_file(context->user, normal, lookup.version);
    if (code == ROOST_NOT_FOUND && !lookup.is_answered)
        return rst_fail(context->error, code, "%s: no such file", normal);
    return code;
}

static roost_code leave_unread(void *user, const rst_reader *file)
{
    (void)user, (void)file;
    return ROOST_OK;
}

roost_code rst_files_compare(rst_files *files, const rst_context *context, const char *path, uint64_t version,
                             bool *has_changed)
{
    rst_lookup lookup = {.context = context,
                         .path = path,
                         .use = leave_unread,
                         .wants_version = true,
                         .hashes_content = rst_basis_of(version) == RST_BY_CONTENT};
    roost_code code = version == RST_VERSION_UNKNOWN ? ROOST_OK : look_up(files, &lookup);
    bool awaits_archive = lookup.has_passed_damage && rst_basis_of(version) == RST_BY_ARCHIVE;
    *has_changed = !awaits_archive && (!rst_version_is_known(version) || lookup.version != version);
    return rst_may_pass(code) ? code : ROOST_OK;
}

typedef struct whole_read {
    const rst_context *context;
    rst_bytes *bytes;
} whole_read;

static roost_code read_whole(void *user, const rst_reader *file)
{
    const whole_read *whole = user;
    return rst_reader_take_all(whole->context, file, whole->bytes);
}

roost_code rst_files_read(rst_files *files, const rst_context *context, const char *path, rst_bytes *bytes)
{
    *bytes = (rst_bytes){0};
    return rst_files_with(files, context, path, read_whole, &(whole_read){context, bytes});
}

static roost_code list_layer(rst_layer *layer, rst_walk *walk, bool *is_complete)
{
    walk->unlisted = NULL;
    roost_code code = layer->list(layer, walk);
    if (walk->unlisted && is_complete)
        *is_complete = false;
    else if (walk->unlisted)
        rst_warn(walk->context, ROOST_INCOMPLETE, "%s: listing: it has no list of its files that can be read",
                 walk->unlisted);
    return code;
}

roost_code rst_files_list_quietly(rst_files *files, const rst_context *context, const char *folder,
                                  roost_path_visitor visit, void *user, bool *is_complete)
{
    char normal[ROOST_MAX_PATH] = "";
    bool is_root = folder && (folder[0] == '\0' || strcmp(folder, ".") == 0);
    roost_code code = is_root ? ROOST_OK : rst_path_normalize(normal, folder, context->error);
    rst_mount *mount = NULL;
    if (!code)
        code = take_mount(files, context, &mount);
    if (is_complete)
        *is_complete = true;
    rst_walk walk = {.context = context, .folder = normal, .visit = visit, .user = user};
    if (!code && files->host)
        code = list_layer(files->host, &walk, is_complete);
    for (size_t i = mount ? mount->count : 0; !code && !walk.is_stopped && i > 0; i--)
        code = list_layer(mount->layers[i - 1], &walk, is_complete);
    return put_mount(files, mount, code);
}

roost_code rst_files_list(rst_files *files, const rst_context *context, const char *folder,
                          roost_path_visitor visit, void *user)
{
    return rst_files_list_quietly(files, context, folder, visit, user, NULL);
}
