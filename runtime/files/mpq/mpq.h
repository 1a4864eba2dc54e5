/* MPQ archives. Roost reads the tables and the sectors itself, and uses StormLib only to unpack PKWARE's
 * format.
 *
 * StormLib's own reading trusts the archive: it asserts on odd headers, reports a sector that failed to
 * inflate as good, and spins on a short bzip2 one. It keeps the cause of a failure in a global, needs a lock
 * or a copy of the tables for each thread, and takes some names for the numbers of entries. */
#ifndef RST_FILES_MPQ_H
#define RST_FILES_MPQ_H

#include "files/disk.h"

/* From the header, which has been checked against the file. */
typedef struct rst_mpq_layout {
    uint32_t sector_size;
    uint32_t hash_count, block_count;
    uint64_t hash_offset, block_offset;
    uint64_t high_block_offset; /* of the upper 16 bits of each file's offset; 0 for none */
} rst_mpq_layout;

roost_code rst_mpq_check_header(const rst_context *context, const rst_reader *file, rst_mpq_layout *layout);

/* The numbers from which the format makes its hashes (one row for each kind) and its cipher (the last row).
 */
typedef struct rst_mpq_numbers {
    uint32_t rows[5][256];
} rst_mpq_numbers;

typedef enum rst_mpq_hash_kind {
    RST_MPQ_SLOT,
    RST_MPQ_NAME_A,
    RST_MPQ_NAME_B,
    RST_MPQ_KEY
} rst_mpq_hash_kind;

/* A place in a stream of encrypted words. */
typedef struct rst_mpq_cipher {
    const rst_mpq_numbers *numbers;
    uint32_t key, mix;
} rst_mpq_cipher;

void rst_mpq_numbers_init(rst_mpq_numbers *numbers);
/* Letter case and the kind of slash make no difference. */
uint32_t rst_mpq_hash(const rst_mpq_numbers *numbers, rst_mpq_hash_kind kind, const char *name);
rst_mpq_cipher rst_mpq_cipher_start(const rst_mpq_numbers *numbers, uint32_t key);
void rst_mpq_decrypt(rst_mpq_cipher *cipher, uint32_t *words, size_t count);

/* Where and how one file is stored, as the archive claims. */
typedef struct rst_mpq_entry {
    uint64_t offset;
    uint32_t size, stored_size;
    uint32_t key; /* when encrypted */
    bool is_compressed, is_imploded, is_encrypted, is_one_sector, is_delta, is_deleted;
} rst_mpq_entry;

/* The start of one block. It never changes once read, so threads share it without a lock. */
typedef struct rst_mpq_tables {
    rst_mpq_layout layout;
    uint32_t lost_count; /* entries whose files cannot be there */
    bool is_crowded;     /* one lookup may have to search much of the hash table */
    struct rst_mpq_slot *slots;
    struct rst_mpq_block *blocks;
    uint16_t *high_offsets; /* or NULL */
    rst_mpq_numbers numbers;
} rst_mpq_tables;

/* The tables are one block from malloc. */
roost_code rst_mpq_tables_read(const rst_context *context, const rst_reader *file,
                               const rst_mpq_layout *layout, rst_mpq_tables **tables);

/* `path` is in normal form. Gives a bare ROOST_NOT_FOUND or ROOST_CORRUPT. */
roost_code rst_mpq_find(const rst_mpq_tables *tables, const char *path, rst_mpq_entry *entry);

/* Unpacks PKWARE's implosion to exactly `out.size` bytes. Gives a bare ROOST_CORRUPT or ROOST_NO_MEMORY. */
roost_code rst_stormlib_explode(rst_bytes out, rst_bytes in);

/* One file being read. Set the first five fields and zero the rest. */
typedef struct rst_mpq_file {
    rst_disk_file archive; /* with this reader's context */
    const char *path;
    rst_mpq_entry entry;
    uint32_t sector_size;
    const rst_mpq_numbers *numbers;

    bool is_outdated;  /* a read found that the archive had been written to since it was opened */
    uint32_t *buffers; /* the sectors' offsets, and then room for `stored` and `held` */
    uint8_t *stored;   /* sectors `run_first` up to `run_end`, as they lie in the archive */
    uint32_t run_first, run_end;
    uint32_t wanted_end;                      /* the sector after the last that the current read needs */
    uint8_t *held;                            /* the sector that was last read in part */
    uint32_t held_number;                     /* counting from 1 */
    struct libdeflate_decompressor *inflater; /* made for the first zlib sector */
} rst_mpq_file;

/* Checks the entry against the archive, and makes a reader of the file. */
roost_code rst_mpq_file_open(rst_mpq_file *file, rst_reader *reader);

/* Follows every rst_mpq_file_open, whatever its outcome. */
void rst_mpq_file_close(rst_mpq_file *file);

#endif
