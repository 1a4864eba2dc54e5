#include "scene/build_queue.h"

#include "assets/world/building.h"

void rst_build_queue_add(rst_build_job *job)
{
    job->task.entry.level = rst_resource_level(&job->tile->resource);
    rst_list_append(&job->tile->unfinished, &job->unfinished);
    job->tile->jobs_left[job->kind->content]++;
    rst_schedule(job->scene->tasks, &job->task, job->task.step);
}

void rst_build_queue_rotate(rst_build_job *job)
{
    rst_await(job->scene->tasks, &job->task, job->task.step);
}

void rst_build_queue_reorder(rst_build_job *job)
{
    rst_queue_set_level(&job->task.entry, rst_resource_level(&job->tile->resource));
    rst_use_reorder(&job->asset);
    rst_use_reorder(&job->imported);
    rst_use_reorder(&job->building);
}

void rst_build_queue_advance(rst_build_job *job, uint32_t count)
{
    rst_tile *tile = job->tile;
    job->cursor += count;
    if (job->kind->has_placements) {
        tile->handled += count;
        rst_resource_set_progress(&tile->resource, tile->handled, tile->grouping->placement_count);
    }
    if (!rst_build_job_is_done(job))
        return;
    rst_park(&job->task);
    rst_link_remove(&job->unfinished);
    tile->resource.shortage = rst_shortage_with(tile->resource.shortage, job->asset.resource);
    if (job->has_losses)
        tile->absent_models[tile->report.absent_model_count++] = job->group->path;
    if (!--tile->jobs_left[job->kind->content])
        rst_tile_review(tile);
}

void rst_build_queue_drop(rst_build_job *job)
{
    rst_park(&job->task);
    rst_use_end(&job->asset);
    rst_use_end(&job->imported);
    rst_use_end(&job->building);
    job->scene->placements[job->kind->content][RST_FAILED] -= job->lost_count;
}

void rst_build_job_add_late(rst_build_job *job, rst_batch *batch)
{
    batch->next = job->late_batches;
    job->late_batches = batch;
    rst_schedule(job->scene->tasks, &job->task, job->task.step);
}

void rst_build_job_count(rst_build_job *job, rst_outcome outcome, uint32_t count)
{
    rst_content content = job->kind->content;
    if (count && outcome == RST_FAILED && (content == RST_TERRAIN || content == RST_WATER))
        job->tile->report.failed_content |= 1U << content;
    if (!job->kind->is_counted || !count)
        return;
    job->tile->placements[content][outcome] += count;
    job->has_losses |= content == RST_MODELS && (outcome == RST_MISSING || outcome == RST_FAILED);
}

void rst_build_job_lose(rst_build_job *job, uint32_t count)
{
    job->tile->resource.shortage = job->scene->resources->pressure.room_epoch;
    if (!job->kind->is_counted)
        return;
    job->lost_count += count;
    job->scene->placements[job->kind->content][RST_FAILED] += count;
}

const roost_building_asset *rst_building_asset_of(const rst_build_job *job)
{
    const rst_resource *asset = job ? job->asset.resource : NULL;
    bool is_there = asset && asset->kind == &rst_building_kind && asset->code == ROOST_OK;
    return is_there ? &((const rst_building_resource *)asset)->asset : NULL;
}
