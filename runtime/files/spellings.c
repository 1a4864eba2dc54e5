#include "spellings.h"

#include "disk.h"

#include <roost/m2/checked.h>

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define USUAL_SIZE_LIMIT ((size_t)1 << 20) /* about 30,000 names */
#define LARGEST_SIZE_LIMIT ((size_t)16 << 20)

typedef struct cached_listing {
    rst_link by_age, in_bucket;
    rst_folder_listing *listing;
} cached_listing;

bool rst_spellings_init(rst_spellings *cache, void (*release)(void *block), const atomic_uint *generation)
{
    *cache = (rst_spellings){.release = release, .generation = generation, .size_limit = USUAL_SIZE_LIMIT};
    rst_list_init(&cache->by_age);
    for (size_t i = 0; i < RST_SPELLING_BUCKETS; i++)
        rst_list_init(&cache->buckets[i]);
    return uv_mutex_init(&cache->lock) == 0;
}

static void shrink_to(rst_spellings *cache, size_t size)
{
    for (rst_link *link = cache->by_age.next; cache->size > size;) {
        cached_listing *oldest = RST_OWNER(link, cached_listing, by_age);
        link = link->next;
        rst_link_remove(&oldest->by_age);
        rst_link_remove(&oldest->in_bucket);
        cache->size -= sizeof *oldest + oldest->listing->size;
        cache->release(oldest->listing);
        cache->release(oldest);
    }
}

void rst_spellings_close(rst_spellings *cache)
{
    shrink_to(cache, 0);
    uv_mutex_destroy(&cache->lock);
}

static rst_link *bucket_of(rst_spellings *cache, const char *path)
{
    return &cache->buckets[XXH3_64bits(path, strlen(path)) % RST_SPELLING_BUCKETS];
}

static const rst_folder_listing *find_cached(rst_spellings *cache, const char *path)
{
    unsigned generation = *cache->generation;
    if (cache->cached_generation != generation) {
        shrink_to(cache, 0);
        cache->cached_generation = generation;
    }
    rst_link *bucket = bucket_of(cache, path);
    for (rst_link *link = bucket->next; link != bucket; link = link->next) {
        cached_listing *cached = RST_OWNER(link, cached_listing, in_bucket);
        if (strcmp(cached->listing->path, path) == 0) {
            rst_link_remove(&cached->by_age);
            rst_list_append(&cache->by_age, &cached->by_age);
            return cached->listing;
        }
    }
    return NULL;
}

static void insert(rst_spellings *cache, cached_listing *cached)
{
    /* One huge folder raises the limit: otherwise every lookup in it would read it again. */
    size_t size = sizeof *cached + cached->listing->size;
    if (2 * size > cache->size_limit)
        cache->size_limit = 2 * size < LARGEST_SIZE_LIMIT ? 2 * size : LARGEST_SIZE_LIMIT;
    rst_list_append(&cache->by_age, &cached->by_age);
    rst_list_prepend(bucket_of(cache, cached->listing->path), &cached->in_bucket);
    cache->size += size;
    shrink_to(cache, cache->size_limit);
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
    roost_code code = rst_folder_listing_read(context, query.folder, &cached->listing);
    bool is_kept = false;
    if (!code) {
        code = answer(cached->listing, query);
        uv_mutex_lock(&cache->lock);
        /* Meanwhile another thread may have read it too, or a refresh made it stale. */
        is_kept = !find_cached(cache, query.folder) && cache->cached_generation == generation;
        if (is_kept)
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
