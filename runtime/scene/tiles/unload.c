/* Unloading a tile, job by job from the last: its batches, its claims that stand by, then its model. */
#include "scene/sharing/claims.h"
#include "scene/sharing/handover.h"
#include "scene/sharing/unload_barrier.h"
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

bool rst_tile_unload(rst_resource *resource)
{
    rst_scene *scene = resource->layer;
    rst_tile *tile = (rst_tile *)resource;
    rst_build_job *job = last_job(tile);
    if (!tile->is_unloading) {
        tile->is_unloading = rst_admit_bookkeeping(scene->tasks) && rst_barrier_pass(tile);
        return false;
    }
    if (job && (job->batches || job->late_batches)) {
        rst_hand_over_and_destroy(job->batches ? &job->batches : &job->late_batches);
        return false;
    }
    if (!rst_admit_bookkeeping(scene->tasks))
        return false;
    if (job)
        withdraw_standby_claims(job);
    drop_empty_jobs(tile);
    if (tile->job_count)
        return false;
    rst_use_end(&tile->file);
    rst_discard(scene->tasks, tile->copy);
    rst_discard(scene->tasks, tile->jobs);
    rst_discard(scene->tasks, tile->grouping);
    return true;
}
