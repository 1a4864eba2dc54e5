/* A tile whose file, or a building's list of doodads, has changed is loaded anew beside the old one. The
 * successor stands by for every object that the old one draws, so unloading that hands them over batch by
 * batch. */
#include "scene/reload/refresh.h"
#include "scene/tiles/tiles.h"

static rst_reload_need review(rst_resource *resource, rst_reload_need need, bool *is_put_off)
{
    rst_tile *tile = (rst_tile *)resource;
    if (tile->has_ground && rst_is_outdated_by(resource, tile->file.resource))
        need = RST_NEEDS_SUCCESSOR;
    /* A host that was told of a failure expects no batches, and only the host has its own placements. */
    if (need == RST_NEEDS_SUCCESSOR && (resource->code != ROOST_OK || resource->borrows)) {
        if (tile->overlay && !resource->is_outdated)
            ((const rst_scene *)resource->layer)->edit_hooks->outdate_overlay(tile);
        rst_reload_leave_to_users(resource);
        need = RST_NEEDS_NOTHING;
    }
    if (resource->code != ROOST_OK)
        return need;
    bool has_new_wish = resource->seen_wishes != resource->resources->reloads.wish_count;
    bool is_refreshing = rst_refresh_if_due(tile, has_new_wish);
    *is_put_off = need != RST_NEEDS_NOTHING && (is_refreshing || tile->predecessor);
    return *is_put_off ? RST_NEEDS_NOTHING : need;
}

static void inherit(rst_resource *successor, rst_resource *old)
{
    rst_tile *tile = (rst_tile *)successor;
    rst_tile *predecessor = (rst_tile *)old;
    rst_tile_init(tile, &predecessor->info);
    tile->info.id = predecessor->info.id;
    successor->is_in_progress = false;
    tile->predecessor = predecessor;
    if (predecessor->successor) /* it was turned down, and is still being unloaded */
        predecessor->successor->predecessor = NULL;
    predecessor->successor = tile;
}

static roost_code approve(rst_reload *reload, roost_error *error)
{
    const rst_tile *successor = (const rst_tile *)reload->awaited.resource;
    if (successor->report.failed_content & ~((const rst_tile *)reload->old)->report.failed_content)
        return rst_fail(error, successor->is_listing_lost ? ROOST_OVER_LIMIT : ROOST_RENDERER_FAILED,
                        "%s: some of its content would be lost", reload->old->path);
    return ROOST_OK;
}

const rst_reloader rst_tile_reloader = {
    .is_announced = true, .review = review, .inherit = inherit, .approve = approve};
