/* Reports the placements of a model that is missing, has failed or has no triangles. */
#include "scene/build/materializers.h"

static roost_code create(rst_batch *batch, roost_batch_info *info)
{
    roost_code code =
        rst_batch_create_with(batch, info, batch->job->scene->base->renderer.create_placeholders);
    batch->failed_count = 0; /* there was nothing to draw */
    return code;
}

static void destroy(const roost_renderer *renderer, rst_batch *batch)
{
    if (renderer->destroy_placeholders)
        renderer->destroy_placeholders(renderer->user, batch->object);
}

static rst_update_callback updater(const roost_renderer *renderer)
{
    return renderer->update_placeholders;
}

static const rst_batch_kind kind = {.name = "placeholders",
                                    .create_cost = RST_COST_KIND("create placeholders"),
                                    .destroy_cost = RST_COST_KIND("destroy placeholders"),
                                    .create = create,
                                    .destroy = destroy,
                                    .updater = updater};

rst_batch_plan rst_placeholder_plan(const rst_resource *model)
{
    if (model->code == ROOST_OK)
        return (rst_batch_plan){
            .kind = &kind, .asset = &((const rst_model_resource *)model)->asset, .outcome = RST_EMPTY};
    return (rst_batch_plan){.kind = &kind, .cause = model->code, .outcome = rst_outcome_of(model->code)};
}
