/* Finding out what holds a task or a resource up. */
#include "resources/resources.h"
#include "tasks/lanes.h"

bool rst_explain_task(const rst_resources *resources, const rst_task *task, roost_status *status)
{
    const rst_queue *queue = task->entry.queue;
    if (!queue)
        return false;
    status->path = task->path;
    if (queue == &resources->pressure.jobs || queue == &resources->pressure.tasks) {
        status->waits_for = ROOST_WAIT_MEMORY;
        return true;
    }
    roost_wait limit = rst_lane_limit(resources->tasks, task->step->lane);
    status->lane = task->step->lane;
    status->waits_for = limit == ROOST_WAIT_NOTHING ? ROOST_WAIT_FRAME : limit;
    return true;
}

static const rst_resource *first_awaited(const rst_resource *resource)
{
    for (uint32_t i = 0; i < resource->dependency_count; i++)
        if (rst_link_is_listed(&resource->dependencies[i].waiting))
            return resource->dependencies[i].resource;
    return NULL;
}

void rst_explain_resource(const rst_resource *resource, roost_status *status)
{
    for (; resource && resource->state == RST_LOADING; resource = first_awaited(resource)) {
        if (rst_explain_task(resource->resources, &resource->async.task, status))
            return;
        status->path = resource->path;
        if (rst_link_is_listed(&resource->retry)) {
            status->waits_for = ROOST_WAIT_FILE;
            return;
        }
        if (resource->is_in_flight) {
            bool has_started = atomic_load(&resource->async.job.state) == RST_JOB_STARTED;
            status->waits_for = has_started ? ROOST_WAIT_FILE : ROOST_WAIT_WORKER;
            return;
        }
        if (resource->kind->explain)
            resource->kind->explain(resource, status);
    }
}
