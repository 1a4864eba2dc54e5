/* Reports the placements of one building. */
#include "scene/build/build_step.h"

static roost_code create(rst_batch *batch, roost_batch_info *info)
{
    info->bounds = batch->job->group->bounds;
    return rst_batch_create_with(batch, info, batch->job->scene->base->renderer.create_buildings);
}

static void destroy(const roost_renderer *renderer, rst_batch *batch)
{
    if (renderer->destroy_buildings)
        renderer->destroy_buildings(renderer->user, batch->object);
}

static const rst_batch_kind kind = {.name = "buildings",
                                    .create_cost = RST_COST_KIND("create buildings"),
                                    .destroy_cost = RST_COST_KIND("destroy buildings"),
                                    .create = create,
                                    .destroy = destroy};

static void dispatch(rst_build_job *job)
{
    rst_build_slice(
        job, (rst_batch_plan){.kind = &kind, .increments_serial = true},
        rst_plan_batch(job->group->count, job->cursor, job->scene->base->settings.static_batch_limit));
}

const rst_build_job_kind rst_building_job_kind = {.dispatch = dispatch};
