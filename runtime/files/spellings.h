/* How names are spelled on disk, from a bounded cache of folder listings. Any thread but the main one. */
#ifndef RST_FILES_SPELLINGS_H
#define RST_FILES_SPELLINGS_H

#include <roost/m2/context.h>

#include <stdatomic.h>
#include <uv.h>

#define RST_SPELLING_BUCKETS 256
#define RST_SPELLING_FILTER_BITS 32768

typedef struct rst_spellings {
    uv_mutex_t lock; /* never held while the disk is read */
    void (*release)(void *block);
    const atomic_uint *generation;
    unsigned cached_generation;
    size_t size, size_limit; /* bytes */
    size_t next_to_evict;    /* a bucket */
    struct rst_cached_listing *buckets[RST_SPELLING_BUCKETS];
    uint8_t listed_before[RST_SPELLING_FILTER_BITS / 8]; /* a Bloom filter of this generation's folders */
} rst_spellings;

/* Listings are dropped whenever `generation` changes. It must not move afterwards. False when the system
 * refuses a lock. */
bool rst_spellings_init(rst_spellings *cache, void (*release)(void *block), const atomic_uint *generation);
void rst_spellings_close(rst_spellings *cache);

/* Gives back what the cache has grown by, because memory is short. */
void rst_spellings_trim(rst_spellings *cache);

/* Whether no listing is kept, as during most of a direct load. */
bool rst_spellings_is_empty(rst_spellings *cache);

/* One question: the `nth` entry of `folder` that matches `length` bytes of `name` in any letter case. */
typedef struct rst_spelling_query {
    const char *folder;
    const char *name;
    size_t length, nth;
    char *spelling; /* receives `length` bytes, without a NUL */
} rst_spelling_query;

/* Gives a bare ROOST_NOT_FOUND when there is no such entry. */
roost_code rst_spellings_find(rst_spellings *cache, const rst_context *context, rst_spelling_query query);

#endif
