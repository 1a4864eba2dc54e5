#include "spellings.h"

#include "disk.h"

#include <roost/m2/checked.h>

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define USUAL_SIZE_LIMIT ((size_t)1 << 20) /* about 30,000 names */
#define LARGEST_SIZE_LIMIT ((size_t)16 << 20)

typedef struct rst_cached_directory {
    TAILQ_ENTRY(rst_cached_directory) by_age;
    LIST_ENTRY(rst_cached_directory) in_bucket;
    rst_directory *directory;
} cached_directory;

bool rst_spellings_init(rst_spellings *cache, void (*release)(void *block), const atomic_uint *generation)
{
    *cache = (rst_spellings){.release = release, .generation = generation, .size_limit = USUAL_SIZE_LIMIT};
    TAILQ_INIT(&cache->by_age);
    return uv_mutex_init(&cache->lock) == 0;
}

static void shrink_to(rst_spellings *cache, size_t size)
{
    cached_directory *next;
    for (cached_directory *oldest = TAILQ_FIRST(&cache->by_age); oldest && cache->size > size;
         oldest = next) {
        next = TAILQ_NEXT(oldest, by_age);
        TAILQ_REMOVE(&cache->by_age, oldest, by_age);
        LIST_REMOVE(oldest, in_bucket);
        cache->size -= sizeof *oldest + oldest->directory->size;
        cache->release(oldest->directory);
        cache->release(oldest);
    }
}

void rst_spellings_close(rst_spellings *cache)
{
    shrink_to(cache, 0);
    uv_mutex_destroy(&cache->lock);
}

static size_t bucket_of(const char *directory)
{
    return XXH3_64bits(directory, strlen(directory)) % RST_SPELLING_BUCKETS;
}

static const rst_directory *recall(rst_spellings *cache, const char *directory)
{
    unsigned generation = *cache->generation;
    if (cache->cached_generation != generation) {
        shrink_to(cache, 0);
        cache->cached_generation = generation;
    }
    cached_directory *cached = LIST_FIRST(&cache->buckets[bucket_of(directory)]);
    while (cached && strcmp(cached->directory->path, directory) != 0)
        cached = LIST_NEXT(cached, in_bucket);
    if (!cached)
        return NULL;
    TAILQ_REMOVE(&cache->by_age, cached, by_age);
    TAILQ_INSERT_TAIL(&cache->by_age, cached, by_age);
    return cached->directory;
}

static void keep(rst_spellings *cache, cached_directory *cached)
{
    /* One huge folder raises the limit: otherwise every lookup in it would read it again. */
    size_t size = sizeof *cached + cached->directory->size;
    if (2 * size > cache->size_limit)
        cache->size_limit = 2 * size < LARGEST_SIZE_LIMIT ? 2 * size : LARGEST_SIZE_LIMIT;
    TAILQ_INSERT_TAIL(&cache->by_age, cached, by_age);
    LIST_INSERT_HEAD(&cache->buckets[bucket_of(cached->directory->path)], cached, in_bucket);
    cache->size += size;
    shrink_to(cache, cache->size_limit);
}

static roost_code answer(const rst_directory *directory, rst_spelling_query query)
{
    const char *found = rst_directory_find(directory, query.name, query.length, query.nth);
    if (found)
        memcpy(query.spelling, found, query.length);
    return found ? ROOST_OK : ROOST_NOT_FOUND;
}

static roost_code read_and_answer(rst_spellings *cache, const rst_context *context, rst_spelling_query query)
{
    unsigned generation = *cache->generation;
    cached_directory *cached = rst_checked_alloc(context, query.directory, sizeof *cached);
    if (!cached)
        return ROOST_NO_MEMORY;
    roost_code code = rst_directory_read(context, query.directory, &cached->directory);
    bool is_kept = false;
    if (!code) {
        code = answer(cached->directory, query);
        uv_mutex_lock(&cache->lock);
        /* Meanwhile another thread may have read it too, or a refresh made it stale. */
        is_kept = !recall(cache, query.directory) && cache->cached_generation == generation;
        if (is_kept)
            keep(cache, cached);
        uv_mutex_unlock(&cache->lock);
    }
    if (!is_kept) {
        context->free(context->user, cached->directory);
        context->free(context->user, cached);
    }
    return code;
}

roost_code rst_spellings_find(rst_spellings *cache, const rst_context *context, rst_spelling_query query)
{
    uv_mutex_lock(&cache->lock);
    const rst_directory *directory = recall(cache, query.directory);
    bool is_cached = directory != NULL;
    roost_code code = is_cached ? answer(directory, query) : ROOST_OK;
    uv_mutex_unlock(&cache->lock);
    return is_cached ? code : read_and_answer(cache, context, query);
}
