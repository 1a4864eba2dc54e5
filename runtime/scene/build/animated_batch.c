/* An animated group as a kind of batch. */
#include "scene/build/animated_instance_materializer.h"
#include "scene/build/materializers.h"

static void log_playback(void *user, uint32_t index, const roost_playback *playback)
{
    const rst_build_job *job = user;
    roost_error record;
    rst_fail(&record, ROOST_OK, "M2_NATIVE_ANIMATOR path=%s index=%u sequence=%d time_ms=%.0f",
             job->group->path, index, (int)playback->sequence, (double)playback->time_ms);
    rst_log(job->scene->base, ROOST_LOG_DEBUG, job->group->path, &record);
}

static roost_code create(rst_batch *batch, roost_batch_info *info)
{
    const rst_base *base = batch->job->scene->base;
    const uint32_t *listed = batch->job->tile->grouping->listed_indices;
    rst_animated_slice slice = {.info = info,
                                .imported = &batch->plan.imported,
                                .indices = batch->members,
                                .listed_indices = listed ? &listed[batch->job->group->first] : NULL,
                                .is_of_overlay = batch->job->tile->overlay != NULL,
                                .is_divisible = !batch->is_handed_over && !batch->hidden_count,
                                .on_playback = base->settings.debug ? log_playback : NULL,
                                .user = batch->job};
    rst_animated_result result = rst_materialize_animated(&base->renderer, &slice, batch->instances);
    batch->object = result.group;
    batch->is_created = result.made > 0;
    if (batch->is_created)
        batch->count = result.handled;
    batch->failed_count = batch->is_created || result.code != ROOST_NOT_NOW ? batch->count - result.made : 0;
    return result.code;
}

static void destroy(const roost_renderer *renderer, rst_batch *batch)
{
    rst_destroy_animated(renderer, batch->object, batch->instances, batch->count);
}

static rst_update_callback updater(const roost_renderer *renderer)
{
    return renderer->update_group;
}

static const rst_batch_kind kind = {.name = "instances",
                                    .create_cost = RST_COST_KIND("create group"),
                                    .destroy_cost = RST_COST_KIND("destroy group"),
                                    .has_instances = true,
                                    .create = create,
                                    .destroy = destroy,
                                    .updater = updater};

rst_batch_plan rst_animated_batch_plan(const rst_snapshot *snapshot, const roost_asset *emitting)
{
    const rst_prototype *prototype = snapshot->prototype;
    bool is_empty = prototype->asset && !prototype->asset->model->triangle_count;
    return (rst_batch_plan){.kind = &kind,
                            .asset = emitting ? emitting : prototype->asset,
                            .imported = prototype->imported,
                            .outcome = is_empty ? RST_EMPTY : RST_MATERIALIZED};
}
