#include "scene/sharing/unload_barrier.h"

void rst_barrier_hold(rst_tile *tile)
{
    rst_scene *scene = tile->resource.layer;
    tile->turns_left = tile->claims ? tile->grouping->group_count : 0;
    if (tile->turns_left)
        rst_list_append(&scene->barrier, &tile->at_barrier);
}

static void leave(rst_tile *tile)
{
    rst_scene *scene = tile->resource.layer;
    rst_link_remove(&tile->at_barrier);
    tile->turns_left = 0;
    if (rst_list_is_empty(&scene->barrier))
        return;
    rst_tile *first = RST_OWNER(scene->barrier.next, rst_tile, at_barrier);
    if (first->has_reached_barrier)
        rst_schedule_once(scene->tasks, &first->resource.async.task, first->resource.async.task.step);
}

void rst_barrier_count_turn(rst_build_job *job)
{
    rst_tile *tile = job->tile;
    if (job->kind->has_placements && !job->has_had_turn && tile->turns_left && !--tile->turns_left)
        leave(tile);
    job->has_had_turn = true;
}

bool rst_barrier_pass(rst_tile *tile)
{
    rst_scene *scene = tile->resource.layer;
    leave(tile);
    if (tile->has_reached_barrier || !tile->claims || !tile->handled || rst_list_is_empty(&scene->barrier))
        return true;
    tile->has_reached_barrier = true;
    rst_list_append(&scene->barrier, &tile->at_barrier);
    rst_park(&tile->resource.async.task);
    return false;
}
