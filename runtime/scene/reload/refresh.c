/* Brings a complete tile up to date after its models or buildings have been replaced. It takes one build job
 * at a time: the job moves on to the newer asset, and its batches are then replaced one by one, as are those
 * of a building's doodads. No other batch is touched. */
#include "scene/reload/refresh.h"

#include "scene/build/build_step.h"
#include "scene/sharing/replace.h"
#include "scene/tiles/edited_colliders.h"
#include "scene/tiles/tiles.h"

#define LOOKS_A_STEP 128U
/* As in a handover, a renderer that never takes two batches in one frame gets the second late. */
#define MOST_TRIES 8U

static void note_losses(rst_build_job *job, bool has_losses)
{
    rst_tile *tile = job->tile;
    uint32_t *count = &tile->report.absent_model_count;
    if (has_losses && !job->has_losses)
        tile->absent_models[(*count)++] = job->group->path;
    for (uint32_t i = 0; !has_losses && job->has_losses && i < *count; i++)
        if (tile->absent_models[i] == job->group->path)
            tile->absent_models[i] = tile->absent_models[--*count];
    job->has_losses = has_losses;
}

/* Those that failed for a reason of their own stay failed in the report. */
static void recount(rst_build_job *job, rst_outcome outcome)
{
    rst_tile *tile = job->tile;
    uint64_t *counts = tile->placements[job->kind->content];
    uint64_t listed = job->group->count > job->lost_count ? job->group->count - job->lost_count : 0;
    uint64_t moved = counts[job->plan.outcome] < listed ? counts[job->plan.outcome] : listed;
    if (outcome == job->plan.outcome)
        return;
    counts[job->plan.outcome] -= moved;
    counts[outcome] += moved;
    tile->report.placements = rst_counts_of(tile->placements[RST_MODELS]);
    tile->report.buildings = rst_counts_of(tile->placements[RST_BUILDINGS]);
    if (job->kind->content == RST_MODELS)
        note_losses(job, outcome == RST_MISSING || outcome == RST_FAILED || moved < job->group->count);
}

static void find_subject(rst_tile *tile)
{
    rst_refresh *self = &tile->refresh;
    for (unsigned i = 0; i < LOOKS_A_STEP && self->next_job < tile->job_count; i++) {
        rst_build_job *job = &tile->jobs[self->next_job++];
        rst_resource *asset = job->asset.resource;
        /* One that gave up before its first slice has nothing to replace. */
        if (!asset || !asset->is_replaced || !job->plan.kind)
            continue;
        rst_use_begin(&self->old, asset, NULL);
        rst_use_move(&job->asset, rst_newest(asset));
        self->subject = job;
        self->stamp++;
        self->has_changed = true;
        self->outdated_content |= 1U << job->kind->content;
        return;
    }
}

static void walk_from(rst_refresh *self, rst_build_job *job)
{
    self->job = job;
    self->cursor = job ? &job->batches : NULL;
}

/* For want of memory the old batches stay, and with them all that they were made from. */
static void hold_or_stop(rst_tile *tile)
{
    rst_scene *scene = tile->resource.layer;
    rst_budget_revise(&scene->tasks->budget, 0);
    if (rst_pressure_hold_task(scene->resources, &tile->refresh.task))
        return;
    rst_park(&tile->refresh.task);
    tile->refresh.is_stopped = true;
    rst_log_refusal(scene->base, tile->resource.path);
}

static void plan_subject(rst_tile *tile)
{
    rst_refresh *self = &tile->refresh;
    rst_build_job *job = self->subject;
    rst_batch_plan plan;
    rst_use_end(&self->awaited);
    roost_code code = job->kind->replan(job, &plan);
    if (code == ROOST_NOT_NOW) {
        rst_use_begin(&self->awaited, job->imported.resource, &self->task);
        rst_await(job->scene->tasks, &self->task, self->task.step);
    } else if (code != ROOST_OK) {
        hold_or_stop(tile);
    } else {
        recount(job, plan.outcome);
        job->plan = plan;
        walk_from(self, job);
    }
}

static bool is_stale(const rst_refresh *self, const rst_batch *batch)
{
    const rst_build_job *job = batch->job;
    const rst_batch_plan *plan = &batch->plan;
    bool shows_building = self->subject->group->is_building &&
                          (job == self->subject || rst_parent_job(job, batch->members[0]) == self->subject);
    return (shows_building && batch->stamp != self->stamp) || plan->kind != job->plan.kind ||
           plan->asset != job->plan.asset || plan->imported != job->plan.imported ||
           plan->cause != job->plan.cause;
}

/* How many members, from the end, this step replaces. Only instances are slow enough to need several. */
static uint32_t admit(const rst_batch *old)
{
    static const rst_cost_kind costs[2][2] = {{{"replace a batch"}, {"replace a batch by instances"}},
                                              {{"replace instances by a batch"}, {"replace instances"}}};
    const rst_scene *scene = old->job->scene;
    bool makes_instances = old->job->plan.kind->has_instances;
    bool is_divisible = makes_instances && (!old->instances || rst_batch_can_shrink(old));
    uint32_t limit = is_divisible ? (uint32_t)rst_batch_limit(&scene->base->settings, true) : old->count;
    return rst_admit(scene->tasks, &costs[old->instances != NULL][makes_instances],
                     is_divisible ? 1 : old->count, old->count < limit ? old->count : limit);
}

static rst_batch *copy_end(const rst_batch *old, uint32_t count)
{
    rst_batch *copy = rst_batch_copy(old, &old->job->plan, count);
    for (uint32_t i = 0; copy && i < count; i++)
        copy->members[i] = old->members[old->count - count + i];
    return copy;
}

static void replace(rst_tile *tile, rst_batch *old)
{
    rst_refresh *self = &tile->refresh;
    uint32_t count = admit(old);
    if (!count)
        return;
    uint32_t kept = old->count - count;
    bool shrinks = kept && rst_batch_can_shrink(old);
    rst_batch *fresh = copy_end(old, count);
    rst_batch *rest = fresh && kept && !shrinks ? rst_batch_copy(old, &old->plan, kept) : NULL;
    if (!fresh || (kept && !shrinks && !rest)) {
        rst_free(fresh);
        hold_or_stop(tile);
        return;
    }
    bool is_rest_late = rest && self->tries >= MOST_TRIES;
    uint32_t pair_count = rest && !is_rest_late ? 2 : 1;
    bool shows_fresh = rst_batch_shows_any(fresh);
    uint32_t taken = rst_replace_batches(
        (const rst_replacement[]){{shrinks ? NULL : old, fresh}, {NULL, rest}}, pair_count);
    self->tries = taken < pair_count ? self->tries + (taken && shows_fresh) : 0;
    if (taken < pair_count) {
        rst_free(is_rest_late ? rest : NULL);
        rst_yield_to_renderer(tile->resource.resources->tasks, &self->task);
    } else if (shrinks) {
        rst_batch_shrink(old, kept);
    } else if (is_rest_late) {
        rst_build_job_add_late(rest->job, rest);
    }
}

/* Buildings come first among the jobs, so their doodads all follow. */
static void walk(rst_tile *tile)
{
    rst_refresh *self = &tile->refresh;
    for (unsigned i = 0; i < LOOKS_A_STEP && self->job; i++) {
        if (self->job->late_batches) {
            rst_build_late_batch(self->job, &self->task);
            return;
        }
        rst_batch *batch = *self->cursor;
        if (batch && is_stale(self, batch)) {
            replace(tile, batch);
            return;
        }
        if (batch)
            self->cursor = &batch->next;
        else if (self->subject->group->is_building && self->job + 1 < tile->jobs + tile->job_count)
            walk_from(self, self->job + 1);
        else
            walk_from(self, NULL);
    }
    if (!self->job) {
        self->subject = NULL;
        rst_use_end(&self->old);
    }
}

/* The old colliders serve until the new ones are there, and stay if those fail. */
static void renew_colliders(rst_tile *tile)
{
    rst_refresh *self = &tile->refresh;
    rst_content content = self->outdated_content & 1U << RST_MODELS ? RST_MODELS : RST_BUILDINGS;
    rst_resource *made = self->awaited.resource;
    if (made && made->code == ROOST_OK)
        rst_use_move(&tile->whole_jobs[content].asset, made);
    if (made) {
        rst_use_end(&self->awaited);
        self->outdated_content &= ~(1U << content);
    } else if (rst_colliders_start(&tile->whole_jobs[content], &self->awaited, &self->task)) {
        rst_await(tile->resource.resources->tasks, &self->task, self->task.step);
    } else {
        hold_or_stop(tile);
    }
}

static void finish(rst_tile *tile)
{
    rst_refresh *self = &tile->refresh;
    bool has_changed = self->has_changed;
    rst_park(&self->task);
    self->is_under_way = self->has_changed = false;
    rst_reload_revisit(&tile->resource);
    rst_colliders_follow_edits(tile);
    if (!has_changed)
        return;
    rst_scene *scene = tile->resource.layer;
    const rst_tile *known = tile->overlay ? scene->edit_hooks->parent_of(tile) : tile;
    rst_scene_outdate_detail(scene);
    /* One that has been replaced meanwhile would give the host its old report back. */
    const rst_resource *newest = known ? rst_newest((rst_resource *)&known->resource) : NULL;
    if (newest && newest->state == RST_SETTLED && !newest->is_successor)
        rst_reload_announce(newest, NULL);
}

static void step(rst_task *task)
{
    rst_tile *tile = RST_OWNER(task, rst_tile, refresh.task);
    const rst_refresh *self = &tile->refresh;
    const rst_base *base = tile->resource.resources->base;
    if (!rst_admit_bookkeeping(tile->resource.resources->tasks))
        return;
    if (rst_resource_is_dying(&tile->resource) || base->is_closing)
        rst_park(task);
    else if (self->job)
        walk(tile);
    else if (self->subject)
        plan_subject(tile);
    else if (self->next_job < tile->job_count)
        find_subject(tile);
    else if (self->outdated_content && base->host.keep_queries)
        renew_colliders(tile);
    else
        finish(tile);
}

bool rst_refresh_if_due(rst_tile *tile, bool has_new_wish)
{
    static const rst_step refresh_step = {step, ROOST_LANE_BUILD, NULL};
    rst_refresh *self = &tile->refresh;
    const rst_resources *resources = tile->resource.resources;
    if (self->is_under_way ? !self->is_stopped || !has_new_wish
                           : self->admissions == resources->reloads.admissions)
        return self->is_under_way && !self->is_stopped;
    /* A worker is reading the tile's assets for edits, after which the tile is revisited. */
    if (tile->index && tile->index->queries.colliders.resource)
        return true;
    if (!self->is_under_way) {
        self->admissions = resources->reloads.admissions;
        self->next_job = 0;
    }
    self->is_under_way = true;
    self->is_stopped = false;
    self->task.entry.level = RST_LEVEL_DEFAULT;
    self->task.path = tile->resource.path;
    rst_schedule(resources->tasks, &self->task, &refresh_step);
    return true;
}
