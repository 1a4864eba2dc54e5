#include "assets/assets.h"
#include "assets/world/ground.h"
#include "assets/world_files.h"

#include <stdio.h>
#include <string.h>

enum {
    MAP,
    TERRAIN,
    WATER
};

static rst_tile_options options_for(const rst_tile_file *self, const rst_base *base)
{
    const roost_settings *settings = &base->fixed_settings;
    const rst_map *map = self->uses[MAP].resource->payload;
    return (rst_tile_options){
        .wants_listing = rst_wants(base, ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS),
        .wants_terrain = rst_wants(base, ROOST_CONTENT_TERRAIN),
        .wants_water = rst_wants(base, ROOST_CONTENT_WATER),
        .terrain = {settings->up_axis, settings->winding, .keep_queries = base->host.keep_queries},
        .water = {settings->up_axis, settings->winding, .keep_queries = base->host.keep_queries},
        .facts = {.has_map_flags = map && map->has_flags,
                  .map_flags = map ? map->flags : 0,
                  .has_place = true,
                  .col = self->col,
                  .row = self->row}};
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    rst_tile_file *self = (rst_tile_file *)resource;
    rst_tile_options options = options_for(self, work->base);
    rst_tile_contents contents;
    roost_code code =
        rst_tile_contents_load(work->files, &work->context, resource->path, &options, &contents);
    if (code)
        return code;
    rst_resource *terrain = contents.terrain ? rst_terrain_alloc(work, &contents) : NULL;
    rst_resource *water = contents.water ? rst_water_alloc(work, &contents) : NULL;
    if (!terrain != !contents.terrain || !water != !contents.water) {
        rst_part_free(work, terrain);
        rst_part_free(work, water);
        rst_tile_contents_free(&work->context, &options, &contents);
        return ROOST_NO_MEMORY;
    }
    if ((self->terrain = terrain))
        rst_terrain_prepare(terrain, &contents);
    if ((self->water = water))
        rst_water_prepare(water, &contents);
    resource->payload = contents.listing;
    self->failed_content =
        (contents.is_listing_damaged ? ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS : 0) |
        (contents.is_terrain_damaged ? ROOST_CONTENT_TERRAIN : 0) |
        (contents.is_water_damaged ? ROOST_CONTENT_WATER : 0);
    return ROOST_OK;
}

static void start_parts(rst_tile_file *self)
{
    if (self->terrain && !self->uses[TERRAIN].resource)
        rst_part_start(self->terrain, &self->resource, &self->uses[TERRAIN]);
    if (self->water && !self->uses[WATER].resource)
        rst_part_start(self->water, &self->resource, &self->uses[WATER]);
    self->resource.dependency_count = sizeof self->uses / sizeof *self->uses;
}

static void adopt(rst_resource *resource)
{
    start_parts((rst_tile_file *)resource);
    rst_resource_settle(resource, ROOST_OK);
}

/* Without the map's flags, the encoding of the terrain's alpha maps is told from their sizes. */
static void submit(rst_task *task)
{
    rst_work_submit(rst_resource_of(task));
}

static void ask_for_map(rst_task *task)
{
    static const rst_step step = {submit, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile_file *self = (rst_tile_file *)rst_resource_of(task);
    rst_resource *resource = &self->resource;
    char path[ROOST_MAX_PATH];
    int suffix_length = snprintf(path, sizeof path, "_%u_%u.adt", self->col, self->row);
    (void)snprintf(path, sizeof path, "%.*s.wdt", (int)strlen(resource->path) - suffix_length,
                   resource->path);
    if (!rst_asset_acquire(resource->layer, &rst_map_kind, path, &self->uses[MAP], task)) {
        rst_resource_hold_or_fail(resource);
        return;
    }
    rst_use_make_optional(&self->uses[MAP]);
    resource->dependencies = self->uses;
    resource->dependency_count = 1;
    rst_resource_await(resource, &step);
}

static void start(rst_resource *resource)
{
    static const rst_step step = {ask_for_map, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_resource_continue(resource, &step);
}

/* Parts that were built for nobody are started all the same, so that they are destroyed as any other. */
static bool destroy(rst_resource *resource)
{
    rst_tile_file *self = (rst_tile_file *)resource;
    if (!rst_admit_bookkeeping(resource->resources->tasks))
        return false;
    if (self->terrain || self->water)
        start_parts(self);
    return true;
}

static void inherit(rst_resource *successor, rst_resource *old)
{
    ((rst_tile_file *)successor)->col = ((const rst_tile_file *)old)->col;
    ((rst_tile_file *)successor)->row = ((const rst_tile_file *)old)->row;
}

/* A successor is complete only with its terrain and its water. */
static roost_code approve(rst_reload *reload, roost_error *error)
{
    const rst_tile_file *old = (const rst_tile_file *)reload->old;
    const rst_tile_file *successor = (const rst_tile_file *)reload->awaited.resource;
    if (successor->failed_content & ~old->failed_content)
        return rst_fail(error, ROOST_CORRUPT, "%s: its placements, terrain or water are damaged",
                        reload->old->path);
    rst_use_end(&reload->extra);
    for (unsigned i = TERRAIN; i <= WATER; i++) {
        rst_resource *part = successor->uses[i].resource;
        if (part && part->state == RST_LOADING) {
            rst_use_begin(&reload->extra, part, &reload->task);
            return ROOST_NOT_NOW;
        }
        if (part && part->code != ROOST_OK) {
            rst_resource_describe(part, error);
            return part->code;
        }
    }
    return ROOST_OK;
}

bool rst_tile_file_acquire(rst_assets *assets, const char *path, const roost_tile *tile, rst_use *use,
                           rst_task *waiter)
{
    static const rst_reloader reloader = {.inherit = inherit, .approve = approve};
    static const rst_resource_kind kind = {.name = "tile",
                                           .size = sizeof(rst_tile_file),
                                           .is_file = true,
                                           .is_cached = true,
                                           .reloader = &reloader,
                                           .start = start,
                                           .load = load,
                                           .adopt = adopt,
                                           .destroy = destroy};
    if (!rst_asset_acquire(assets, &kind, path, use, waiter))
        return false;
    /* A new one has taken no step yet. */
    rst_tile_file *self = (rst_tile_file *)use->resource;
    if (!self->resource.dependencies) {
        self->col = (uint32_t)tile->col;
        self->row = (uint32_t)tile->row;
    }
    return true;
}
