#include "scene/line.h"

#include "core/streamer.h"

void rst_line_join(roost_streamer *s, rst_tile *tile)
{
    tile->turns_left = tile->claims ? tile->grouping->group_count : 0;
    if (tile->turns_left)
        rst_list_append(&s->scene.line, &tile->in_line);
}

static void leave(roost_streamer *s, rst_tile *tile)
{
    rst_link *line = &s->scene.line;
    rst_link_remove(&tile->in_line);
    tile->turns_left = 0;
    rst_tile *first = rst_list_is_empty(line) ? NULL : RST_OWNER(line->next, rst_tile, in_line);
    if (first && first->has_queued_to_go && !rst_task_is_queued(&first->resource.errand.task))
        rst_schedule(s, &first->resource.errand.task, first->resource.errand.task.step);
}

void rst_line_count_turn(roost_streamer *s, rst_build *build)
{
    rst_tile *tile = build->tile;
    if (!build->has_had_turn && tile->turns_left && !--tile->turns_left)
        leave(s, tile);
    build->has_had_turn = true;
}

bool rst_line_pass(roost_streamer *s, rst_tile *tile)
{
    leave(s, tile);
    if (tile->has_queued_to_go || !tile->claims || !tile->handled || rst_list_is_empty(&s->scene.line))
        return true;
    tile->has_queued_to_go = true;
    rst_list_append(&s->scene.line, &tile->in_line);
    rst_park(&tile->resource.errand.task);
    return false;
}
