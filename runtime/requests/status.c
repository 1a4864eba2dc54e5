#include "requests/status.h"

#include "core/streamer.h"

bool rst_explain_task(const roost_streamer *s, const rst_task *task, roost_status *status)
{
    const rst_queue *queue = task->entry.queue;
    if (!queue)
        return false;
    status->path = task->path;
    if (queue == &s->pressure.jobs || queue == &s->pressure.tasks) {
        status->waits_for = ROOST_WAIT_MEMORY;
        return true;
    }
    roost_wait limit = rst_lane_limit(s, task->step->lane);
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

void rst_explain_resource(const roost_streamer *s, const rst_resource *resource, roost_status *status)
{
    for (; resource && resource->state == RST_LOADING; resource = first_awaited(resource)) {
        if (rst_explain_task(s, &resource->errand.task, status))
            return;
        status->path = resource->path;
        if (resource->is_in_flight) {
            bool has_started = atomic_load(&resource->errand.job.state) == RST_JOB_STARTED;
            status->waits_for = has_started ? ROOST_WAIT_FILE : ROOST_WAIT_WORKER;
            return;
        }
        if (resource->kind->explain)
            resource->kind->explain(s, resource, status);
    }
}

const roost_status *roost_get_status(roost_streamer *streamer, roost_request request)
{
    const rst_request *found = rst_request_find(streamer, request);
    if (!found)
        return NULL;
    roost_status *status = &streamer->status;
    uint64_t until_ns = found->is_answered ? found->answered_ns : rst_now_ns(streamer);
    *status = (roost_status){
        .path = "", .waited_ms = until_ns > found->asked_ns ? (double)(until_ns - found->asked_ns) / 1e6 : 0};
    if (found->is_answered) {
        status->stage = found->code == ROOST_OK ? ROOST_STAGE_COMPLETE : ROOST_STAGE_FAILED;
        status->progress = 1;
        return status;
    }
    const rst_resource *subject = found->subject;
    status->progress = (float)subject->progress / RST_PROGRESS_WHOLE;
    status->waits_for = ROOST_WAIT_FRAME;
    if (!rst_explain_task(streamer, &found->task, status))
        rst_explain_resource(streamer, found->keys.resource ? found->keys.resource : subject, status);
    bool has_begun = subject->stage != ROOST_STAGE_READING || subject->state != RST_LOADING ||
                     status->waits_for == ROOST_WAIT_FILE;
    status->stage = has_begun ? subject->stage : ROOST_STAGE_QUEUED;
    return status;
}

static float overall_progress(const rst_requests *requests)
{
    if (!requests->pending)
        return 1;
    double done = (double)(requests->made - requests->pending) +
                  (double)requests->partial_progress / RST_PROGRESS_WHOLE;
    return (float)(done / (double)requests->made);
}

const roost_stats *roost_get_stats(roost_streamer *streamer)
{
    roost_stats *stats = &streamer->stats;
    rst_memory_totals memory = rst_memory_measure(streamer->memory);
    stats->progress = overall_progress(&streamer->requests);
    stats->pending_requests = streamer->requests.pending;
    stats->tiles = streamer->tallies[RST_TALLY_TILES];
    stats->models = streamer->tallies[RST_TALLY_MODELS];
    stats->textures = streamer->tallies[RST_TALLY_TEXTURES];
    stats->placements = rst_counts_of(streamer->scene.placements);
    stats->memory_bytes = memory.used;
    stats->peak_memory_bytes = memory.peak;
    stats->cache_bytes = streamer->cache.bytes;
    stats->allocations = memory.allocations;
    return stats;
}

const char *roost_wait_name(roost_wait wait)
{
    static const char *const names[] = {
        [ROOST_WAIT_NOTHING] = "nothing",
        [ROOST_WAIT_FRAME] = "the next frame",
        [ROOST_WAIT_TIME] = "the time budget",
        [ROOST_WAIT_PERMITS] = "a lane's permits",
        [ROOST_WAIT_UPLOAD_BYTES] = "the upload budget",
        [ROOST_WAIT_RENDERER] = "the renderer",
        [ROOST_WAIT_WORKER] = "a worker",
        [ROOST_WAIT_FILE] = "a file",
        [ROOST_WAIT_MEMORY] = "memory",
        [ROOST_WAIT_PROVIDER] = "the animation provider",
    };
    return (size_t)wait < sizeof names / sizeof *names ? names[wait] : "unknown";
}
