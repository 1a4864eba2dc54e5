/* A resource's life: created, loading, settled, destroyed. */
#include "resources/resources.h"

#include <roost/m2/checked.h>

#include <string.h>

void rst_resources_init(rst_resources *resources, rst_tasks *tasks, rst_files *files)
{
    resources->base = tasks->base;
    resources->tasks = tasks;
    resources->files = files;
    rst_list_init(&resources->cache.unused);
    rst_list_init(&resources->cache.failures);
    rst_list_init(&resources->reloads.visited);
    rst_list_init(&resources->reloads.unvisited);
    resources->reloads.scan.entry.level = RST_LEVEL_DEFAULT;
    rst_queue_init(&resources->pressure.tasks);
    rst_queue_init(&resources->pressure.jobs);
    resources->pressure.room_epoch = 1;
    for (unsigned i = 0; i < RST_RETRIES; i++)
        rst_list_init(&resources->retries.waiting[i]);
    resources->cache.eviction.entry.level = resources->pressure.relief.entry.level = RST_LEVEL_EVICT;
}

/* The block is zeroed, and has room for the path after the kind's struct. */
static rst_resource *init(void *block, rst_resources *resources, const rst_resource_kind *kind, void *layer,
                          const char *path)
{
    rst_resource *resource = block;
    resource->resources = resources;
    resource->layer = layer;
    resource->kind = kind;
    resource->product = kind->is_file ? resource : NULL;
    resource->path = memcpy((char *)resource + kind->size, path, strlen(path) + 1);
    resource->async.task.path = resource->notifier.path = resource->path;
    resource->async.task.entry.level = RST_LEVEL_DEFAULT;
    resource->stage = ROOST_STAGE_READING;
    rst_list_init(&resource->waiters);
    return resource;
}

rst_resource *rst_resource_create(rst_resources *resources, const rst_resource_kind *kind, void *layer,
                                  const char *path)
{
    void *block = rst_main_alloc_zeroed(resources->base, kind->size + strlen(path) + 1);
    if (!block)
        return NULL;
    rst_resource *resource = init(block, resources, kind, layer, path);
    resources->counts[kind->counter]++;
    resource->seen_wishes = resources->reloads.wish_count;
    if (kind->reloader)
        rst_list_append(&resources->reloads.visited, &resource->in_scan);
    return resource;
}

rst_resource *rst_part_alloc(rst_work *work, const rst_resource_kind *kind)
{
    const rst_resource *whole = work->resource;
    void *block = rst_checked_alloc(&work->context, whole->path, kind->size + strlen(whole->path) + 1);
    return block ? init(memset(block, 0, kind->size), whole->resources, kind, whole->layer, whole->path)
                 : NULL;
}

rst_resource *rst_part_free(rst_work *work, rst_resource *part)
{
    work->context.free(work->context.user, part ? part->payload : NULL);
    work->context.free(work->context.user, part);
    return NULL;
}

void rst_part_start(rst_resource *part, const rst_resource *whole, rst_use *use)
{
    part->resources->counts[part->kind->counter]++;
    part->async.task.entry.level = rst_resource_level(whole);
    rst_resource_start(part, use, NULL);
}

void rst_resource_start(rst_resource *resource, rst_use *use, rst_task *waiter)
{
    if (waiter)
        resource->async.task.entry.level = waiter->entry.level;
    rst_use_begin(use, resource, waiter);
    if (resource->kind->start)
        resource->kind->start(resource);
    else
        rst_work_submit(resource);
}

void rst_resource_continue(rst_resource *resource, const rst_step *step)
{
    if (resource->state == RST_LOADING)
        rst_schedule(resource->resources->tasks, &resource->async.task, step);
}

void rst_resource_await(rst_resource *resource, const rst_step *step)
{
    if (resource->state == RST_LOADING)
        rst_await(resource->resources->tasks, &resource->async.task, step);
}

void rst_resource_settle(rst_resource *resource, roost_code code)
{
    if (resource->state != RST_LOADING)
        return;
    resource->state = RST_SETTLED;
    resource->code = code;
    if (code == ROOST_NO_MEMORY)
        resource->shortage = resource->resources->pressure.room_epoch;
    rst_park(&resource->async.task);
    if (!rst_is_verdict(code))
        rst_cache_remove(resource);
    rst_cache_recount(resource);
    rst_wake_waiters(resource);
    rst_reload_revisit(resource);
}

void rst_resource_fail(rst_resource *resource, const roost_error *error)
{
    if (resource->state != RST_LOADING)
        return;
    if (!resource->failure)
        resource->failure = rst_message_save(resource->resources->base, error);
    rst_resource_settle(resource, error->code);
    bool is_expected = error->code == ROOST_NOT_FOUND && !resource->required_uses;
    if (!is_expected && !(resource->kind->is_silent && rst_is_verdict(error->code)))
        rst_log(resource->resources->base, ROOST_LOG_ERROR, resource->path, error);
}

void rst_resource_drop_dependencies(rst_resource *resource)
{
    while (resource->dependency_count)
        rst_use_end(&resource->dependencies[--resource->dependency_count]);
}

void rst_resource_hold_or_fail(rst_resource *resource)
{
    if (rst_pressure_hold_task(resource->resources, &resource->async.task))
        return;
    roost_error error;
    rst_describe_refusal(resource->resources->base, resource->path, &error);
    rst_resource_drop_dependencies(resource);
    rst_resource_fail(resource, &error);
}

void rst_resource_describe(const rst_resource *resource, roost_error *error)
{
    if (resource->failure)
        rst_fail(error, resource->code, "%s", resource->failure->text);
    else
        rst_fail(error, resource->code, "%s: %s; memory_mb left no room to say more", resource->path,
                 roost_code_name(resource->code));
}

void rst_resource_set_progress(rst_resource *resource, uint64_t done, uint64_t total)
{
    uint32_t progress = (uint32_t)(done * RST_PROGRESS_WHOLE / total);
    if (resource->is_in_progress)
        resource->resources->partial_progress += progress - resource->progress;
    resource->progress = progress;
}

void rst_resource_retire_progress(rst_resource *resource)
{
    if (resource->is_in_progress)
        resource->resources->partial_progress -= resource->progress;
    resource->is_in_progress = false;
}

static void free_record(rst_resource *resource)
{
    for (rst_file_link *link; (link = resource->file.next); rst_free(link))
        resource->file.next = link->next;
    rst_free(resource);
}

void rst_resource_unpin(rst_resource *resource)
{
    if (!--resource->pins && resource->state == RST_DESTROYED)
        free_record(resource);
}

static void destroy(rst_task *task)
{
    rst_resource *resource = rst_resource_of(task);
    rst_tasks *tasks = resource->resources->tasks;
    bool has_own_steps = resource->state == RST_DYING && resource->kind->destroy;
    if (has_own_steps ? !resource->kind->destroy(resource) : !rst_admit_bookkeeping(tasks))
        return;
    resource->state = RST_EMPTIED;
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && resource->dependency_count; i++)
        rst_use_end(&resource->dependencies[--resource->dependency_count]);
    if (resource->dependency_count)
        return;
    rst_park(task);
    rst_discard(tasks, resource->payload);
    rst_free(resource->failure);
    resource->resources->counts[resource->kind->counter]--;
    rst_free(resource->reload);
    resource->reload = NULL;
    if (resource->reader)
        rst_resource_unpin(resource->reader);
    resource->state = RST_DESTROYED;
    if (!resource->pins)
        free_record(resource);
}

static const rst_step destroy_step = {destroy, ROOST_LANE_RELEASE, NULL};

/* A tile that is still loading goes first, since its end cancels the workers' jobs. */
static uint8_t level_of_end(const rst_resource *resource)
{
    if (!resource->kind->is_unloaded_first)
        return RST_LEVEL_DESTROY;
    return resource->state == RST_LOADING ? RST_LEVEL_URGENT : RST_LEVEL_UNLOAD;
}

void rst_resource_kill(rst_resource *resource)
{
    rst_tasks *tasks = resource->resources->tasks;
    rst_task *task = &resource->async.task;
    rst_queue_set_level(&task->entry, level_of_end(resource));
    resource->state = RST_DYING;
    rst_park(&resource->notifier);
    rst_retry_cancel(resource);
    rst_link_remove(&resource->in_scan);
    if (resource->reload)
        rst_reload_cancel(resource);
    rst_cache_remove(resource);
    rst_cache_recount(resource);
    rst_resource_retire_progress(resource);
    if (resource->is_in_flight) {
        rst_pool_cancel(tasks->pool, &resource->async.job);
        rst_announce_work(tasks);
    } else {
        rst_schedule(tasks, task, &destroy_step);
    }
}
