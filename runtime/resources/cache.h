/* Finds resources by kind and path, and keeps unused ones within `cache_mb`. */
#ifndef RST_CACHE_H
#define RST_CACHE_H

#include "resources/resource.h"

#define RST_MOST_REMEMBERED_FAILURES 4096U

typedef struct rst_cache {
    rst_link unused, failures; /* least recently used first */
    uint32_t failure_count;
    uint32_t epoch; /* counts the times that everything was forgotten */
    size_t bytes;   /* of unused resources, and of those that only unused ones hold */
    bool is_trimming;
    bool is_suspended; /* it keeps nothing but failures */
    rst_task eviction;
} rst_cache;

rst_resource *rst_cache_find(rst_resources *resources, const rst_resource_kind *kind, const char *path);
/* Finds the resource, or creates one without users that later finds will return. NULL when memory is refused.
 */
rst_resource *rst_cache_get(rst_resources *resources, const rst_resource_kind *kind, void *layer,
                            const char *path, bool *is_new);
/* Uses the resource, and starts it if it is new. False when memory is refused. */
bool rst_acquire(rst_resources *resources, const rst_resource_kind *kind, void *layer, const char *path,
                 rst_use *use, rst_task *waiter);
/* From now on, no find returns it. */
void rst_cache_remove(rst_resource *resource);
/* The same, and one without users is destroyed. */
void rst_cache_drop(rst_resource *resource);
/* A new one of the same kind and path, which finds return only once it is admitted. NULL when memory is
 * refused.
 */
rst_resource *rst_cache_add_successor(const rst_resource *old);
void rst_cache_admit(rst_resource *successor);
bool rst_cache_is_current(const rst_resource *resource);
/* Records the files that its job has looked for as those of its product. */
void rst_cache_record_files(rst_resource *reader);

/* For a resource that lost its last user: false if it is not one to keep. */
bool rst_cache_keep(rst_resource *resource, bool is_oldest);
/* For one that gained its first. */
void rst_cache_revive(rst_resource *resource);
/* After its state or its active users have changed. */
void rst_cache_recount(rst_resource *resource);

bool rst_cache_is_empty(const rst_cache *cache);
void rst_cache_evict_oldest(rst_cache *cache);
/* Queues evictions if the cache is over a limit. */
void rst_cache_review(rst_resources *resources);
void rst_cache_trim(rst_resources *resources);
/* Has whatever was made from the file, or with NULL from any file, loaded anew when it is next wanted. */
void rst_cache_forget(rst_resources *resources, const char *path);

#endif
