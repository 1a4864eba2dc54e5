#include "files/files.h"

#include "layer.h"

#include <roost/jobs/disk.h>
#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <string.h>
#include <uv.h>

typedef struct data_path {
    const char *text;
    _Atomic(rst_layer *) layers; /* written once; NULL while it cannot serve */
    bool has_warned;
} data_path;

struct rst_files {
    void (*release)(void *block);
    rst_layer *host;
    atomic_uint generation; /* counts refreshes, from 1 */
    atomic_uint mounted;    /* the generation in which the data paths were last tried */
    uv_mutex_t mount_lock;  /* workers only */
    size_t path_count;
    data_path paths[];
};

/* Relative paths are fixed now, so that a host may change its working folder later. */
static void copy_paths(rst_files *files, const char *const *data_paths, const char *working_folder)
{
    char *text = (char *)(files->paths + files->path_count);
    for (size_t i = 0; i < files->path_count; i++) {
        files->paths[i] = (data_path){.text = text};
        if (*working_folder && data_paths[i][0] && !rst_os_path_is_absolute(data_paths[i]))
            text = stpcpy(stpcpy(text, working_folder), "/");
        text = stpcpy(text, data_paths[i]) + 1;
    }
}

roost_code rst_files_create(const rst_context *context, const char *const *data_paths, size_t data_path_count,
                            const roost_source *source, rst_files **files)
{
    *files = NULL;
    char working_folder[RST_OS_MAX_PATH];
    rst_os_working_folder(working_folder);
    size_t size = sizeof **files;
    for (size_t i = 0; i < data_path_count; i++) {
        if (!data_paths || !data_paths[i])
            return rst_fail(context->error, ROOST_INVALID, "roost_desc: data_paths[%zu]: it is NULL", i);
        size += sizeof(data_path) + strlen(working_folder) + strlen(data_paths[i]) + 2;
    }
    rst_files *made = rst_checked_alloc(context, "data paths", size);
    if (!made)
        return ROOST_NO_MEMORY;
    *made = (rst_files){.release = context->release, .generation = 1, .path_count = data_path_count};
    copy_paths(made, data_paths, working_folder);
    if (uv_mutex_init(&made->mount_lock) != 0) {
        context->free(context->user, made);
        return rst_fail(context->error, ROOST_NO_MEMORY, "data paths: lock: the system refused one");
    }
    roost_code code = source ? rst_push_host_source(context, source, &made->host) : ROOST_OK;
    if (code)
        rst_files_destroy(made);
    else
        *files = made;
    return code;
}

roost_code rst_files_create_plain(const rst_context *context, const char *folder, rst_files **files)
{
    roost_code code = rst_files_create(context, &folder, 1, NULL, files);
    rst_layer *layer = NULL;
    if (*files) {
        code = rst_push_folder(context, (*files)->paths[0].text, &(*files)->generation, &layer);
        (*files)->paths[0].layers = layer;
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
    rst_layers_destroy(files->host, files->release);
    for (size_t i = 0; i < files->path_count; i++)
        rst_layers_destroy(files->paths[i].layers, files->release);
    uv_mutex_destroy(&files->mount_lock);
    files->release(files);
}

void rst_files_refresh(rst_files *files)
{
    files->generation++;
}

const char *rst_files_name(const rst_files *files)
{
    return files->path_count ? files->paths[files->path_count - 1].text
           : files->host     ? "the host's source"
                             : "the data, since no data path or source was given";
}

static roost_code mount_path(rst_files *files, const rst_context *context, data_path *path)
{
    rst_layer *top = NULL;
    roost_code code = rst_push_data_path(context, path->text, &files->generation, &top);
    if (code)
        rst_layers_destroy(top, files->release);
    else
        path->layers = top;
    return code;
}

static roost_code mount_paths(rst_files *files, const rst_context *context)
{
    roost_error cause = {0};
    rst_context attempt = *context;
    attempt.error = &cause;
    bool can_serve = files->host || files->path_count == 0;
    for (data_path *path = files->paths; path < files->paths + files->path_count; path++) {
        roost_code code = path->layers ? ROOST_OK : mount_path(files, &attempt, path);
        if (code == ROOST_NO_MEMORY || code == ROOST_CANCELLED)
            return rst_fail(context->error, code, "%s", cause.message);
        can_serve |= code == ROOST_OK;
        bool is_only_source = files->path_count == 1 && !files->host; /* then the error says it */
        if (code && !path->has_warned && !is_only_source) {
            context->warn(context->user, &cause);
            path->has_warned = true;
        }
    }
    return can_serve ? ROOST_OK : rst_fail(context->error, cause.code, "%s", cause.message);
}

roost_code rst_files_mount(rst_files *files, const rst_context *context)
{
    if (files->mounted == files->generation)
        return ROOST_OK;
    uv_mutex_lock(&files->mount_lock);
    unsigned generation = files->generation;
    roost_code code = files->mounted == generation ? ROOST_OK : mount_paths(files, context);
    if (!code)
        files->mounted = generation;
    uv_mutex_unlock(&files->mount_lock);
    return code;
}

static roost_code ask_layers(rst_layer *layer, rst_lookup *lookup)
{
    roost_code code = ROOST_NOT_FOUND;
    for (; layer && code == ROOST_NOT_FOUND && !lookup->is_answered; layer = layer->below)
        code = layer->with(layer, lookup);
    return code;
}

roost_code rst_files_with(rst_files *files, const rst_context *context, const char *path,
                          roost_code (*use)(void *user, const rst_reader *file), void *user)
{
    char normal[ROOST_MAX_PATH];
    roost_code code = rst_path_normalize(normal, path, context->error);
    if (code)
        return code;
    if (context->note_file)
        context->note_file(context->user, normal);
    rst_lookup lookup = {.context = context, .path = normal, .use = use, .user = user};
    code = ask_layers(files->host, &lookup);
    for (size_t i = files->path_count; i > 0 && code == ROOST_NOT_FOUND && !lookup.is_answered; i--) {
        code = rst_files_mount(files, context);
        if (!code)
            code = ask_layers(files->paths[i - 1].layers, &lookup);
    }
    if (code == ROOST_NOT_FOUND && !lookup.is_answered)
        return rst_fail(context->error, code, "%s: no such file", normal);
    return code;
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

static roost_code list_layers(rst_layer *layer, rst_walk *walk, bool *is_complete)
{
    roost_code code = ROOST_OK;
    for (; layer && !code && !walk->is_stopped; layer = layer->below) {
        walk->unlisted = NULL;
        code = layer->list(layer, walk);
        if (walk->unlisted && is_complete)
            *is_complete = false;
        else if (walk->unlisted)
            rst_warn(walk->context, ROOST_INCOMPLETE,
                     "%s: listing: it has no list of its files that can be read", walk->unlisted);
    }
    return code;
}

roost_code rst_files_list_quietly(rst_files *files, const rst_context *context, const char *folder,
                                  roost_path_visitor visit, void *user, bool *is_complete)
{
    char normal[ROOST_MAX_PATH] = "";
    bool is_root = folder && (folder[0] == '\0' || strcmp(folder, ".") == 0);
    roost_code code = is_root ? ROOST_OK : rst_path_normalize(normal, folder, context->error);
    if (!code)
        code = rst_files_mount(files, context);
    if (is_complete)
        *is_complete = true;
    rst_walk walk = {.context = context, .folder = normal, .visit = visit, .user = user};
    if (!code)
        code = list_layers(files->host, &walk, is_complete);
    for (size_t i = files->path_count; !code && i > 0; i--)
        code = list_layers(files->paths[i - 1].layers, &walk, is_complete);
    return code;
}

roost_code rst_files_list(rst_files *files, const rst_context *context, const char *folder,
                          roost_path_visitor visit, void *user)
{
    return rst_files_list_quietly(files, context, folder, visit, user, NULL);
}
