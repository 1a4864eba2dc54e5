/* Unloading a tile, job by job from the last: its batches, its claims that stand by, then its model. */
#include "scene/sharing/claims.h"
#include "scene/sharing/handover.h"
#include "scene/sharing/unload_barrier.h"
#include "scene/tile_index.h"
#include "scene/tiles/tiles.h"

#define CLAIMS_A_STEP 512U

static void withdraw_standby_claims(rst_build_job *job)
{
    for (unsigned i = 0; i < CLAIMS_A_STEP && job->standby_count; i++) {
        rst_claim *claim = &job->claims[--job->cursor];
        if (claim->role == RST_STANDS_BY)
            rst_claim_withdraw(claim);
    }
}

static rst_build_job *last_job(const rst_tile *tile)
{
    return tile->job_count ? &tile->jobs[tile->job_count - 1] : NULL;
}

static void drop_empty_jobs(rst_tile *tile)
{
    for (unsigned i = 0; i < RST_ITEMS_A_STEP; i++) {
        rst_build_job *job = last_job(tile);
        if (!job || job->batches || job->late_batches || job->standby_count)
            return;
        rst_build_queue_drop(job);
        tile->job_count--;
    }
}

static bool awaits_reader(rst_tile *tile, rst_use *use)
{
    rst_resource *reader = use->resource;
    if (!reader || !reader->borrows || reader->state != RST_LOADING)
        return false;
    rst_use_end(use);
    if (!reader->is_in_flight)
        return false;
    reader->cancel_waiter = &tile->resource.async.task;
    rst_park(reader->cancel_waiter);
    return true;
}

/* A worker may be reading the tile for a job of the whole. True when the tile's task was parked for that. */
static bool awaits_worker(rst_tile *tile)
{
    if (awaits_reader(tile, &tile->refresh.awaited))
        return true;
    for (unsigned i = 0; tile->whole_jobs && i < RST_CONTENTS; i++)
        if (awaits_reader(tile, &tile->whole_jobs[i].asset))
            return true;
    return tile->index && awaits_reader(tile, &tile->index->queries.colliders);
}

/* The ground goes last, after all that stands on it; in a reload it is replaced first. */
static rst_batch **next_batches(rst_tile *tile)
{
    rst_build_job *job = rst_tile_is_outgoing(tile) ? NULL : last_job(tile);
    for (unsigned i = RST_CONTENTS; !job && tile->whole_jobs && i--;)
        job = tile->whole_jobs[i].batches || tile->whole_jobs[i].late_batches ? &tile->whole_jobs[i] : NULL;
    job = job ? job : last_job(tile);
    return job && job->batches ? &job->batches : job && job->late_batches ? &job->late_batches : NULL;
}

static void leave_reloads(rst_tile *tile)
{
    rst_park(&tile->refresh.task);
    rst_use_end(&tile->refresh.old);
    rst_use_end(&tile->refresh.awaited);
    if (tile->predecessor)
        tile->predecessor->successor = NULL;
    if (tile->successor) {
        tile->successor->predecessor = NULL;
        rst_reload_revisit(&tile->successor->resource);
    }
    tile->report.absent_model_count = 0; /* a request that has moved on keeps the report readable */
}

static void free_records(rst_tile *tile, rst_tasks *tasks)
{
    leave_reloads(tile);
    for (unsigned i = 0; tile->whole_jobs && i < RST_CONTENTS; i++)
        if (tile->whole_jobs[i].kind)
            rst_build_queue_drop(&tile->whole_jobs[i]);
    if (tile->index) {
        rst_use_end(&tile->index->queries.colliders);
        rst_park(&tile->index->queries.task);
    }
    rst_link_remove(&tile->in_scene);
    rst_scene_outdate_detail(tile->resource.layer);
    rst_use_end(&tile->file);
    rst_free(tile->whole_jobs);
    rst_discard(tasks, tile->copy);
    rst_discard(tasks, tile->jobs);
    rst_discard(tasks, tile->index);
    rst_discard(tasks, tile->grouping);
}

bool rst_tile_unload(rst_resource *resource)
{
    rst_tasks *tasks = resource->resources->tasks;
    rst_tile *tile = (rst_tile *)resource;
    const rst_edit_hooks *edit_hooks = ((const rst_scene *)resource->layer)->edit_hooks;
    if (!tile->is_unloading) {
        tile->is_unloading = rst_admit_bookkeeping(tasks) && !awaits_worker(tile) && rst_barrier_pass(tile);
        if (tile->is_unloading && edit_hooks && edit_hooks->must_stay(tile)) {
            tile->is_unloading = false;
            rst_postpone(tasks, &resource->async.task);
        } else if (tile->is_unloading && edit_hooks) {
            edit_hooks->begin_unloading(tile);
        }
        return false;
    }
    rst_batch **batches = next_batches(tile);
    if (batches) {
        rst_hand_over_and_destroy(batches);
        return false;
    }
    if (!rst_admit_bookkeeping(tasks))
        return false;
    if (tile->job_count)
        withdraw_standby_claims(last_job(tile));
    drop_empty_jobs(tile);
    if (tile->job_count || next_batches(tile) || (edit_hooks && !edit_hooks->leave(tile)))
        return false;
    free_records(tile, tasks);
    return true;
}
