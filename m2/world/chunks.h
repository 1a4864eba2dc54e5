/* Walks the chunks of an ADT, WDT or WMO by their heads, and loads only the payloads that are wanted. */
#ifndef RST_WORLD_CHUNKS_H
#define RST_WORLD_CHUNKS_H

#include <roost/m2/world.h>

#include <string.h>

#define RST_MAX_CHUNKS 65536U /* walked in one file; a tile has about 270 */

/* The first chunk with some tag. */
typedef struct rst_chunk {
    uint64_t offset; /* of the payload; 0 when there is no such chunk */
    uint32_t size;
    uint8_t *data; /* after rst_walk_load */
} rst_chunk;

typedef struct rst_walk {
    const rst_context *context;
    const rst_reader *file;
    const char *tags;  /* the wanted ones, four letters each, in reading order */
    rst_chunk *chunks; /* one for each of `tags`, zeroed at first */

    uint32_t walked;
    uint32_t empty_heads; /* all zeros, in a row */
    uint64_t next;
    char tag[5];        /* of the chunk last met */
    bool is_cut;        /* that chunk runs past the end of the file */
    bool is_over;       /* nothing follows it */
    bool is_in_terrain; /* set by the caller: heads lie far apart, so read nothing beyond each */
    uint8_t *payloads;  /* one block, for the caller to free */
    uint64_t window_at; /* neighbouring heads and small payloads come from one read */
    size_t window_size;
    uint8_t window[4096];
} rst_walk;

/* Checks the leading MVER chunk. `kind` names the format in messages. */
roost_code rst_walk_start(rst_walk *walk, const char *kind, uint32_t version);

/* The same check, for a file in memory. */
roost_code rst_check_version(const rst_context *context, const char *path, rst_bytes file, const char *kind,
                             uint32_t version);

/* Meets one more chunk, and notes it if it is wanted. A wanted one that is cut off is an error. */
roost_code rst_walk_step(rst_walk *walk);

/* The error for a file that ends in or before a chunk that it needs. */
roost_code rst_walk_cut_off(const rst_walk *walk, const char *tag);

/* Reads a range that lies within the file. */
roost_code rst_walk_read(const rst_walk *walk, uint64_t offset, void *buffer, size_t size);

/* Loads the payloads of the first `count` wanted chunks. */
roost_code rst_walk_load(rst_walk *walk, size_t count);

/* The `index`th u32 of a loaded payload, which must have it. */
static inline uint32_t rst_chunk_u32(const rst_chunk *chunk, size_t index)
{
    uint32_t value;
    memcpy(&value, chunk->data + index * sizeof value, sizeof value);
    return value;
}

#endif
