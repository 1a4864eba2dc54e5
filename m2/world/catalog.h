/* The distinct paths that one file's records name, in order of first use, and the faults in those records. */
#ifndef RST_WORLD_CATALOG_H
#define RST_WORLD_CATALOG_H

#include "chunks.h"

#define RST_LEFT_OUT UINT32_MAX /* in place of an index: the record is bad */

typedef struct rst_catalog_entry {
    uint32_t hash;
    uint32_t text_offset;
    bool is_building; /* a building and a model of one path are two entries */
} rst_catalog_entry;

/* Set the first two fields and zero the rest. */
typedef struct rst_catalog {
    const rst_context *context;
    const char *path;
    bool is_building; /* what the paths added next are */

    rst_catalog_entry *entries;
    uint32_t *slots; /* open addressing: an entry's index + 1. It shares the block of `entries` */
    uint32_t count, capacity;
    char *text;
    size_t text_size, text_capacity;
    size_t text_from_names; /* the part of `text` that was cut out of name chunks */
    size_t names_size;      /* the largest of those chunks */
    uint32_t fault_count;
    /* Most records repeat a recent name, and need not have it normalised and hashed again. */
    uint64_t recent_keys[256];
    uint32_t recent_indices[256];
} rst_catalog;

/* Three ways to name a path. Each gives its index. */
roost_code rst_catalog_add_text(rst_catalog *catalog, const char *path, uint32_t *index);
roost_code rst_catalog_add_file_id(rst_catalog *catalog, uint32_t file_id, uint32_t *index);
/* `offset` lies within `names`. */
roost_code rst_catalog_add_name(rst_catalog *catalog, const rst_chunk *names, uint32_t offset,
                                uint32_t *index);

/* Warns that a record is bad. After the first few, faults are only counted. */
void rst_catalog_fault(rst_catalog *catalog, const char *field, uint32_t record, const char *cause);

/* Bytes for rst_catalog_export. */
size_t rst_catalog_export_size(const rst_catalog *catalog);

/* Writes an array of the paths and then their text, and returns the array. `out` is aligned for pointers. */
const char *const *rst_catalog_export(const rst_catalog *catalog, void *out);

/* Frees the tables, and warns of the faults that were only counted. */
void rst_catalog_close(rst_catalog *catalog);

/* Refuses a count past its limit, by name. */
roost_code rst_check_count(const rst_context *context, const char *path, const char *name, uint64_t count,
                           uint32_t limit);

#endif
