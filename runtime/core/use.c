/* Holding a resource, waiting for it, and lending it a priority. */
#include "core/streamer.h"

/* A resource with more waiters only ever becomes more urgent, so that no call has to visit them all. */
#define MOST_WAITERS_REVIEWED 32U

static rst_use *use_of(rst_link *link)
{
    return RST_OWNER(link, rst_use, waiting);
}

static void stop_waiting(rst_use *use)
{
    rst_link_remove(&use->waiting);
    use->resource->waiter_count--;
    use->waiter->awaited--;
}

static void relay(roost_streamer *s, rst_task *task)
{
    rst_resource *resource = RST_OWNER(task, rst_resource, relay);
    if (resource->state == RST_SETTLED) {
        rst_wake_waiters(s, resource);
    } else if (resource->relay_cursor < resource->dependency_count) {
        for (unsigned i = 0; i < RST_CHORE_SLICE && resource->relay_cursor < resource->dependency_count; i++)
            rst_use_reorder(s, &resource->dependencies[resource->relay_cursor++]);
    } else if (!resource->kind->reorder || resource->kind->reorder(s, resource, &resource->reorder_cursor)) {
        rst_park(task);
    }
}

static const rst_step relay_step = {relay, ROOST_LANE_MAILBOX, RST_COST_CHORE};

void rst_wake_waiters(roost_streamer *s, rst_resource *resource)
{
    for (unsigned i = 0; i < RST_CHORE_SLICE && resource->waiter_count; i++) {
        rst_use *use = use_of(resource->waiters.next);
        stop_waiting(use);
        if (!use->waiter->awaited && !rst_task_is_queued(use->waiter))
            rst_schedule(s, use->waiter, use->waiter->step);
    }
    if (resource->waiter_count)
        rst_schedule(s, &resource->relay, &relay_step);
    else
        rst_park(&resource->relay);
}

static void set_level(roost_streamer *s, rst_resource *resource, uint8_t level)
{
    if (resource->state != RST_LOADING || level == rst_resource_level(resource))
        return;
    rst_queue_set_level(&resource->errand.task.entry, level);
    if (resource->is_in_flight)
        rst_pool_reorder(s->pool, &resource->errand.job, level);
    if (resource->dependency_count || resource->kind->reorder) {
        resource->relay_cursor = resource->reorder_cursor = 0;
        rst_schedule(s, &resource->relay, &relay_step);
    }
    rst_announce_work(s);
}

static void review_level(roost_streamer *s, rst_resource *resource)
{
    if (resource->state != RST_LOADING || !resource->waiter_count ||
        resource->waiter_count > MOST_WAITERS_REVIEWED)
        return;
    uint8_t level = RST_LEVEL_LAST;
    for (rst_link *link = resource->waiters.next; link != &resource->waiters; link = link->next)
        if (use_of(link)->waiter->entry.level < level)
            level = use_of(link)->waiter->entry.level;
    set_level(s, resource, level);
}

void rst_use_reorder(roost_streamer *s, rst_use *use)
{
    if (!rst_link_is_listed(&use->waiting))
        return;
    if (use->waiter->entry.level < rst_resource_level(use->resource))
        set_level(s, use->resource, use->waiter->entry.level);
    else
        review_level(s, use->resource);
}

void rst_use_begin(roost_streamer *s, rst_use *use, rst_resource *resource, rst_task *waiter)
{
    *use = (rst_use){.resource = resource, .waiter = waiter};
    resource->awake_users++;
    if (!resource->users++)
        rst_cache_revive(s, resource);
    rst_cache_recount(s, resource);
    if (!waiter || resource->state != RST_LOADING)
        return;
    rst_list_append(&resource->waiters, &use->waiting);
    resource->waiter_count++;
    waiter->awaited++;
    if (waiter->entry.level < rst_resource_level(resource))
        set_level(s, resource, waiter->entry.level);
}

void rst_use_end(roost_streamer *s, rst_use *use)
{
    rst_resource *resource = use->resource;
    if (!resource)
        return;
    bool was_waiting = rst_link_is_listed(&use->waiting);
    bool was_dormant = use->is_dormant;
    if (was_waiting)
        stop_waiting(use);
    *use = (rst_use){0};
    resource->awake_users -= !was_dormant;
    if (--resource->users) {
        if (was_waiting)
            review_level(s, resource);
        rst_cache_recount(s, resource);
    } else if (!rst_cache_keep(s, resource, was_dormant)) {
        rst_resource_kill(s, resource);
    }
}
