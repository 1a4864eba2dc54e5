/* MPQ archives. StormLib opens one and looks names up in it; Roost reads the sectors.
 *
 * StormLib's own reading trusts the archive: it asserts on odd headers, reports a sector that failed to
 * inflate as good, and spins on a short bzip2 one. It also needs a handle, with a copy of the tables, for
 * each thread. So the header is checked before StormLib sees it, and readers share one handle only for the
 * lookup. */
#ifndef RST_FILES_MPQ_H
#define RST_FILES_MPQ_H

#include "files/disk.h"

/* From the header, which has been checked against the file. */
typedef struct rst_mpq_shape {
    uint32_t sector_size;
    uint32_t hash_count, block_count;
    bool needs_version_1; /* only the fields of the first format version are safe to follow */
} rst_mpq_shape;

roost_code rst_mpq_check_header(const rst_context *context, const rst_reader *file, rst_mpq_shape *shape);

/* Where and how one file is stored, as the archive claims. */
typedef struct rst_mpq_entry {
    uint64_t offset;
    uint32_t size, stored_size;
    uint32_t key; /* when encrypted */
    bool is_compressed, is_imploded, is_encrypted, is_one_sector, is_delta, is_deleted;
} rst_mpq_entry;

/* StormLib's handle. One thread uses it at a time. */
typedef struct rst_stormlib rst_stormlib;

/* NULL on failure. StormLib keeps the cause in a global, so it cannot be told. */
rst_stormlib *rst_stormlib_open(const char *disk_path, const rst_mpq_shape *shape);
void rst_stormlib_close(rst_stormlib *stormlib);

/* Warns if the tables list files that cannot be there. `is_crowded` says that one lookup may have to search
 * much of the hash table. */
roost_code rst_stormlib_check_tables(rst_stormlib *stormlib, const rst_context *context,
                                     const rst_reader *file, const rst_mpq_shape *shape, bool *is_crowded);

/* `path` is in normal form. Gives a bare ROOST_NOT_FOUND or ROOST_CORRUPT. */
roost_code rst_stormlib_find(rst_stormlib *stormlib, const char *path, rst_mpq_entry *entry);

/* Unpacks PKWARE's implosion to exactly `out.size` bytes. Any thread. */
bool rst_stormlib_explode(rst_bytes out, rst_bytes in);

/* One file being read. Set the first four fields and zero the rest; free `buffers` afterwards. */
typedef struct rst_mpq_file {
    rst_disk_file archive; /* with this reader's context */
    const char *path;
    rst_mpq_entry entry;
    uint32_t sector_size;

    uint32_t *buffers;    /* the sectors' offsets, and then room for the next two */
    uint8_t *stored;      /* a sector as it lies in the archive */
    uint8_t *held;        /* the sector that was last read in part */
    uint32_t held_number; /* counting from 1 */
} rst_mpq_file;

/* Checks the entry against the archive, and makes a reader of the file. */
roost_code rst_mpq_file_open(rst_mpq_file *file, rst_reader *reader);

#endif
