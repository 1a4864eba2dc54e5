/* Packs a world into one MPQ. StormLib does the writing, so Roost's reader is checked by other code. */
#include <generate/world.h>

#include <stdio.h>

#ifdef RST_MPQ

#include <generate/bytes.h>
#include <roost/jobs/program.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

enum {
    SECTOR_BYTES = 4096
};

/* The path of each file, with its terminator. The functions below return 0 or an error number. */
typedef struct file_list {
    gen_bytes paths;
    uint32_t count;
    const char *folder; /* that is being read */
    int cause;
} file_list;

static bool list_entry(void *user, const char *name, rst_os_kind kind);

static void list_folder(file_list *list, const char *folder)
{
    const char *parent = list->folder;
    list->folder = folder;
    if (!rst_os_succeeded(rst_os_folder_visit(folder, list_entry, list)))
        list->cause = errno;
    list->folder = parent;
}

static bool list_entry(void *user, const char *name, rst_os_kind kind)
{
    (void)kind; /* not every disk gives it */
    file_list *list = user;
    char path[RST_OS_MAX_PATH];
    rst_os_status status;
    (void)snprintf(path, sizeof path, "%s/%s", list->folder, name);
    if (!rst_os_succeeded(rst_os_path_status(path, &status))) {
        list->cause = errno;
    } else if (status.kind == RST_OS_FOLDER) {
        list_folder(list, path);
    } else {
        gen_append(&list->paths, path, strlen(path) + 1);
        list->count++;
    }
    return !list->cause;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Pointers to the paths, in an order that does not depend on the disk. */
static gen_bytes sort_paths(const file_list *list)
{
    gen_bytes sorted = {0};
    const char *path = (const char *)list->paths.data;
    for (uint32_t i = 0; i < list->count; i++, path += strlen(path) + 1)
        gen_append(&sorted, &path, sizeof path);
    if (list->count)
        qsort(sorted.data, list->count, sizeof path, compare_paths);
    return sorted;
}

static int storm_error(void)
{
    /* StormLib's codes are the system's. */
    return rst_os_succeeded(uv_translate_sys_error((int)GetLastError())) ? EIO : errno;
}

static int add_file(HANDLE archive, const char *file, const char *name)
{
    char member[RST_OS_MAX_PATH];
    (void)snprintf(member, sizeof member, "%s", name);
    for (char *slash = member; (slash = strchr(slash, '/'));)
        *slash = '\\';
    char buffer[RST_OS_MAX_PATH];
    return SFileAddFileEx(archive, rst_os_system_path(file, buffer), member, MPQ_FILE_COMPRESS,
                          MPQ_COMPRESSION_ZLIB, MPQ_COMPRESSION_ZLIB)
               ? 0
               : storm_error();
}

/* The archive has a (listfile). It has no (attributes), whose times would differ from run to run. */
static int pack(const char *file, const char *folder)
{
    file_list list = {0};
    list_folder(&list, folder);
    gen_bytes sorted = sort_paths(&list);
    SFILE_CREATE_MPQ options = {.cbSize = sizeof options,
                                .dwMpqVersion = MPQ_FORMAT_VERSION_2,
                                .dwFileFlags1 = MPQ_FILE_DEFAULT_INTERNAL,
                                .dwSectorSize = SECTOR_BYTES,
                                .dwMaxFileCount = list.count};
    HANDLE archive = NULL;
    int cause = list.cause;
    char buffer[RST_OS_MAX_PATH];
    if (!cause && !SFileCreateArchive2(rst_os_system_path(file, buffer), &options, &archive))
        cause = storm_error();
    const char *const *paths = (const char *const *)sorted.data;
    for (uint32_t i = 0; !cause && i < list.count; i++)
        cause = add_file(archive, paths[i], paths[i] + strlen(folder) + 1);
    if (archive && !SFileCloseArchive(archive) && !cause)
        cause = storm_error();
    gen_bytes_free(&sorted);
    gen_bytes_free(&list.paths);
    return cause;
}

static bool refuse(const char *file, int cause, char *error, size_t capacity)
{
    (void)snprintf(error, capacity, "%s: cannot write the archive: %s", file, strerror(cause));
    return false;
}

bool world_generate_archive(const char *file, const world_options *options, char *error, size_t capacity)
{
    char staging[RST_OS_MAX_PATH];
    if (snprintf(staging, sizeof staging, "%s.XXXXXX", file) >= (int)sizeof staging)
        return refuse(file, ENAMETOOLONG, error, capacity);
    if (!rst_os_make_unique_folder(staging))
        return refuse(file, errno, error, capacity);
    char packed[RST_OS_MAX_PATH + 16];
    (void)snprintf(packed, sizeof packed, "%s/packed", staging);
    bool is_done = world_generate(staging, options, error, capacity);
    int cause = is_done ? pack(packed, staging) : 0;
    if (is_done && !cause && !rst_os_rename(packed, file))
        cause = errno;
    world_remove_folder(staging);
    return cause ? refuse(file, cause, error, capacity) : is_done;
}

#else

bool world_generate_archive(const char *file, const world_options *options, char *error, size_t capacity)
{
    (void)options;
    (void)snprintf(error, capacity, "%s: cannot write an archive: Roost was built without ROOST_MPQ", file);
    return false;
}

#endif
