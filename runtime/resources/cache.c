#include "resources/resources.h"

#include <string.h>

static bool is_indexed(const rst_resource *resource)
{
    return rst_link_is_listed(&resource->file.ring);
}

static rst_resource *look_up(const rst_resources *resources, const rst_resource_kind *kind, const char *path,
                             uint64_t key)
{
    const rst_file_link *first = rst_file_index_first(&resources->index, key);
    for (const rst_file_link *link = first; link && link == &link->resource->file;
         link = rst_file_index_next(first, link))
        if (link->resource->kind == kind && !link->resource->is_successor &&
            strcmp(link->resource->path, path) == 0)
            return link->resource;
    return NULL;
}

void rst_cache_remove(rst_resource *resource)
{
    for (rst_file_link *link = &resource->file; link; link = link->next)
        rst_file_index_remove(&resource->resources->index, link);
}

static void leave_lists(rst_resource *resource)
{
    resource->resources->cache.failure_count -= resource->code != ROOST_OK;
    rst_link_remove(&resource->unused);
}

void rst_cache_drop(rst_resource *resource)
{
    rst_cache_remove(resource);
    if (!resource->users) {
        leave_lists(resource);
        rst_resource_kill(resource);
    }
}

/* A tile in the scene must stay the one that requests share, and a provider's answer must find its asker. */
static bool can_be_forgotten(const rst_resource *resource)
{
    return resource->kind->is_file ||
           (resource->state == RST_SETTLED && (resource->kind->is_cached || resource->code != ROOST_OK));
}

static bool are_dependencies_current(const rst_resource *resource)
{
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        const rst_resource *dependency = resource->dependencies[i].resource;
        if (dependency && !rst_cache_is_current(dependency))
            return false;
    }
    return true;
}

/* A failure that came from a dependency stands only as long as that does. */
bool rst_cache_is_current(const rst_resource *resource)
{
    if (resource->kind->is_part)
        return rst_is_verdict(resource->code) && are_dependencies_current(resource);
    if (!is_indexed(resource) || !can_be_forgotten(resource))
        return is_indexed(resource);
    if (!resource->active_users && rst_reload_need_of(resource) != RST_NEEDS_NOTHING)
        return false;
    return resource->epoch == resource->resources->cache.epoch && !rst_pressure_may_fit_now(resource) &&
           (resource->code == ROOST_OK || are_dependencies_current(resource));
}

/* An unused model is loaded anew if one of its textures was forgotten, or met a passing failure. */
static bool is_fresh(const rst_resource *resource)
{
    return rst_cache_is_current(resource) && (resource->users || are_dependencies_current(resource));
}

static rst_resource *fresh_or_dropped(rst_resource *resource)
{
    if (!resource || is_fresh(resource))
        return resource;
    rst_cache_drop(resource);
    return NULL;
}

rst_resource *rst_cache_find(rst_resources *resources, const rst_resource_kind *kind, const char *path)
{
    return fresh_or_dropped(look_up(resources, kind, path, rst_file_key(resources->base, path)));
}

static rst_resource *add(rst_resources *resources, const rst_resource_kind *kind, void *layer,
                         const char *path, uint64_t key)
{
    rst_resource *resource = rst_resource_create(resources, kind, layer, path);
    if (!resource)
        return NULL;
    resource->file = (rst_file_link){.key = key, .resource = resource};
    resource->epoch = resources->cache.epoch;
    if (rst_file_index_add(resources->base, &resources->index, &resource->file, true))
        return resource;
    resources->counts[kind->counter]--;
    rst_link_remove(&resource->in_scan);
    rst_free(resource);
    return NULL;
}

rst_resource *rst_cache_get(rst_resources *resources, const rst_resource_kind *kind, void *layer,
                            const char *path, bool *is_new)
{
    uint64_t key = rst_file_key(resources->base, path);
    rst_resource *resource = fresh_or_dropped(look_up(resources, kind, path, key));
    *is_new = !resource;
    resources->cache_hits += !*is_new;
    return resource ? resource : add(resources, kind, layer, path, key);
}

rst_resource *rst_cache_add_successor(const rst_resource *old)
{
    rst_resource *successor = add(old->resources, old->kind, old->layer, old->path, old->file.key);
    if (successor)
        successor->is_successor = true;
    return successor;
}

void rst_cache_admit(rst_resource *successor)
{
    rst_resource *found =
        look_up(successor->resources, successor->kind, successor->path, successor->file.key);
    if (found)
        rst_cache_drop(found);
    successor->is_successor = false;
}

bool rst_acquire(rst_resources *resources, const rst_resource_kind *kind, void *layer, const char *path,
                 rst_use *use, rst_task *waiter)
{
    bool is_new;
    rst_resource *resource = rst_cache_get(resources, kind, layer, path, &is_new);
    if (resource && is_new)
        rst_resource_start(resource, use, waiter);
    else if (resource)
        rst_use_begin(use, resource, waiter);
    return resource != NULL;
}

/* One whose files cannot all lead back to it could not be forgotten, so it is not found again. */
void rst_cache_record_files(rst_resource *reader)
{
    rst_resource *resource = reader->product;
    rst_resources *resources = resource->resources;
    bool is_recorded = is_indexed(resource) && !reader->has_unrecorded_file;
    for (rst_file_link *link; (link = reader->new_files);) {
        reader->new_files = link->next;
        link->resource = resource;
        link->next = resource->file.next;
        resource->file.next = link;
        is_recorded =
            is_recorded &&
            !rst_file_index_was_forgotten(&resources->index, link->key, reader->forgets_at_launch) &&
            rst_file_index_add(resources->base, &resources->index, link, false);
    }
    if (!is_recorded)
        rst_cache_remove(resource);
    resource->has_lost_file |= reader->has_unrecorded_file;
    resource->cut_parts += reader->job_code == ROOST_OK ? reader->job_cut_parts : 0;
    /* The wishes since the job was made could not know of its files. */
    if (reader->seen_wishes < resource->seen_wishes) {
        resource->seen_wishes = reader->seen_wishes;
        rst_reload_revisit(resource);
    }
}

void rst_cache_forget(rst_resources *resources, const char *path)
{
    if (!path) {
        resources->cache.epoch++;
        rst_cache_trim(resources);
        return;
    }
    uint64_t key = rst_file_key(resources->base, path);
    rst_file_index_note_forgotten(&resources->index, key);
    for (rst_file_link *link = rst_file_index_first(&resources->index, key); link;) {
        bool is_dropped = can_be_forgotten(link->resource);
        if (is_dropped)
            rst_cache_drop(link->resource);
        /* Dropping takes any number of links out of the ring, so the walk starts again. */
        rst_file_link *first = rst_file_index_first(&resources->index, key);
        link = is_dropped ? first : rst_file_index_next(first, link);
    }
}

static void set_dependencies_inactive(rst_resource *resource, bool is_inactive)
{
    resource->has_inactive_dependencies = is_inactive;
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        rst_use *use = &resource->dependencies[i];
        if (!use->resource)
            continue;
        use->is_inactive = is_inactive;
        use->resource->active_users += is_inactive ? UINT32_MAX : 1;
        rst_cache_recount(use->resource);
    }
}

void rst_cache_recount(rst_resource *resource)
{
    if (resource->state == RST_SETTLED && resource->has_inactive_dependencies != !resource->active_users)
        set_dependencies_inactive(resource, !resource->active_users);
    rst_cache *cache = &resource->resources->cache;
    cache->bytes -= resource->cached_bytes;
    resource->cached_bytes = 0;
    if (resource->active_users || resource->state != RST_SETTLED || resource->code != ROOST_OK)
        return;
    resource->cached_bytes = rst_block_size(resource) + rst_block_size(resource->payload) +
                             (resource->kind->extra_bytes ? resource->kind->extra_bytes(resource) : 0);
    cache->bytes += resource->cached_bytes;
    rst_cache_review(resource->resources);
}

static bool has_loading_part(const rst_resource *resource)
{
    for (uint32_t i = 0; i < resource->dependency_count; i++)
        if (resource->dependencies[i].resource && resource->dependencies[i].resource->state == RST_LOADING)
            return true;
    return false;
}

bool rst_cache_keep(rst_resource *resource, bool is_oldest)
{
    rst_resources *resources = resource->resources;
    if (!resource->kind->is_cached || resource->state != RST_SETTLED || resources->base->is_closing ||
        resource->is_successor || !rst_cache_is_current(resource) || has_loading_part(resource))
        return false;
    if (resource->code != ROOST_OK)
        rst_resource_drop_dependencies(resource); /* failures are kept apart from `cache_mb` */
    rst_link *list = resource->code == ROOST_OK ? &resources->cache.unused : &resources->cache.failures;
    (is_oldest ? rst_list_prepend : rst_list_append)(list, &resource->unused);
    resources->cache.failure_count += resource->code != ROOST_OK;
    rst_cache_recount(resource);
    rst_cache_review(resources);
    return true;
}

void rst_cache_revive(rst_resource *resource)
{
    if (rst_link_is_listed(&resource->unused))
        leave_lists(resource);
}

bool rst_cache_is_empty(const rst_cache *cache)
{
    return rst_list_is_empty(&cache->unused) && rst_list_is_empty(&cache->failures);
}

static void evict_from(rst_link *list)
{
    rst_cache_drop(RST_OWNER(list->next, rst_resource, unused));
}

void rst_cache_evict_oldest(rst_cache *cache)
{
    evict_from(rst_list_is_empty(&cache->unused) ? &cache->failures : &cache->unused);
}

/* The list to evict from, or NULL. */
static rst_link *list_over_limit(rst_resources *resources)
{
    rst_cache *cache = &resources->cache;
    if (cache->failure_count > (cache->is_trimming ? 0 : RST_MOST_REMEMBERED_FAILURES))
        return &cache->failures;
    if (rst_list_is_empty(&cache->unused))
        return NULL;
    bool is_over =
        cache->bytes > (size_t)resources->base->settings.cache_mb << 20 || rst_pressure_is_high(resources);
    return is_over || cache->is_trimming || cache->is_suspended ? &cache->unused : NULL;
}

static void evict(rst_task *task)
{
    rst_resources *resources = RST_OWNER(task, rst_resources, cache.eviction);
    const rst_queue *releases = &resources->tasks->lanes[ROOST_LANE_RELEASE];
    rst_link *list = list_over_limit(resources);
    if (list) {
        evict_from(list);
    } else if (resources->cache.is_trimming && releases->count > 1) {
        /* What is still being unloaded will come to the cache too. */
        if (releases->paused_levels)
            rst_yield_to_renderer(resources->tasks, task);
        else
            rst_schedule(resources->tasks, task, task->step);
    } else {
        resources->cache.is_trimming = false;
        rst_park(task);
    }
}

void rst_cache_review(rst_resources *resources)
{
    static const rst_step step = {evict, ROOST_LANE_RELEASE, &rst_bookkeeping_cost};
    rst_cache *cache = &resources->cache;
    if (!cache->eviction.entry.queue && (cache->is_trimming || list_over_limit(resources)))
        rst_schedule(resources->tasks, &cache->eviction, &step);
}

void rst_cache_trim(rst_resources *resources)
{
    resources->cache.is_trimming = true;
    rst_cache_review(resources);
}
