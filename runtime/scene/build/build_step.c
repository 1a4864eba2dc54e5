#include "scene/build/build_step.h"

#include "scene/sharing/claims.h"
#include "scene/sharing/unload_barrier.h"

#include <inttypes.h>

void rst_build_hold_or_give_up(rst_build_job *job)
{
    rst_scene *scene = job->scene;
    rst_budget_revise(&scene->tasks->budget, 0);
    if (rst_pressure_hold_task(scene->resources, &job->task))
        return;
    uint32_t left = job->group->count - job->cursor;
    job->has_given_up = true;
    rst_build_job_lose(job, left);
    rst_build_job_count(job, RST_FAILED, left);
    rst_build_queue_advance(job, left);
    rst_log_refusal(scene->base, job->group->path);
}

static void withdraw_claims(rst_build_job *job, uint32_t start, uint32_t end)
{
    while (job->claims && end > start) {
        rst_claim_withdraw(&job->claims[--end]);
        rst_claim_prepare(job, end);
    }
}

static void warn_of_variant(const rst_build_job *job, uint32_t index)
{
    const rst_tile *tile = job->tile;
    roost_error warning;
    rst_fail(&warning, ROOST_CORRUPT,
             "%s: %s: id %" PRIu64 " is also that of another model or transform; both are shown",
             tile->resource.path, job->group->path, tile->grouping->identities[job->group->first + index].id);
    rst_log(job->scene->base, ROOST_LOG_WARNING, tile->resource.path, &warning);
}

/* What other tiles own counts for this one as it turned out there, unless a reload may be about to change
 * that. */
static void review_claims(rst_build_job *job, uint32_t start, uint32_t end)
{
    bool has_reloads = rst_has_reloads(job->scene->resources);
    bool has_warned = false;
    for (uint32_t index = start; index < end; index++) {
        const rst_claim *claim = &job->claims[index];
        if (claim->role == RST_STANDS_BY) {
            rst_outcome outcome = has_reloads ? job->plan.outcome : rst_claim_owner(claim)->outcome;
            rst_build_job_count(job, outcome, 1);
            /* A reload may mend the owner, and only a new tile would count that. */
            job->tile->resource.must_reload |= outcome != job->plan.outcome;
        } else if (claim->role == RST_OWNS && claim->is_variant && !has_warned) {
            warn_of_variant(job, index);
            has_warned = true;
        }
    }
}

static void make_batch(rst_build_job *job, uint32_t start, uint32_t count)
{
    rst_scene *scene = job->scene;
    rst_batch *batch = rst_batch_alloc(job, &job->plan, count);
    uint32_t end = batch ? start + rst_claim_slice(job, start, count, batch->members, &batch->count) : start;
    /* A shorter static batch would be a draw call more for ever, so it is all or nothing. */
    if (!batch || end < start + count) {
        withdraw_claims(job, start, end);
        rst_free(batch);
        rst_build_hold_or_give_up(job);
        return;
    }
    if (batch->count && rst_batch_create(batch) == ROOST_NOT_NOW) {
        uint32_t made_end = batch->is_created ? batch->members[batch->count - 1] + 1 : start;
        withdraw_claims(job, made_end, end);
        end = made_end;
        rst_yield_to_renderer(scene->tasks, &job->task);
    }
    bool has_only_its_own = batch->count == end - start && !scene->variant_count;
    if (batch->count && end > start) {
        rst_claims_commit(batch);
        rst_build_job_count(job, batch->plan.outcome, batch->count - batch->failed_count);
        rst_build_job_count(job, RST_FAILED, batch->failed_count);
    } else {
        rst_budget_revise(&scene->tasks->budget, 0);
        rst_free(batch);
    }
    if (job->claims && !has_only_its_own)
        review_claims(job, start, end);
    rst_build_queue_advance(job, end - start);
}

/* A static slice is sized by its limit alone; one of instances also shrinks to fit the frame. */
void rst_build_slice(rst_build_job *job, rst_batch_plan plan, rst_slice slice)
{
    job->plan = plan;
    uint32_t least = plan.kind->has_instances ? 1 : slice.count;
    uint32_t count = rst_admit(job->scene->tasks, plan.kind->create_cost, least, slice.count);
    if (count)
        make_batch(job, slice.start, count);
}

void rst_build_late_batch(rst_build_job *job, rst_task *task)
{
    rst_batch *batch = job->late_batches;
    if (!rst_admit(job->scene->tasks, batch->plan.kind->create_cost, batch->count, batch->count))
        return;
    if (rst_batch_create(batch) == ROOST_NOT_NOW) {
        rst_yield_to_renderer(job->scene->tasks, task);
        return;
    }
    job->late_batches = batch->next;
    rst_claims_commit(batch);
    rst_scene_outdate_detail(job->scene);
    if (!job->late_batches && rst_build_job_is_done(job))
        rst_park(&job->task);
}

static void step(rst_task *task)
{
    rst_build_job *job = RST_OWNER(task, rst_build_job, task);
    const rst_queue *lane = &job->scene->tasks->lanes[ROOST_LANE_BUILD];
    if (!rst_admit_bookkeeping(job->scene->tasks))
        return;
    const rst_resource *tile = &job->tile->resource;
    if (rst_resource_is_dying(tile) || tile->code != ROOST_OK ||
        (!job->late_batches && rst_build_job_is_done(job)))
        rst_park(task);
    else if (job->late_batches)
        rst_build_late_batch(job, task);
    else
        job->kind->dispatch(job);
    if (task->entry.queue != lane || task->entry.level < lane->paused_levels)
        rst_barrier_count_turn(job);
}

const rst_step rst_build_step = {step, ROOST_LANE_BUILD, NULL};
