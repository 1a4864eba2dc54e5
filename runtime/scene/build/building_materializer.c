/* The placements of one building: with its geometry for a host that asks for buildings, and otherwise bare.
 */
#include "assets/world/building.h"
#include "scene/build/build_step.h"
#include "scene/build/observers.h"

static roost_code create(rst_batch *batch, roost_batch_info *info)
{
    const rst_build_job *job = batch->job;
    info->building = rst_building_asset_of(job);
    roost_code code = rst_batch_create_with(batch, info, job->scene->base->renderer.create_buildings);
    if (!info->building)
        batch->failed_count = 0; /* there was nothing to draw */
    return code;
}

static void destroy(const roost_renderer *renderer, rst_batch *batch)
{
    if (renderer->destroy_buildings)
        renderer->destroy_buildings(renderer->user, batch->object);
}

static rst_update_callback updater(const roost_renderer *renderer)
{
    return renderer->update_buildings;
}

static const rst_batch_kind kind = {.name = "buildings",
                                    .create_cost = RST_COST_KIND("create buildings"),
                                    .destroy_cost = RST_COST_KIND("destroy buildings"),
                                    .create = create,
                                    .destroy = destroy,
                                    .updater = updater};

static rst_batch_plan plan_of(roost_code cause)
{
    return (rst_batch_plan){
        .kind = &kind, .cause = cause, .outcome = rst_outcome_of(cause), .increments_serial = true};
}

static void build_next(rst_build_job *job, roost_code cause)
{
    rst_build_slice(
        job, plan_of(cause),
        rst_plan_batch(job->group->count, job->cursor, job->scene->base->settings.static_batch_limit));
}

static void dispatch_bare(rst_build_job *job)
{
    build_next(job, ROOST_OK);
}

const rst_build_job_kind rst_bare_building_job_kind = {
    .content = RST_MODELS, .has_placements = true, .dispatch = dispatch_bare};

static void dispatch(rst_build_job *job)
{
    const rst_resource *building = rst_build_job_hold(job, &rst_building_kind, &job->asset);
    if (!building)
        rst_build_hold_or_give_up(job);
    else if (building->state == RST_LOADING)
        rst_build_queue_rotate(job);
    else
        build_next(job, building->code);
}

static roost_code replan(rst_build_job *job, rst_batch_plan *plan)
{
    *plan = plan_of(job->asset.resource->code);
    return ROOST_OK;
}

const rst_build_job_kind rst_building_job_kind = {.content = RST_BUILDINGS,
                                                  .has_placements = true,
                                                  .is_counted = true,
                                                  .dispatch = dispatch,
                                                  .replan = replan};
