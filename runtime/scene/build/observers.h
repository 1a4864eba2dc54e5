/* What a model's build step asks before it plans. An observer never waits: it starts what is needed, and has
 * the job woken when that has settled. Each returns false when memory is refused. */
#ifndef RST_OBSERVERS_H
#define RST_OBSERVERS_H

#include "scene/build_queue.h"

#include <roost/scheduler/batch_planner.h>

bool rst_is_native_candidate(const rst_base *base, const char *path);

/* The snapshot's prototype is an rst_prototype. */
bool rst_observe_native_animation(rst_build_job *job, rst_snapshot *snapshot);
bool rst_observe_cached_animation(rst_build_job *job, rst_snapshot *snapshot);
/* Follows those two, for a host that asks for effects. Sets `emitting` if the model has emitters. */
bool rst_observe_effects(rst_build_job *job, rst_snapshot *snapshot, const roost_asset **emitting);
/* Its mesh is a roost_asset. A model that failed or has no triangles is missing. */
bool rst_observe_static_mesh(rst_build_job *job, rst_snapshot *snapshot);

/* Cuts a slice where it passes from one building's doodads to another's, or from the tile's own placements.
 */
bool rst_observe_building(rst_build_job *job, rst_slice *slice, bool *is_pending);

/* The resource of the job's path that `use` holds, from now on if not before; or NULL. */
static inline rst_resource *rst_build_job_hold(rst_build_job *job, const rst_resource_kind *kind,
                                               rst_use *use)
{
    if (!use->resource)
        rst_asset_acquire(job->scene->assets, kind, job->group->path, use, &job->task);
    return use->resource;
}

#endif
