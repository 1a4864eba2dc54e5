/* MPQ archives for tests, written by StormLib. Only in a build with RST_MPQ. A failure aborts. */
#ifndef TEST_ARCHIVE_H
#define TEST_ARCHIVE_H

#include <generate/bytes.h>

typedef enum test_packing {
    PACK_ZLIB,
    PACK_BZIP2,
    PACK_PKWARE,
    PACK_IMPLODED, /* PKWARE without the method byte, as in the oldest archives */
    PACK_STORED,
    PACK_COUNT
} test_packing;

typedef struct test_member {
    const char *path; /* either separator */
    const void *data;
    size_t size; /* 0 means that `data` is a string, or NULL */
    test_packing packing;
    bool is_encrypted, has_offset_in_key, is_one_sector, has_checksums, is_deleted;
    bool is_removed; /* once all are added, which leaves a gap in the hash table */
    uint16_t locale; /* a Windows language id; 0 is neutral */
} test_member;

typedef struct test_archive {
    GEN_LIST(test_member) members;
    uint32_t version; /* of the format, 1 to 4; 0 means 1 */
    bool has_no_list;
} test_archive;

void test_archive_save(const test_archive *archive, const char *file);
gen_bytes test_archive_bytes(const test_archive *archive);

/* Which files of a folder to pack, and how. */
typedef struct test_selection {
    uint32_t first, every;     /* 0 and 1 take all; 1 and 2 take the second, the fourth and so on */
    size_t largest_compressed; /* bytes; larger files are stored, which is much quicker */
} test_selection;

void test_archive_pack(const char *folder, const char *file, const test_selection *selection);

/* A member as StormLib reads it. `path` has either separator. */
gen_bytes test_archive_read(const char *file, const char *path);

/* Header fields that tests damage. */
enum {
    MPQ_VERSION_AT = 12, /* 16 bits, and then the sector size in as many */
    MPQ_HASHES_AT = 16,
    MPQ_BLOCKS_AT = 20,
    MPQ_HASH_COUNT_AT = 24,
    MPQ_BLOCK_COUNT_AT = 28
};

/* The tables are encrypted, so that one changed byte scrambles all after it. Between these two calls a single
 * field can be changed. A table that does not lie within the bytes is left alone. */
void test_archive_reveal(gen_bytes *archive);
void test_archive_conceal(gen_bytes *archive);

/* A file in memory that has a path, for the caller to close. */
typedef struct memory_file {
    int descriptor;
    char path[32];
} memory_file;

memory_file memory_file_create(const void *data, size_t size);

#endif
