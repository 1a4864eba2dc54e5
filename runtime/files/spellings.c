#include "spellings.h"

#include "disk.h"

#include <roost/m2/checked.h>

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define USUAL_SIZE_LIMIT ((size_t)1 << 20) /* about 30,000 names */
#define LARGEST_SIZE_LIMIT ((size_t)16 << 20)

typedef struct rst_cached_listing {
    struct rst_cached_listing *next; /* in its bucket, oldest first */
    rst_folder_listing *listing;
} cached_listing;

bool rst_spellings_init(rst_spellings *cache, void (*release)(void *block), const atomic_uint *generation)
{
    *cache = (rst_spellings){.release = release, .generation = generation, .size_limit = USUAL_SIZE_LIMIT};
    return uv_mutex_init(&cache->lock) == 0;
}

/* The buckets take turns, which is as good as chance. Evicting the least recently used would always take the
 * one that is needed next, when more folders than fit are read in turn. */
static void shrink_to(rst_spellings *cache, size_t size)
{
    while (cache->size > size) {
        cached_listing **bucket = &cache->buckets[cache->next_to_evict++ % RST_SPELLING_BUCKETS];
        cached_listing *evicted = *bucket;
        if (!evicted)
            continue;
        *bucket = evicted->next;
        cache->size -= sizeof *evicted + evicted->listing->size;
        cache->release(evicted->listing);
        cache->release(evicted);
    }
}

void rst_spellings_close(rst_spellings *cache)
{
    shrink_to(cache, 0);
    uv_mutex_destroy(&cache->lock);
}

void rst_spellings_trim(rst_spellings *cache)
{
    uv_mutex_lock(&cache->lock);
    cache->size_limit = USUAL_SIZE_LIMIT;
    shrink_to(cache, cache->size_limit);
    uv_mutex_unlock(&cache->lock);
}

bool rst_spellings_is_empty(rst_spellings *cache)
{
    uv_mutex_lock(&cache->lock);
    bool is_empty = cache->size == 0;
    uv_mutex_unlock(&cache->lock);
    return is_empty;
}

static uint64_t hash_of(const char *path)
{
    return XXH3_64bits(path, strlen(path));
}

/* The link that holds the folder's listing, or else the empty one at the end of its bucket. */
static cached_listing **find_link(rst_spellings *cache, const char *path)
{
    cached_listing **link = &cache->buckets[hash_of(path) % RST_SPELLING_BUCKETS];
    while (*link && strcmp((*link)->listing->path, path) != 0)
        link = &(*link)->next;
    return link;
}

static const rst_folder_listing *find_cached(rst_spellings *cache, const char *path)
{
    unsigned generation = *cache->generation;
    if (cache->cached_generation != generation) {
        shrink_to(cache, 0);
        memset(cache->listed_before, 0, sizeof cache->listed_before);
        cache->cached_generation = generation;
    }
    const cached_listing *cached = *find_link(cache, path);
    return cached ? cached->listing : NULL;
}

/* Returns whether the folder was marked already. */
static bool mark_listed(rst_spellings *cache, const char *path)
{
    bool was_marked = true;
    uint64_t hash = hash_of(path);
    for (int i = 0; i < 4; i++, hash >>= 16) {
        uint8_t *byte = &cache->listed_before[hash % RST_SPELLING_FILTER_BITS / 8];
        uint8_t bit = (uint8_t)(1U << hash % 8);
        was_marked &= (*byte & bit) != 0;
        *byte |= bit;
    }
    return was_marked;
}

/* A folder that had to be listed again raises the limit as far as it needs, and so evicts nothing. Thus the
 * cache grows to hold the folders that are in use, but not those that are only passed through. */
static bool insert(rst_spellings *cache, cached_listing *cached)
{
    size_t size = sizeof *cached + cached->listing->size;
    if (size > LARGEST_SIZE_LIMIT)
        return false;
    size_t limit = cache->size_limit > 2 * size ? cache->size_limit : 2 * size;
    if (mark_listed(cache, cached->listing->path) && limit < cache->size + size)
        limit = cache->size + size;
    cache->size_limit = limit < LARGEST_SIZE_LIMIT ? limit : LARGEST_SIZE_LIMIT;
    shrink_to(cache, cache->size_limit - size);
    cached->next = NULL;
    *find_link(cache, cached->listing->path) = cached;
    cache->size += size;
    return true;
}

static roost_code answer(const rst_folder_listing *listing, rst_spelling_query query)
{
    const char *found = rst_folder_listing_find(listing, query.name, query.length, query.nth);
    if (found)
        memcpy(query.spelling, found, query.length);
    return found ? ROOST_OK : ROOST_NOT_FOUND;
}

static roost_code read_and_answer(rst_spellings *cache, const rst_context *context, rst_spelling_query query)
{
    unsigned generation = *cache->generation;
    cached_listing *cached = rst_checked_alloc(context, query.folder, sizeof *cached);
    if (!cached)
        return ROOST_NO_MEMORY;
    roost_code code = rst_folder_listing_read(context, query.folder, &cached->listing, NULL);
    bool is_kept = false;
    if (!code) {
        code = answer(cached->listing, query);
        uv_mutex_lock(&cache->lock);
        /* Meanwhile another thread may have read it too, or a refresh made it stale. */
        is_kept = !find_cached(cache, query.folder) && cache->cached_generation == generation &&
                  insert(cache, cached);
        uv_mutex_unlock(&cache->lock);
    }
    if (!is_kept) {
        context->free(context->user, cached->listing);
        context->free(context->user, cached);
    }
    return code;
}

roost_code rst_spellings_find(rst_spellings *cache, const rst_context *context, rst_spelling_query query)
{
    uv_mutex_lock(&cache->lock);
    const rst_folder_listing *listing = find_cached(cache, query.folder);
    bool is_cached = listing != NULL;
    roost_code code = is_cached ? answer(listing, query) : ROOST_OK;
    uv_mutex_unlock(&cache->lock);
    return is_cached ? code : read_and_answer(cache, context, query);
}
