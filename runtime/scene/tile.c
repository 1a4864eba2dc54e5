/* A tile's progress from one kind of content to the next, and to its end. */
#include "scene/build_queue.h"

static bool are_all_queued(const rst_tile *tile, rst_content content)
{
    if (content == RST_TERRAIN || content == RST_WATER)
        return tile->has_file;
    return tile->is_grouped && tile->job_count == tile->grouping->group_count;
}

static void announce(const rst_tile *tile, roost_content content)
{
    const roost_desc *host = &tile->resource.resources->base->host;
    if (host->content & content && host->on_event && !tile->resource.is_successor && !tile->overlay)
        host->on_event(host->user, &(roost_event){.type = ROOST_EVENT_CONTENT_COMPLETE,
                                                  .message = "",
                                                  .path = tile->resource.path,
                                                  .tile = &tile->info,
                                                  .content = content});
}

/* Ground comes first, then buildings. An event may release the tile. */
void rst_tile_review(rst_tile *tile)
{
    static const rst_content order[] = {RST_TERRAIN, RST_WATER, RST_BUILDINGS, RST_MODELS};
    const rst_base *base = tile->resource.resources->base;
    for (unsigned i = 0; i < RST_CONTENTS && tile->resource.state == RST_LOADING; i++) {
        rst_content content = order[i];
        if (!rst_wants(base, 1U << content) || tile->complete_content & 1U << content ||
            tile->jobs_left[content] || !are_all_queued(tile, content))
            continue;
        rst_build_job *last = tile->whole_jobs ? &tile->whole_jobs[content] : NULL;
        if (last && last->kind && !rst_build_job_is_done(last)) {
            rst_build_queue_add(last);
        } else {
            tile->complete_content |= 1U << content;
            rst_scene_outdate_detail(tile->resource.layer);
            announce(tile, (roost_content)(1U << content));
            if (content == RST_MODELS)
                announce(tile, ROOST_CONTENT_EFFECTS);
        }
    }
    if (!are_all_queued(tile, RST_MODELS) || !rst_list_is_empty(&tile->unfinished))
        return;
    const rst_edit_hooks *edit_hooks = ((const rst_scene *)tile->resource.layer)->edit_hooks;
    if (edit_hooks && (tile->resource.state != RST_LOADING || !edit_hooks->may_complete(tile)))
        return;
    tile->report.placements = rst_counts_of(tile->placements[RST_MODELS]);
    tile->report.buildings = rst_counts_of(tile->placements[RST_BUILDINGS]);
    tile->report.absent_models = tile->absent_models;
    rst_resource_settle(&tile->resource, ROOST_OK);
    if (edit_hooks)
        edit_hooks->complete(tile);
}
