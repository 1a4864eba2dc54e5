/* Holding a resource, waiting for it, and lending it a priority. */
#include "resources/resources.h"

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

static void notify(rst_task *task)
{
    rst_resource *resource = RST_OWNER(task, rst_resource, notifier);
    if (resource->state == RST_SETTLED) {
        rst_wake_waiters(resource);
    } else if (resource->notify_cursor < resource->dependency_count) {
        for (unsigned i = 0; i < RST_ITEMS_A_STEP && resource->notify_cursor < resource->dependency_count;
             i++)
            rst_use_reorder(&resource->dependencies[resource->notify_cursor++]);
    } else if (!resource->kind->reorder || resource->kind->reorder(resource, &resource->reorder_cursor)) {
        rst_park(task);
    }
}

static const rst_step notify_step = {notify, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};

void rst_wake_waiters(rst_resource *resource)
{
    rst_tasks *tasks = resource->resources->tasks;
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && resource->waiter_count; i++) {
        rst_use *use = use_of(resource->waiters.next);
        stop_waiting(use);
        if (!use->waiter->awaited)
            rst_schedule_once(tasks, use->waiter, use->waiter->step);
    }
    if (resource->waiter_count)
        rst_schedule(tasks, &resource->notifier, &notify_step);
    else
        rst_park(&resource->notifier);
}

static void set_level(rst_resource *resource, uint8_t level)
{
    rst_tasks *tasks = resource->resources->tasks;
    if (resource->state != RST_LOADING || level == rst_resource_level(resource))
        return;
    rst_queue_set_level(&resource->async.task.entry, level);
    if (resource->is_in_flight)
        rst_pool_reorder(tasks->pool, &resource->async.job, level);
    if (resource->dependency_count || resource->kind->reorder) {
        resource->notify_cursor = resource->reorder_cursor = 0;
        rst_schedule(tasks, &resource->notifier, &notify_step);
    }
    rst_announce_work(tasks);
}

static void review_level(rst_resource *resource)
{
    if (resource->state != RST_LOADING || !resource->waiter_count ||
        resource->waiter_count > MOST_WAITERS_REVIEWED)
        return;
    uint8_t level = RST_LEVEL_LAST;
    for (rst_link *link = resource->waiters.next; link != &resource->waiters; link = link->next)
        if (use_of(link)->waiter->entry.level < level)
            level = use_of(link)->waiter->entry.level;
    set_level(resource, level);
}

void rst_use_reorder(rst_use *use)
{
    if (!rst_link_is_listed(&use->waiting))
        return;
    if (use->waiter->entry.level < rst_resource_level(use->resource))
        set_level(use->resource, use->waiter->entry.level);
    else
        review_level(use->resource);
}

void rst_use_begin(rst_use *use, rst_resource *resource, rst_task *waiter)
{
    *use = (rst_use){.resource = resource, .waiter = waiter};
    resource->active_users++;
    resource->required_uses++;
    if (!resource->users++)
        rst_cache_revive(resource);
    rst_cache_recount(resource);
    if (!waiter || resource->state != RST_LOADING)
        return;
    rst_list_append(&resource->waiters, &use->waiting);
    resource->waiter_count++;
    waiter->awaited++;
    if (waiter->entry.level < rst_resource_level(resource))
        set_level(resource, waiter->entry.level);
}

void rst_use_move(rst_use *use, rst_resource *resource)
{
    rst_use before = *use; /* it may be all that holds the other */
    rst_use_begin(use, resource, NULL);
    rst_use_end(&before);
}

void rst_use_make_optional(const rst_use *use)
{
    use->resource->required_uses--;
}

void rst_use_end(rst_use *use)
{
    rst_resource *resource = use->resource;
    if (!resource)
        return;
    bool was_waiting = rst_link_is_listed(&use->waiting);
    bool was_inactive = use->is_inactive;
    if (was_waiting)
        stop_waiting(use);
    *use = (rst_use){0};
    resource->active_users -= !was_inactive;
    if (--resource->users) {
        if (was_waiting)
            review_level(resource);
        rst_cache_recount(resource);
    } else if (!rst_cache_keep(resource, was_inactive)) {
        rst_resource_kill(resource);
    }
}
