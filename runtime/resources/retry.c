#include "resources/resources.h"

static const uint64_t delays_ns[RST_RETRIES] = {20000000, 100000000, 500000000};

bool rst_retry_later(rst_resource *resource)
{
    rst_resources *resources = resource->resources;
    bool may_pass = resource->job_code == ROOST_IO_ERROR || resource->job_code == ROOST_NO_MEMORY;
    if (!may_pass || !rst_retry_is_left(resource) || resources->base->is_closing)
        return false;
    rst_free(resource->failure);
    resource->failure = NULL;
    resource->retry_at_ns = resources->tasks->budget.now_ns + delays_ns[resource->retry_count];
    rst_list_append(&resources->retries.waiting[resource->retry_count++], &resource->retry);
    resources->retries.count++;
    return true;
}

void rst_retry_cancel(rst_resource *resource)
{
    resource->resources->retries.count -= rst_link_is_listed(&resource->retry);
    rst_link_remove(&resource->retry);
}

static rst_resource *next_due(const rst_retries *retries)
{
    rst_resource *next = NULL;
    for (const rst_link *list = retries->waiting; list < retries->waiting + RST_RETRIES; list++) {
        rst_resource *first = rst_list_is_empty(list) ? NULL : RST_OWNER(list->next, rst_resource, retry);
        if (first && (!next || first->retry_at_ns < next->retry_at_ns))
            next = first;
    }
    return next;
}

uint64_t rst_retries_ns_to_next(const rst_resources *resources)
{
    uint64_t now_ns = rst_now_ns(resources->base);
    const rst_resource *next = next_due(&resources->retries);
    return next && next->retry_at_ns > now_ns ? next->retry_at_ns - now_ns : 0;
}

static void submit_due(rst_task *task)
{
    rst_resources *resources = RST_OWNER(task, rst_resources, retries.task);
    for (unsigned i = 0; i < RST_ITEMS_A_STEP; i++) {
        rst_resource *next = next_due(&resources->retries);
        if (!next || (next->retry_at_ns > resources->tasks->budget.now_ns && !resources->base->is_closing)) {
            rst_park(task);
            return;
        }
        rst_retry_cancel(next);
        rst_work_submit(next);
    }
}

void rst_retries_review(rst_resources *resources)
{
    static const rst_step step = {submit_due, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (resources->retries.count && (resources->base->is_closing || !rst_retries_ns_to_next(resources)))
        rst_schedule_once(resources->tasks, &resources->retries.task, &step);
}

void rst_retries_hurry(rst_resources *resources)
{
    rst_resource *next = next_due(&resources->retries);
    if (next)
        next->retry_at_ns = 0;
}
