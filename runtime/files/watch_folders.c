#include "watch_folders.h"

#include "base/table.h"
#include "disk.h"

#include <roost/m2/path.h>

#include <stdio.h>
#include <string.h>

typedef struct rst_watched_folder {
    uv_fs_event_t events;
    rst_watched_folders *folders;
    struct rst_watched_folder *next, *children;
    const char *name;      /* the last part of `disk_path` */
    const char *game_path; /* its end, in the disk's spelling: "" for a root */
    bool is_by_name;       /* the folder round it is watched, since a save may replace it */
    char disk_path[];
} folder;

/* Keys are never 0. */
static uint64_t key_of(const rst_watched_folders *folders, const char *path, size_t length)
{
    return rst_hash(path, length, folders->seed) | 1;
}

static uint64_t *slot_of(uint64_t *slots, size_t capacity, uint64_t key)
{
    size_t at = (size_t)(key >> 1) % capacity;
    while (slots[at] && slots[at] != key)
        at = (at + 1) % capacity;
    return &slots[at];
}

static bool is_wanted(const rst_watched_folders *folders, const char *path, size_t length)
{
    return folders->wanted &&
           *slot_of(folders->wanted, folders->wanted_capacity, key_of(folders, path, length));
}

/* False when memory is refused. */
static bool want(rst_watched_folders *folders, const char *path, size_t length)
{
    if (2 * folders->wanted_count >= folders->wanted_capacity) {
        size_t capacity = 2 * folders->wanted_capacity + 64;
        uint64_t *slots = rst_alloc_zeroed(folders->memory, capacity * sizeof *slots, RST_FOR_MAIN);
        if (!slots)
            return false;
        for (size_t i = 0; i < folders->wanted_capacity; i++)
            if (folders->wanted[i])
                *slot_of(slots, capacity, folders->wanted[i]) = folders->wanted[i];
        rst_free(folders->wanted);
        folders->wanted = slots;
        folders->wanted_capacity = capacity;
    }
    uint64_t key = key_of(folders, path, length);
    *slot_of(folders->wanted, folders->wanted_capacity, key) = key;
    folders->wanted_count++;
    return true;
}

/* False for a name that no game path can have. */
static bool write_game_path(char path[ROOST_MAX_PATH], const folder *parent, const char *name)
{
    int length =
        snprintf(path, ROOST_MAX_PATH, "%s%s%s", parent->game_path, *parent->game_path ? "/" : "", name);
    for (char *letter = path; *letter; letter++)
        *letter = rst_lowered(*letter);
    return length > 0 && length < ROOST_MAX_PATH;
}

static void free_folder(uv_handle_t *handle)
{
    rst_free(handle->data);
}

/* Takes it off the list that `link` is in. */
static void close_folder(folder **link)
{
    folder *self = *link;
    while (self->children)
        close_folder(&self->children);
    *link = self->next;
    uv_close((uv_handle_t *)&self->events, free_folder);
}

static folder **find_child(folder *parent, const char *name)
{
    folder **link = &parent->children;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status);

/* Puts it at the end of a list. One that cannot be watched is kept all the same, so that it is not tried
 * again. `game_length` bytes at the end of the disk path are its game path. */
static folder *add_folder(rst_watched_folders *folders, folder **end, const char *disk_path,
                          size_t game_length, bool is_by_name)
{
    size_t length = strlen(disk_path);
    folder *self = rst_alloc_zeroed(folders->memory, sizeof *self + length + 1, RST_FOR_MAIN);
    int failure = self ? uv_fs_event_init(folders->loop, &self->events) : UV_ENOMEM;
    if (failure) {
        rst_free(self);
        folders->on_failure(folders->user, disk_path, failure);
        return NULL;
    }
    memcpy(self->disk_path, disk_path, length + 1);
    self->events.data = *end = self;
    self->folders = folders;
    self->name = rst_os_file_name(self->disk_path);
    self->game_path = self->disk_path + length - game_length;
    self->is_by_name = is_by_name;
    char watched[RST_OS_MAX_PATH];
    (void)snprintf(watched, sizeof watched, "%.*s", (int)(length - (is_by_name ? strlen(self->name) : 0)),
                   disk_path);
    char buffer[RST_OS_MAX_PATH];
    failure = uv_fs_event_start(&self->events, on_event, rst_os_system_path(watched, buffer), 0);
    /* One may well be allowed into a data path but not into the folder round it. */
    bool is_excused = is_by_name && !rst_is_archive_name(self->name) && rst_os_means_denied(failure);
    if (failure && !rst_os_means_absent(failure) && !is_excused)
        folders->on_failure(folders->user, watched, failure);
    return self;
}

static void add_wanted_children(folder *self);

static bool add_if_wanted(void *user, const char *name, rst_os_kind kind)
{
    folder *parent = user;
    char path[ROOST_MAX_PATH];
    if (kind == RST_OS_FILE || !write_game_path(path, parent, name) ||
        !is_wanted(parent->folders, path, strlen(path)))
        return true;
    folder **end = find_child(parent, name);
    char disk_path[RST_OS_MAX_PATH];
    rst_os_status status;
    const char *slash = *parent->name ? "/" : ""; /* a root ends in one */
    if (*end ||
        snprintf(disk_path, sizeof disk_path, "%s%s%s", parent->disk_path, slash, name) >= RST_OS_MAX_PATH ||
        rst_os_path_status(disk_path, &status) != 0 || status.kind != RST_OS_FOLDER)
        return true;
    folder *child = add_folder(parent->folders, end, disk_path, strlen(path), false);
    if (child)
        add_wanted_children(child);
    return true;
}

/* The folder is watched first, so what the listing misses comes as an event. */
static void add_wanted_children(folder *self)
{
    int failure = rst_os_folder_visit(self->disk_path, add_if_wanted, self);
    if (failure && !rst_os_means_absent(failure))
        self->folders->on_failure(self->folders->user, self->disk_path, failure);
}

/* `length` bytes of `disk_path` are the source's path without a last slash. */
static folder **find_root(rst_watched_folders *folders, const char *disk_path, size_t length, bool is_by_name)
{
    folder **link = &folders->roots;
    while (*link &&
           ((*link)->is_by_name != is_by_name || strncmp((*link)->disk_path, disk_path, length) != 0 ||
            strcmp((*link)->disk_path + length, is_by_name ? "" : "/") != 0))
        link = &(*link)->next;
    return link;
}

/* A folder that is replaced takes its watches along. The next mount adds the new one. */
static void on_source_event(const folder *self, int events)
{
    folder **root = find_root(self->folders, self->disk_path, strlen(self->disk_path), false);
    if (*root && !(events & UV_RENAME))
        return;
    if (*root)
        close_folder(root);
    self->folders->on_change(self->folders->user, NULL);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status)
{
    folder *self = handle->data;
    rst_watched_folders *folders = self->folders;
    char path[ROOST_MAX_PATH];
    /* Windows gives no name when it has lost events, and may put a backslash before one. */
    bool has_name = !status && name;
    name = has_name ? rst_os_file_name(name) : NULL;
    if (has_name && self->is_by_name && rst_compare_folded(name, self->name, SIZE_MAX) == 0) {
        on_source_event(self, events);
    } else if (!has_name || rst_is_archive_name(name)) {
        folders->on_change(folders->user, NULL);
    } else if (self->is_by_name || !write_game_path(path, self, name)) {
        return;
    } else if (!is_wanted(folders, path, strlen(path))) {
        folders->on_change(folders->user, path);
    } else if (events & UV_RENAME) {
        /* A folder has come, gone or been replaced, with all that it holds. */
        if (*find_child(self, name))
            close_folder(find_child(self, name));
        add_if_wanted(self, name, RST_OS_UNKNOWN);
        folders->on_change(folders->user, NULL);
    }
}

void rst_watched_add_source(rst_watched_folders *folders, const char *disk_path, bool is_folder)
{
    char path[RST_OS_MAX_PATH];
    size_t length = strlen(disk_path);
    while (length && disk_path[length - 1] == '/')
        length--;
    (void)snprintf(path, sizeof path, "%.*s", (int)length, disk_path);
    folder **end = find_root(folders, disk_path, length, true);
    if (!*end && rst_os_file_name(path) != path)
        add_folder(folders, end, path, 0, true);
    end = find_root(folders, disk_path, length, false);
    if (*end || !is_folder)
        return;
    (void)snprintf(path, sizeof path, "%.*s/", (int)length, disk_path);
    folder *root = add_folder(folders, end, path, 0, false);
    if (root)
        add_wanted_children(root);
}

/* Looks again into those folders of a list, and under them, whose game path is `length` bytes of `path`. */
static void look_into(folder *list, const char *path, size_t length)
{
    for (folder *each = list; each; each = each->next) {
        size_t own = strlen(each->game_path);
        if (each->is_by_name || own > length || (own && path[own] != '/') ||
            rst_compare_folded(each->game_path, path, own) != 0)
            continue;
        if (own == length)
            add_wanted_children(each);
        else
            look_into(each->children, path, length);
    }
}

void rst_watched_add_file(rst_watched_folders *folders, const char *path)
{
    size_t known_length = 0;
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        size_t length = (size_t)(slash - path);
        if (is_wanted(folders, path, length)) {
            known_length = length;
        } else if (!want(folders, path, length)) {
            folders->on_failure(folders->user, path, UV_ENOMEM);
            break;
        }
    }
    look_into(folders->roots, path, known_length);
}

bool rst_watched_covers(const rst_watched_folders *folders, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash || is_wanted(folders, path, (size_t)(slash - path));
}

void rst_watched_close(rst_watched_folders *folders)
{
    while (folders->roots)
        close_folder(&folders->roots);
    rst_free(folders->wanted);
}
