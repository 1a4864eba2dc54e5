/* What ADT, WDT and WMO files share: chunks with reversed tags, and tables of names. */
#ifndef GENERATE_CHUNKS_H
#define GENERATE_CHUNKS_H

#include <generate/map.h>

/* Appends a chunk, of zeros if `payload` is NULL, and returns the offset of its tag. */
size_t chunk_append(gen_bytes *out, const char *tag, const void *payload, size_t size);

/* The same, and frees the payload. */
size_t chunk_take(gen_bytes *out, const char *tag, gen_bytes *payload);

/* Distinct names in order of first use; all zero is empty. */
typedef struct name_table {
    gen_bytes text;    /* the names, each with its NUL */
    gen_bytes offsets; /* a u32 for each name */
    gen_bytes buckets; /* for each hash, 1 + the index of its latest name */
    gen_bytes earlier; /* for each name, 1 + the index of the one before it in its bucket */
} name_table;

/* The index of `name`, added if it is new. */
uint32_t name_table_index(name_table *table, const char *name);
void name_table_free(name_table *table);

#endif
