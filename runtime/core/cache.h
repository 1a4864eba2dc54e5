/* Finds resources by kind and path, and keeps unused ones within `cache_mb`. */
#ifndef RST_CACHE_H
#define RST_CACHE_H

#include "core/resource.h"
#include "core/table.h"

#define RST_MOST_REMEMBERED_FAILURES 4096U

typedef struct rst_cache {
    rst_table table;
    rst_link unused, failures; /* least recently used first */
    uint32_t failure_count;
    uint32_t epoch; /* counts the times that everything was forgotten */
    size_t bytes;   /* of unused resources, and of those that only unused ones hold */
    bool is_trimming;
    rst_task eviction;
} rst_cache;

void rst_cache_init(rst_cache *cache);

rst_resource *rst_cache_find(roost_streamer *s, const rst_kind *kind, const char *path);
/* Creates a resource that later finds will return. NULL when memory is refused. */
rst_resource *rst_cache_add(roost_streamer *s, const rst_kind *kind, const char *path);
/* Uses the resource, and starts it if it is new. False when memory is refused. */
bool rst_acquire(roost_streamer *s, const rst_kind *kind, const char *path, rst_use *use, rst_task *waiter);
void rst_cache_unlist(roost_streamer *s, rst_resource *resource);
bool rst_cache_is_current(const roost_streamer *s, const rst_resource *resource);

/* For a resource that lost its last user: false if it is not one to keep. */
bool rst_cache_keep(roost_streamer *s, rst_resource *resource, bool is_oldest);
/* For one that gained its first. */
void rst_cache_revive(roost_streamer *s, rst_resource *resource);
/* After its state or its awake users have changed. */
void rst_cache_recount(roost_streamer *s, rst_resource *resource);

bool rst_cache_is_empty(const rst_cache *cache);
void rst_cache_evict_oldest(roost_streamer *s);
/* Queues evictions if the cache is over a limit. */
void rst_cache_review(roost_streamer *s);
void rst_cache_forget(roost_streamer *s, const rst_kind *kind, const char *path);

#endif
