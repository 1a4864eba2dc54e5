/* A resource's life: created, loading, settled, destroyed. */
#include "core/streamer.h"
#include "core/work.h"

#include <string.h>

rst_resource *rst_resource_create(roost_streamer *s, const rst_kind *kind, const char *path)
{
    size_t path_size = strlen(path) + 1;
    rst_resource *resource = rst_main_alloc_zeroed(s, kind->size + path_size);
    if (!resource)
        return NULL;
    resource->streamer = s;
    resource->kind = kind;
    resource->path = memcpy((char *)resource + kind->size, path, path_size);
    resource->errand.task.path = resource->relay.path = resource->path;
    resource->errand.task.entry.level = RST_LEVEL_DEFAULT;
    resource->stage = ROOST_STAGE_READING;
    rst_list_init(&resource->waiters);
    s->tallies[kind->tally]++;
    return resource;
}

void rst_resource_start(roost_streamer *s, rst_resource *resource, rst_use *use, rst_task *waiter)
{
    if (waiter)
        resource->errand.task.entry.level = waiter->entry.level;
    rst_use_begin(s, use, resource, waiter);
    if (resource->kind->start)
        resource->kind->start(s, resource);
    else
        rst_work_submit(s, resource);
}

void rst_resource_continue(roost_streamer *s, rst_resource *resource, const rst_step *step)
{
    if (resource->state == RST_LOADING)
        rst_schedule(s, &resource->errand.task, step);
}

void rst_resource_await(roost_streamer *s, rst_resource *resource, const rst_step *step)
{
    if (resource->state == RST_LOADING)
        rst_await(s, &resource->errand.task, step);
}

/* Any other failure may pass, so it is not remembered. */
static bool is_verdict_on_file(roost_code code)
{
    return code == ROOST_OK || (code >= ROOST_NOT_FOUND && code <= ROOST_OVER_LIMIT) || code == ROOST_INVALID;
}

void rst_resource_settle(roost_streamer *s, rst_resource *resource, roost_code code)
{
    if (resource->state != RST_LOADING)
        return;
    resource->state = RST_SETTLED;
    resource->code = code;
    rst_park(&resource->errand.task);
    if (!is_verdict_on_file(code))
        rst_cache_unlist(s, resource);
    rst_cache_recount(s, resource);
    rst_wake_waiters(s, resource);
}

void rst_resource_fail(roost_streamer *s, rst_resource *resource, const roost_error *error)
{
    if (resource->state != RST_LOADING)
        return;
    if (!resource->failure)
        resource->failure = rst_note_make(s->memory, error);
    rst_resource_settle(s, resource, error->code);
    rst_log(s, ROOST_LOG_ERROR, resource->path, error);
}

void rst_resource_drop_dependencies(roost_streamer *s, rst_resource *resource)
{
    while (resource->dependency_count)
        rst_use_end(s, &resource->dependencies[--resource->dependency_count]);
}

void rst_resource_hold_or_fail(roost_streamer *s, rst_resource *resource)
{
    if (rst_pressure_hold_task(s, &resource->errand.task))
        return;
    roost_error error;
    rst_pressure_describe(s, resource->path, &error);
    rst_resource_drop_dependencies(s, resource);
    rst_resource_fail(s, resource, &error);
}

void rst_resource_describe(const rst_resource *resource, roost_error *error)
{
    if (resource->failure)
        rst_fail(error, resource->code, "%s", resource->failure->text);
    else
        rst_fail(error, resource->code, "%s: %s; memory_mb left no room to say more", resource->path,
                 roost_code_name(resource->code));
}

void rst_resource_advance(roost_streamer *s, rst_resource *resource, uint64_t done, uint64_t total)
{
    uint32_t progress = (uint32_t)(done * RST_PROGRESS_WHOLE / total);
    if (resource->is_in_progress)
        s->requests.partial_progress += progress - resource->progress;
    resource->progress = progress;
}

void rst_resource_retire_progress(roost_streamer *s, rst_resource *resource)
{
    if (resource->is_in_progress)
        s->requests.partial_progress -= resource->progress;
    resource->is_in_progress = false;
}

void rst_resource_unpin(rst_resource *resource)
{
    if (!--resource->pins && resource->state == RST_DESTROYED)
        rst_free(resource);
}

static void destroy(roost_streamer *s, rst_task *task)
{
    rst_resource *resource = rst_resource_of(task);
    bool is_dismantling = resource->state == RST_DYING && resource->kind->dismantle;
    if (is_dismantling ? !resource->kind->dismantle(s, resource) : !rst_admit(s, RST_COST_CHORE, 1, 1))
        return;
    resource->state = RST_DISMANTLED;
    for (unsigned i = 0; i < RST_CHORE_SLICE && resource->dependency_count; i++)
        rst_use_end(s, &resource->dependencies[--resource->dependency_count]);
    if (resource->dependency_count)
        return;
    rst_park(task);
    rst_discard(s, resource->payload);
    rst_free(resource->failure);
    s->tallies[resource->kind->tally]--;
    resource->state = RST_DESTROYED;
    if (!resource->pins)
        rst_free(resource);
}

static const rst_step destroy_step = {destroy, ROOST_LANE_RELEASE, RST_ADMITS_ITSELF};

/* A tile that is still loading goes first, since its end cancels the workers' jobs. */
static uint8_t level_of_end(const rst_resource *resource)
{
    if (resource->kind->tally != RST_TALLY_TILES)
        return RST_LEVEL_DESTROY;
    return resource->state == RST_LOADING ? RST_LEVEL_URGENT : RST_LEVEL_UNLOAD;
}

void rst_resource_kill(roost_streamer *s, rst_resource *resource)
{
    rst_task *task = &resource->errand.task;
    rst_queue_set_level(&task->entry, level_of_end(resource));
    resource->state = RST_DYING;
    rst_park(&resource->relay);
    rst_cache_unlist(s, resource);
    rst_cache_recount(s, resource);
    rst_resource_retire_progress(s, resource);
    if (resource->is_in_flight) {
        rst_pool_cancel(s->pool, &resource->errand.job);
        rst_announce_work(s);
    } else {
        rst_schedule(s, task, &destroy_step);
    }
}
