#include "core/streamer.h"

#include <string.h>

void rst_cache_init(rst_cache *cache)
{
    rst_list_init(&cache->unused);
    rst_list_init(&cache->failures);
    cache->eviction.entry.level = RST_LEVEL_EVICT;
}

static uint64_t key_of(const roost_streamer *s, const rst_kind *kind, const char *path)
{
    return rst_hash(path, strlen(path), rst_hash(kind->name, strlen(kind->name), s->seed));
}

static rst_resource *look_up(const roost_streamer *s, const rst_kind *kind, const char *path)
{
    void **found = rst_table_find(&s->cache.table, key_of(s, kind, path));
    rst_resource *resource = found ? *found : NULL;
    return resource && resource->kind == kind && strcmp(resource->path, path) == 0 ? resource : NULL;
}

void rst_cache_unlist(roost_streamer *s, rst_resource *resource)
{
    if (resource->is_listed)
        rst_table_remove(&s->cache.table, resource->key);
    resource->is_listed = false;
}

static void leave_lists(rst_cache *cache, rst_resource *resource)
{
    cache->failure_count -= resource->code != ROOST_OK;
    rst_link_remove(&resource->idle);
}

static void drop(roost_streamer *s, rst_resource *resource)
{
    rst_cache_unlist(s, resource);
    if (!resource->users) {
        leave_lists(&s->cache, resource);
        rst_resource_kill(s, resource);
    }
}

/* A tile in the scene must stay the one that requests share, and a provider's answer must find its asker. */
static bool can_be_forgotten(const rst_resource *resource)
{
    return resource->kind->is_file ||
           (resource->state == RST_SETTLED && (resource->kind->is_cached || resource->code != ROOST_OK));
}

bool rst_cache_is_current(const roost_streamer *s, const rst_resource *resource)
{
    return resource->is_listed && (resource->epoch == s->cache.epoch || !can_be_forgotten(resource));
}

/* An unused model is loaded anew if one of its textures was forgotten, or met a passing failure. */
static bool is_fresh(const roost_streamer *s, const rst_resource *resource)
{
    for (uint32_t i = 0; !resource->users && i < resource->dependency_count; i++) {
        const rst_resource *dependency = resource->dependencies[i].resource;
        if (dependency && !rst_cache_is_current(s, dependency))
            return false;
    }
    return rst_cache_is_current(s, resource);
}

rst_resource *rst_cache_find(roost_streamer *s, const rst_kind *kind, const char *path)
{
    rst_resource *resource = look_up(s, kind, path);
    if (resource && !is_fresh(s, resource)) {
        drop(s, resource);
        return NULL;
    }
    return resource;
}

void rst_cache_forget(roost_streamer *s, const rst_kind *kind, const char *path)
{
    rst_resource *resource = look_up(s, kind, path);
    if (resource && can_be_forgotten(resource))
        drop(s, resource);
}

rst_resource *rst_cache_add(roost_streamer *s, const rst_kind *kind, const char *path)
{
    rst_resource *resource = rst_resource_create(s, kind, path);
    if (!resource)
        return NULL;
    resource->key = key_of(s, kind, path);
    resource->epoch = s->cache.epoch;
    /* Should two paths ever share a key, the second is merely not found again. */
    const rst_resource *listed = rst_table_add(s, &s->cache.table, resource->key, resource);
    resource->is_listed = listed == resource;
    if (listed)
        return resource;
    s->tallies[kind->tally]--;
    rst_free(resource);
    return NULL;
}

bool rst_acquire(roost_streamer *s, const rst_kind *kind, const char *path, rst_use *use, rst_task *waiter)
{
    rst_resource *resource = rst_cache_find(s, kind, path);
    if (resource) {
        s->stats.cache_hits++;
        rst_use_begin(s, use, resource, waiter);
    } else if ((resource = rst_cache_add(s, kind, path))) {
        rst_resource_start(s, resource, use, waiter);
    }
    return resource != NULL;
}

void rst_cache_recount(roost_streamer *s, rst_resource *resource)
{
    s->cache.bytes -= resource->cached_bytes;
    resource->cached_bytes = 0;
    if (resource->awake_users || resource->state != RST_SETTLED || resource->code != ROOST_OK)
        return;
    resource->cached_bytes = rst_block_size(resource) + rst_block_size(resource->payload) +
                             (resource->kind->weigh ? resource->kind->weigh(resource) : 0);
    s->cache.bytes += resource->cached_bytes;
    rst_cache_review(s);
}

static void set_dependencies_dormant(roost_streamer *s, rst_resource *resource, bool is_dormant)
{
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        rst_use *use = &resource->dependencies[i];
        if (!use->resource)
            continue;
        use->is_dormant = is_dormant;
        use->resource->awake_users += is_dormant ? UINT32_MAX : 1;
        rst_cache_recount(s, use->resource);
    }
}

bool rst_cache_keep(roost_streamer *s, rst_resource *resource, bool is_oldest)
{
    if (!resource->kind->is_cached || resource->state != RST_SETTLED || s->is_closing ||
        !rst_cache_is_current(s, resource))
        return false;
    rst_link *list = resource->code == ROOST_OK ? &s->cache.unused : &s->cache.failures;
    (is_oldest ? rst_list_prepend : rst_list_append)(list, &resource->idle);
    s->cache.failure_count += resource->code != ROOST_OK;
    set_dependencies_dormant(s, resource, true);
    rst_cache_recount(s, resource);
    rst_cache_review(s);
    return true;
}

void rst_cache_revive(roost_streamer *s, rst_resource *resource)
{
    if (rst_link_is_listed(&resource->idle)) {
        leave_lists(&s->cache, resource);
        set_dependencies_dormant(s, resource, false);
    }
}

bool rst_cache_is_empty(const rst_cache *cache)
{
    return rst_list_is_empty(&cache->unused) && rst_list_is_empty(&cache->failures);
}

static void evict_from(roost_streamer *s, rst_link *list)
{
    drop(s, RST_OWNER(list->next, rst_resource, idle));
}

void rst_cache_evict_oldest(roost_streamer *s)
{
    evict_from(s, rst_list_is_empty(&s->cache.unused) ? &s->cache.failures : &s->cache.unused);
}

/* The list to evict from, or NULL. */
static rst_link *list_over_limit(roost_streamer *s)
{
    rst_cache *cache = &s->cache;
    if (cache->failure_count > (cache->is_trimming ? 0 : RST_MOST_REMEMBERED_FAILURES))
        return &cache->failures;
    if (rst_list_is_empty(&cache->unused))
        return NULL;
    bool is_over = cache->bytes > (size_t)s->settings.cache_mb << 20 || rst_pressure_is_high(s);
    return is_over || cache->is_trimming ? &cache->unused : NULL;
}

static void evict(roost_streamer *s, rst_task *task)
{
    rst_link *list = list_over_limit(s);
    if (list) {
        evict_from(s, list);
    } else if (s->cache.is_trimming && s->lanes[ROOST_LANE_RELEASE].count > 1) {
        /* What is still being unloaded will come to the cache too. */
        if (s->lanes[ROOST_LANE_RELEASE].resting_levels)
            rst_yield_to_renderer(s, task);
        else
            rst_schedule(s, task, task->step);
    } else {
        s->cache.is_trimming = false;
        rst_park(task);
    }
}

void rst_cache_review(roost_streamer *s)
{
    static const rst_step step = {evict, ROOST_LANE_RELEASE, RST_COST_CHORE};
    if (!rst_task_is_queued(&s->cache.eviction) && (s->cache.is_trimming || list_over_limit(s)))
        rst_schedule(s, &s->cache.eviction, &step);
}
