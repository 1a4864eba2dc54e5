#include "scene/build_queue.h"

void rst_build_queue_add(rst_build_job *job, const rst_step *step)
{
    job->task.entry.level = rst_resource_level(&job->tile->resource);
    rst_list_append(&job->tile->unfinished, &job->unfinished);
    rst_schedule(job->scene->tasks, &job->task, step);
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
}

void rst_build_queue_review(rst_tile *tile)
{
    if (tile->job_count < tile->grouping->group_count || !rst_list_is_empty(&tile->unfinished))
        return;
    tile->report.placements = rst_counts_of(tile->placements);
    tile->report.absent_models = tile->absent_models;
    rst_resource_settle(&tile->resource, ROOST_OK);
}

void rst_build_queue_advance(rst_build_job *job, uint32_t count)
{
    rst_tile *tile = job->tile;
    job->cursor += count;
    tile->handled += count;
    rst_resource_set_progress(&tile->resource, tile->handled, tile->grouping->placement_count);
    if (!rst_build_job_is_done(job))
        return;
    rst_park(&job->task);
    rst_link_remove(&job->unfinished);
    tile->resource.shortage = rst_shortage_with(tile->resource.shortage, job->asset.resource);
    if (job->has_losses)
        tile->absent_models[tile->report.absent_model_count++] = job->group->path;
    rst_build_queue_review(tile);
}

void rst_build_queue_drop(rst_build_job *job)
{
    rst_park(&job->task);
    rst_use_end(&job->asset);
    rst_use_end(&job->imported);
    job->scene->placements[RST_FAILED] -= job->lost_count;
}

void rst_build_job_count(rst_build_job *job, rst_outcome outcome, uint32_t count)
{
    if (!job->kind->places_models || !count)
        return;
    job->tile->placements[outcome] += count;
    job->has_losses |= outcome == RST_MISSING || outcome == RST_FAILED;
}

void rst_build_job_lose(rst_build_job *job, uint32_t count)
{
    job->tile->resource.shortage = job->scene->resources->pressure.room_epoch;
    if (!job->kind->places_models)
        return;
    job->lost_count += count;
    job->scene->placements[RST_FAILED] += count;
}
