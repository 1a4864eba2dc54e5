/* The step of a model's build job: observe, take a snapshot, plan, and materialize a slice. */
#include "scene/build/build_step.h"
#include "scene/build/materializers.h"
#include "scene/build/observers.h"

/* Once a job, so that all of a model's placements in a tile are alike. */
static void classify(rst_build_job *job)
{
    job->is_classified = true;
    if (!*job->group->path || !job->scene->base->renderer.create_instance)
        return;
    job->is_native_candidate = rst_is_native_candidate(job->scene->base, job->group->path);
    job->is_imported_candidate = rst_provider_covers(&job->scene->assets->provider, job->group->path);
}

static bool observe_animation(rst_build_job *job, rst_snapshot *snapshot)
{
    if (!job->is_classified)
        classify(job);
    if (job->is_native_candidate && !rst_observe_native_animation(job, snapshot))
        return false;
    if (!job->is_imported_candidate || snapshot->animation_pending || rst_snapshot_has_prototype(snapshot))
        return true;
    return rst_observe_cached_animation(job, snapshot);
}

static bool wants_effects(const rst_build_job *job)
{
    const rst_base *base = job->scene->base;
    return rst_wants(base, ROOST_CONTENT_EFFECTS) && base->renderer.create_instance && *job->group->path;
}

static rst_batch_plan plan_batch(const rst_build_job *job, rst_dispatch dispatch,
                                 const rst_snapshot *snapshot, const roost_asset *emitting)
{
    rst_batch_plan plan =
        dispatch.action == RST_MATERIALIZE_ANIMATED ? rst_animated_batch_plan(snapshot, emitting)
        : dispatch.action == RST_MATERIALIZE_STATIC ? rst_static_batch_plan(snapshot)
                                                    : rst_placeholder_plan(job->asset.resource);
    plan.increments_serial = dispatch.increment_serial;
    return plan;
}

/* The next batch reaches no further than this. */
static uint32_t run_end(const rst_build_job *job)
{
    const uint32_t *ends = job->tile->grouping->run_ends;
    return ends ? ends[job->group->first + job->cursor] : job->group->count;
}

static void dispatch_model(rst_build_job *job)
{
    rst_snapshot snapshot = rst_snapshot_make(job->group->path, NULL, false);
    bool has_memory = observe_animation(job, &snapshot);
    const roost_asset *emitting = NULL;
    if (has_memory && wants_effects(job))
        has_memory = rst_observe_effects(job, &snapshot, &emitting);
    bool is_animated = rst_snapshot_has_prototype(&snapshot);
    rst_slice slice = {0};
    if (!snapshot.animation_pending)
        slice = rst_plan_batch(run_end(job), job->cursor,
                               rst_batch_limit(&job->scene->base->settings, is_animated));
    if (has_memory && slice.count && !is_animated)
        has_memory = rst_observe_static_mesh(job, &snapshot);
    bool is_building_pending = false;
    if (has_memory && slice.count && job->tile->grouping->parents)
        has_memory = rst_observe_building(job, &slice, &is_building_pending);
    if (!has_memory) {
        rst_build_hold_or_give_up(job);
        return;
    }
    rst_dispatch dispatch = job->scene->plan_dispatch((int32_t)slice.count, &snapshot);
    if (dispatch.rotate_queue || is_building_pending)
        rst_build_queue_rotate(job);
    else
        rst_build_slice(job, plan_batch(job, dispatch, &snapshot, emitting), slice);
}

static roost_code replan(rst_build_job *job, rst_batch_plan *plan)
{
    rst_snapshot snapshot = rst_snapshot_make(job->group->path, NULL, false);
    const roost_asset *emitting = NULL;
    if (!observe_animation(job, &snapshot) ||
        (wants_effects(job) && !rst_observe_effects(job, &snapshot, &emitting)) ||
        (!rst_snapshot_has_prototype(&snapshot) && !rst_observe_static_mesh(job, &snapshot)))
        return ROOST_NO_MEMORY;
    *plan = plan_batch(job, job->scene->plan_dispatch(1, &snapshot), &snapshot, emitting);
    return snapshot.animation_pending ? ROOST_NOT_NOW : ROOST_OK;
}

const rst_build_job_kind rst_model_job_kind = {.content = RST_MODELS,
                                               .has_placements = true,
                                               .is_counted = true,
                                               .dispatch = dispatch_model,
                                               .replan = replan};
