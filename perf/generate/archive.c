/* Packs a world into one MPQ. StormLib does the writing, so Roost's reader is checked by other code. */
#include <generate/world.h>

#include <stdio.h>

#ifdef RST_MPQ

#include <generate/bytes.h>

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

enum {
    SECTOR_BYTES = 4096
};

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* Appends the path of each file and its terminator, in an order that does not depend on the disk. These
 * functions return 0 or an error number, which on Linux is what StormLib's codes are too. */
static int list_files(gen_bytes *paths, uint32_t *count, char *folder)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return errno;
    int cause = 0;
    for (const FTSENT *entry; !cause && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F) {
            gen_append(paths, entry->fts_path, strlen(entry->fts_path) + 1);
            ++*count;
        } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
            cause = entry->fts_errno ? entry->fts_errno : EIO;
        }
    }
    fts_close(walk);
    return cause;
}

static int storm_error(void)
{
    return GetLastError() ? (int)GetLastError() : EIO;
}

static int add_file(HANDLE archive, const char *file, const char *name)
{
    char member[PATH_MAX];
    (void)snprintf(member, sizeof member, "%s", name);
    for (char *slash = member; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return SFileAddFileEx(archive, file, member, MPQ_FILE_COMPRESS, MPQ_COMPRESSION_ZLIB,
                          MPQ_COMPRESSION_ZLIB)
               ? 0
               : storm_error();
}

/* The archive has a (listfile). It has no (attributes), whose times would differ from run to run. */
static int pack(const char *file, char *folder)
{
    gen_bytes paths = {0};
    SFILE_CREATE_MPQ options = {.cbSize = sizeof options,
                                .dwMpqVersion = MPQ_FORMAT_VERSION_2,
                                .dwFileFlags1 = MPQ_FILE_DEFAULT_INTERNAL,
                                .dwSectorSize = SECTOR_BYTES};
    HANDLE archive = NULL;
    int cause = list_files(&paths, &options.dwMaxFileCount, folder);
    if (!cause && !SFileCreateArchive2(file, &options, &archive))
        cause = storm_error();
    for (size_t at = 0; !cause && at < paths.size;) {
        const char *path = (const char *)paths.data + at;
        cause = add_file(archive, path, path + strlen(folder) + 1);
        at += strlen(path) + 1;
    }
    if (archive && !SFileCloseArchive(archive) && !cause)
        cause = storm_error();
    gen_bytes_free(&paths);
    return cause;
}

static bool refuse(const char *file, int cause, char *error, size_t capacity)
{
    (void)snprintf(error, capacity, "%s: cannot write the archive: %s", file, strerror(cause));
    return false;
}

bool world_generate_archive(const char *file, const world_options *options, char *error, size_t capacity)
{
    char staging[PATH_MAX];
    if (snprintf(staging, sizeof staging, "%s.XXXXXX", file) >= (int)sizeof staging)
        return refuse(file, ENAMETOOLONG, error, capacity);
    if (!mkdtemp(staging))
        return refuse(file, errno, error, capacity);
    char packed[PATH_MAX + 16];
    (void)snprintf(packed, sizeof packed, "%s/packed", staging);
    bool is_done = world_generate(staging, options, error, capacity);
    int cause = is_done ? pack(packed, staging) : 0;
    if (is_done && !cause && rename(packed, file) != 0)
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
