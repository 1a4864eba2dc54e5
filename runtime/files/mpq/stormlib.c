/* Every call into StormLib. */
#include "mpq.h"

#ifdef RST_MPQ

#include <roost/m2/checked.h>

#include <string.h>
#include <uv.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

#define LONGEST_QUICK_RUN 1024U /* used hash entries in a row, which a lookup may have to pass */

/* StormLib's first open fills tables that the whole process shares, and every open relies on its one error
 * code. That makes this the only state in Roost that streamers share. */
static uv_mutex_t open_lock;
static uv_once_t open_lock_once = UV_ONCE_INIT;
static bool has_open_lock;

static void make_open_lock(void)
{
    has_open_lock = uv_mutex_init(&open_lock) == 0;
}

rst_stormlib *rst_stormlib_open(const char *disk_path, const rst_mpq_shape *shape)
{
    DWORD flags =
        MPQ_OPEN_READ_ONLY | MPQ_OPEN_NO_LISTFILE | MPQ_OPEN_NO_ATTRIBUTES | MPQ_OPEN_NO_HEADER_SEARCH;
    HANDLE archive = NULL;
    uv_once(&open_lock_once, make_open_lock);
    if (!has_open_lock)
        return NULL;
    uv_mutex_lock(&open_lock);
    bool is_open = SFileOpenArchive(disk_path, 0,
                                    flags | (shape->needs_version_1 ? MPQ_OPEN_FORCE_MPQ_V1 : 0), &archive);
    uv_mutex_unlock(&open_lock);
    return is_open ? archive : NULL;
}

void rst_stormlib_close(rst_stormlib *stormlib)
{
    SFileCloseArchive(stormlib);
}

static uint32_t count_bad_entries(const TMPQHash *hashes, const TMPQBlock *blocks, const rst_mpq_shape *shape,
                                  uint64_t file_size)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->hash_count; i++) {
        DWORD index = hashes[i].dwBlockIndex;
        if (index < HASH_ENTRY_DELETED)
            count += index >= shape->block_count ||
                     (uint64_t)blocks[index].dwFilePos + blocks[index].dwCSize > file_size;
    }
    return count;
}

static bool has_long_run(const TMPQHash *hashes, uint32_t count)
{
    uint32_t run = 0;
    for (uint32_t i = 0; i < count && run <= LONGEST_QUICK_RUN; i++)
        run = hashes[i].dwBlockIndex == HASH_ENTRY_FREE ? 0 : run + 1;
    return run > LONGEST_QUICK_RUN;
}

roost_code rst_stormlib_check_tables(rst_stormlib *stormlib, const rst_context *context,
                                     const rst_reader *file, const rst_mpq_shape *shape, bool *is_crowded)
{
    DWORD hashes_size = shape->hash_count * (DWORD)sizeof(TMPQHash);
    DWORD blocks_size = shape->block_count * (DWORD)sizeof(TMPQBlock);
    TMPQHash *hashes = rst_checked_alloc(context, file->path, hashes_size + blocks_size);
    if (!hashes)
        return ROOST_NO_MEMORY;
    memset(hashes, 0, hashes_size + blocks_size);
    TMPQBlock *blocks = (TMPQBlock *)(hashes + shape->hash_count);
    bool are_read =
        SFileGetFileInfo(stormlib, SFileMpqHashTable, hashes, hashes_size, NULL) &&
        (!blocks_size || SFileGetFileInfo(stormlib, SFileMpqBlockTable, blocks, blocks_size, NULL));
    uint32_t bad = are_read ? count_bad_entries(hashes, blocks, shape, file->size) : 0;
    if (bad)
        rst_warn(context, ROOST_CORRUPT, "%s: tables: damaged in %u entries, whose files are lost",
                 file->path, bad);
    *is_crowded = has_long_run(hashes, shape->hash_count);
    context->free(context->user, hashes);
    return ROOST_OK;
}

static bool describe(HANDLE file, rst_mpq_entry *entry)
{
    DWORD flags = 0;
    bool is_known = SFileGetFileInfo(file, SFileInfoFlags, &flags, sizeof flags, NULL);
    *entry = (rst_mpq_entry){.is_compressed = flags & MPQ_FILE_COMPRESS,
                             .is_imploded = (flags & MPQ_FILE_COMPRESS_MASK) == MPQ_FILE_IMPLODE,
                             .is_encrypted = flags & MPQ_FILE_ENCRYPTED,
                             .is_one_sector = flags & MPQ_FILE_SINGLE_UNIT,
                             .is_delta = flags & MPQ_FILE_PATCH_FILE,
                             .is_deleted = flags & MPQ_FILE_DELETE_MARKER};
    return is_known &&
           SFileGetFileInfo(file, SFileInfoByteOffset, &entry->offset, sizeof entry->offset, NULL) &&
           SFileGetFileInfo(file, SFileInfoFileSize, &entry->size, sizeof entry->size, NULL) &&
           SFileGetFileInfo(file, SFileInfoCompressedSize, &entry->stored_size, sizeof entry->stored_size,
                            NULL) &&
           SFileGetFileInfo(file, SFileInfoEncryptionKey, &entry->key, sizeof entry->key, NULL);
}

/* StormLib takes "File00000012.xxx" for entry 12, whatever that is called. */
static bool is_entry_number(const char *path)
{
    return strncmp(path, "file", 4) == 0 && strspn(path + 4, "0123456789") >= 8;
}

roost_code rst_stormlib_find(rst_stormlib *stormlib, const char *path, rst_mpq_entry *entry)
{
    char name[ROOST_MAX_PATH];
    stpcpy(name, path);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '\\';
    /* Asking first tells absence from failure, which the shared error code cannot. */
    if (is_entry_number(name) || !SFileHasFile(stormlib, name))
        return ROOST_NOT_FOUND;
    HANDLE file = NULL;
    if (!SFileOpenFileEx(stormlib, name, SFILE_OPEN_FROM_MPQ, &file))
        return ROOST_CORRUPT;
    bool is_described = describe(file, entry);
    SFileCloseFile(file);
    return is_described ? ROOST_OK : ROOST_CORRUPT;
}

bool rst_stormlib_explode(rst_bytes out, rst_bytes in)
{
    int size = (int)out.size;
    return SCompExplode(out.data, &size, in.data, (int)in.size) && size == (int)out.size;
}

#endif
