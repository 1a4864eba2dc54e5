#include "api/streamer.h"

const roost_status *roost_get_status(roost_streamer *streamer, roost_request request)
{
    const rst_request *found = rst_request_find(&streamer->requests, request);
    if (!found)
        return NULL;
    roost_status *status = &streamer->status;
    uint64_t until_ns = found->is_answered ? found->answered_ns : rst_now_ns(&streamer->base);
    *status = (roost_status){
        .path = "", .waited_ms = until_ns > found->asked_ns ? (double)(until_ns - found->asked_ns) / 1e6 : 0};
    status->complete_content = rst_tile_complete_content(found->subject);
    if (found->is_answered) {
        status->stage = found->code == ROOST_OK ? ROOST_STAGE_COMPLETE : ROOST_STAGE_FAILED;
        status->progress = 1;
        return status;
    }
    const rst_resource *subject = found->subject;
    status->progress = (float)subject->progress / RST_PROGRESS_WHOLE;
    status->waits_for = ROOST_WAIT_FRAME;
    if (!rst_explain_task(&streamer->resources, &found->task, status))
        rst_explain_resource(found->anim_files.resource ? found->anim_files.resource : subject, status);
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
                  (double)requests->resources->partial_progress / RST_PROGRESS_WHOLE;
    return (float)(done / (double)requests->made);
}

const roost_stats *roost_get_stats(roost_streamer *streamer)
{
    roost_stats *stats = &streamer->stats;
    const rst_resources *resources = &streamer->resources;
    rst_memory_totals memory = rst_memory_measure(streamer->base.memory);
    stats->progress = overall_progress(&streamer->requests);
    stats->pending_requests = streamer->requests.pending;
    stats->pending_jobs = resources->pending_jobs;
    stats->workers =
        streamer->tasks.worker_count + (streamer->base.host.span_begin ? streamer->tasks.spare_count : 0);
    stats->spare_workers = streamer->tasks.spare_count;
    stats->tiles = resources->counts[RST_COUNT_TILES] - streamer->scene.overlay_count;
    stats->models = resources->counts[RST_COUNT_MODELS];
    stats->textures = resources->counts[RST_COUNT_TEXTURES];
    stats->batches = streamer->scene.batch_count;
    stats->placements = rst_counts_of(streamer->scene.placements[RST_MODELS]);
    stats->buildings = rst_counts_of(streamer->scene.placements[RST_BUILDINGS]);
    stats->memory_bytes = memory.used;
    stats->peak_memory_bytes = memory.peak;
    stats->cache_bytes = resources->cache.bytes;
    stats->allocations = memory.allocations;
    stats->texture_bytes = streamer->assets.streams.bytes;
    stats->pending_textures = streamer->assets.streams.waiting.count + streamer->assets.streams.change_count;
    stats->loads = resources->loads;
    stats->cache_hits = resources->cache_hits;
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
