#include "test_archive.h"

#ifdef RST_MPQ

#include "require.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

typedef struct member_name {
    char text[1024];
} member_name;

static member_name with_backslashes(const char *path)
{
    member_name name;
    (void)snprintf(name.text, sizeof name.text, "%s", path);
    for (char *slash = name.text; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return name;
}

static void add_member(HANDLE archive, const test_member *member)
{
    static const DWORD flags_of[PACK_COUNT] = {MPQ_FILE_COMPRESS, MPQ_FILE_COMPRESS, MPQ_FILE_COMPRESS,
                                               MPQ_FILE_IMPLODE};
    static const DWORD methods[PACK_COUNT] = {MPQ_COMPRESSION_ZLIB, MPQ_COMPRESSION_BZIP2,
                                              MPQ_COMPRESSION_PKWARE};
    DWORD flags = flags_of[member->packing] | (member->is_encrypted ? MPQ_FILE_ENCRYPTED : 0U) |
                  (member->has_offset_in_key ? MPQ_FILE_FIX_KEY : 0U) |
                  (member->is_one_sector ? MPQ_FILE_SINGLE_UNIT : 0U) |
                  (member->has_checksums ? MPQ_FILE_SECTOR_CRC : 0U) |
                  (member->is_deleted ? MPQ_FILE_DELETE_MARKER : 0U);
    DWORD size = (DWORD)(member->size || !member->data ? member->size : strlen(member->data));
    HANDLE file;
    REQUIRE(
        SFileCreateFile(archive, with_backslashes(member->path).text, 0, size, member->locale, flags, &file));
    REQUIRE(size == 0 || SFileWriteFile(file, member->data, size, methods[member->packing]));
    REQUIRE(SFileFinishFile(file));
}

void test_archive_save(const test_archive *archive, const char *file)
{
    SFILE_CREATE_MPQ options = {.cbSize = sizeof options,
                                .dwMpqVersion = archive->version ? archive->version - 1 : 0,
                                .dwFileFlags1 = archive->has_no_list ? 0 : MPQ_FILE_DEFAULT_INTERNAL,
                                .dwSectorSize = 4096,
                                .dwMaxFileCount = archive->members.count + 2};
    HANDLE handle;
    REQUIRE(SFileCreateArchive2(file, &options, &handle));
    for (uint32_t i = 0; i < archive->members.count; i++)
        add_member(handle, &archive->members.items[i]);
    for (uint32_t i = 0; i < archive->members.count; i++)
        if (archive->members.items[i].is_removed)
            REQUIRE(SFileRemoveFile(handle, with_backslashes(archive->members.items[i].path).text, 0));
    REQUIRE(SFileCloseArchive(handle));
}

gen_bytes test_archive_read(const char *file, const char *path)
{
    HANDLE archive;
    HANDLE member;
    REQUIRE(SFileOpenArchive(file, 0, MPQ_OPEN_READ_ONLY | MPQ_OPEN_NO_LISTFILE | MPQ_OPEN_NO_ATTRIBUTES,
                             &archive));
    REQUIRE(SFileOpenFileEx(archive, with_backslashes(path).text, SFILE_OPEN_FROM_MPQ, &member));
    gen_bytes bytes = {0};
    DWORD size = SFileGetFileSize(member, NULL);
    gen_append(&bytes, NULL, size);
    REQUIRE(SFileReadFile(member, bytes.data, size, &size, NULL) && size == bytes.size);
    REQUIRE(SFileCloseFile(member) && SFileCloseArchive(archive));
    return bytes;
}

memory_file memory_file_create(const void *data, size_t size)
{
    memory_file file = {.descriptor = memfd_create("archive", MFD_CLOEXEC)};
    REQUIRE(file.descriptor >= 0 && (size == 0 || write(file.descriptor, data, size) == (ssize_t)size));
    (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

gen_bytes test_archive_bytes(const test_archive *archive)
{
    memory_file file = memory_file_create(NULL, 0);
    test_archive_save(archive, file.path);
    gen_bytes bytes = {0};
    gen_append(&bytes, NULL, (size_t)lseek(file.descriptor, 0, SEEK_END));
    REQUIRE(pread(file.descriptor, bytes.data, bytes.size, 0) == (ssize_t)bytes.size);
    close(file.descriptor);
    return bytes;
}

/* The format's table of 1,280 numbers is filled column by column; its cipher uses the fifth row. */
static uint32_t cipher_number(uint32_t column)
{
    static uint32_t numbers[5][256];
    for (uint32_t i = 0, seed = 0x00100001; !numbers[4][255] && i < 1280; i++) {
        uint32_t high = (seed * 125 + 3) % 0x2AAAAB;
        seed = (high * 125 + 3) % 0x2AAAAB;
        numbers[i % 5][i / 5] = high << 16 | (seed & 0xFFFF);
    }
    return numbers[4][column];
}

static void cipher_table(gen_bytes *archive, size_t offset_at, uint32_t key, bool is_plain)
{
    if (archive->size < 32)
        return;
    uint64_t start = gen_get_u32(archive, offset_at);
    uint64_t end = start + 16 * (uint64_t)gen_get_u32(archive, offset_at + 8);
    uint32_t state = 0xEEEEEEEE;
    for (uint64_t at = start; at < end && end <= archive->size; at += 4) {
        state += cipher_number(key & 0xFF);
        uint32_t before = gen_get_u32(archive, at);
        uint32_t after = before ^ (key + state);
        gen_set_u32(archive, at, after);
        state = state * 33 + (is_plain ? before : after) + 3;
        key = ((~key << 21) + 0x11111111) | key >> 11;
    }
}

void test_archive_reveal(gen_bytes *archive)
{
    cipher_table(archive, MPQ_HASHES_AT, MPQ_KEY_HASH_TABLE, false);
    cipher_table(archive, MPQ_BLOCKS_AT, MPQ_KEY_BLOCK_TABLE, false);
}

void test_archive_conceal(gen_bytes *archive)
{
    cipher_table(archive, MPQ_HASHES_AT, MPQ_KEY_HASH_TABLE, true);
    cipher_table(archive, MPQ_BLOCKS_AT, MPQ_KEY_BLOCK_TABLE, true);
}

#endif
