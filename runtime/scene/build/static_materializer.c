/* One slice of one model's transforms becomes one instanced batch. */
#include "scene/build/materializers.h"

static roost_code create(rst_batch *batch, roost_batch_info *info)
{
    return rst_batch_create_with(batch, info, batch->job->scene->base->renderer.create_batch);
}

static void destroy(const roost_renderer *renderer, rst_batch *batch)
{
    if (renderer->destroy_batch)
        renderer->destroy_batch(renderer->user, batch->object);
}

static rst_update_callback updater(const roost_renderer *renderer)
{
    return renderer->update_batch;
}

static const rst_batch_kind kind = {.name = "batch",
                                    .create_cost = RST_COST_KIND("create batch"),
                                    .destroy_cost = RST_COST_KIND("destroy batch"),
                                    .create = create,
                                    .destroy = destroy,
                                    .updater = updater};

rst_batch_plan rst_static_batch_plan(const rst_snapshot *snapshot)
{
    return (rst_batch_plan){.kind = &kind, .asset = snapshot->mesh};
}
