#include "scene/tile.h"

#include "assets/assets.h"
#include "core/streamer.h"
#include "core/work.h"
#include "requests/status.h"
#include "scene/line.h"

#include <roost/m2/path.h>

#include <stdio.h>
#include <string.h>

#define BUILDS_A_STEP 128U

roost_code rst_map_name_read(char name[RST_MAX_MAP_NAME + 1], const char *given, roost_error *error)
{
    if (!given || !*given)
        return rst_fail(error, ROOST_INVALID, "map: it has no name");
    size_t length = strnlen(given, RST_MAX_MAP_NAME + 1);
    if (length > RST_MAX_MAP_NAME)
        return rst_fail(error, ROOST_OVER_LIMIT, "%.60s...: map: the name is over the limit of %d bytes",
                        given, RST_MAX_MAP_NAME);
    if (strpbrk(given, "/\\") || strcmp(given, ".") == 0 || strcmp(given, "..") == 0)
        return rst_fail(error, ROOST_INVALID, "%s: map: give only the name of its folder in World/Maps",
                        given);
    for (size_t i = 0; i <= length; i++)
        name[i] = rst_lowered(given[i]);
    return ROOST_OK;
}

void rst_tile_path(char path[ROOST_MAX_PATH], const char *map, int32_t col, int32_t row)
{
    if (col == ROOST_NO_TILE)
        (void)snprintf(path, ROOST_MAX_PATH, "world/maps/%s/%s.wdt", map, map);
    else
        (void)snprintf(path, ROOST_MAX_PATH, "world/maps/%s/%s_%d_%d.adt", map, map, col, row);
}

static rst_tile *tile_of(rst_task *task)
{
    return (rst_tile *)rst_resource_of(task);
}

static void settle_if_built(roost_streamer *s, rst_tile *tile)
{
    if (tile->build_count < tile->grouping->group_count || !rst_list_is_empty(&tile->unfinished))
        return;
    tile->report.placements = rst_counts_of(tile->placements);
    tile->report.absent_models = tile->absent_models;
    rst_resource_settle(s, &tile->resource, ROOST_OK);
}

void rst_tile_finish_build(roost_streamer *s, rst_build *build)
{
    rst_tile *tile = build->tile;
    rst_link_remove(&build->unfinished);
    if (build->has_losses && !build->group->is_building)
        tile->absent_models[tile->report.absent_model_count++] = build->group->path;
    settle_if_built(s, tile);
}

static void adopt_builds(roost_streamer *s, rst_task *task)
{
    rst_tile *tile = tile_of(task);
    for (unsigned i = 0; i < BUILDS_A_STEP && tile->build_count < tile->grouping->group_count; i++) {
        rst_build *build = &tile->builds[tile->build_count++];
        build->task.entry.level = task->entry.level;
        rst_list_append(&tile->unfinished, &build->unfinished);
        rst_schedule(s, &build->task, &rst_build_step);
    }
    if (tile->build_count == tile->grouping->group_count)
        rst_park(task);
    settle_if_built(s, tile);
}

static void grouped(roost_streamer *s, rst_resource *resource)
{
    static const rst_step step = {adopt_builds, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_tile *tile = (rst_tile *)resource;
    rst_use_end(s, &tile->file);
    rst_discard(s, tile->copy);
    tile->copy = NULL;
    resource->stage = ROOST_STAGE_BUILDING;
    rst_line_join(s, tile);
    rst_resource_continue(s, resource, &step);
}

static void group(roost_streamer *s, rst_task *task)
{
    rst_work_submit(s, rst_resource_of(task));
}

static void ask_for_buildings(roost_streamer *s, rst_task *task)
{
    static const rst_step group_step = {group, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_tile *tile = tile_of(task);
    rst_resource *resource = &tile->resource;
    uint32_t count = s->settings.wmo_doodads ? tile->listing.building_path_count : 0;
    if (count && !resource->payload)
        resource->dependencies = resource->payload = rst_main_alloc(s, count * sizeof(rst_use));
    for (unsigned i = 0; i < RST_CHORE_SLICE / 4 && resource->dependency_count < count; i++) {
        uint32_t index = resource->dependency_count;
        if (!resource->payload || !rst_acquire(s, &rst_building_kind, tile->listing.building_paths[index],
                                               &resource->dependencies[index], task)) {
            rst_resource_hold_or_fail(s, &tile->resource);
            return;
        }
        resource->dependency_count++;
    }
    if (resource->dependency_count == count)
        rst_resource_await(s, resource, &group_step);
}

static void adopt_file(roost_streamer *s, rst_task *task)
{
    static const rst_step step = {ask_for_buildings, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_tile *tile = tile_of(task);
    const rst_resource *file = tile->file.resource;
    roost_error error;
    tile->resource.dependency_count = 0;
    if (file->code != ROOST_OK) {
        /* The file has logged it already. */
        rst_resource_describe(file, &error);
        tile->resource.failure = rst_note_make(s->memory, &error);
        rst_resource_settle(s, &tile->resource, file->code);
        return;
    }
    tile->listing = *(const roost_listing *)file->payload;
    if (tile->shown.col == ROOST_NO_TILE && !tile->listing.building_count) {
        rst_fail(&error, ROOST_NOT_FOUND, "%s: tile: the map is not one building; give a column and a row",
                 file->path);
        rst_resource_fail(s, &tile->resource, &error);
        return;
    }
    rst_resource_continue(s, &tile->resource, &step);
}

static void ask_for_file(roost_streamer *s, rst_task *task)
{
    static const rst_step step = {adopt_file, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_tile *tile = tile_of(task);
    const rst_kind *kind = tile->shown.col == ROOST_NO_TILE ? &rst_map_kind : &rst_listing_kind;
    if (!rst_acquire(s, kind, tile->resource.path, &tile->file, task)) {
        rst_resource_hold_or_fail(s, &tile->resource);
        return;
    }
    tile->resource.dependencies = &tile->file;
    tile->resource.dependency_count = 1;
    rst_resource_await(s, &tile->resource, &step);
}

static void start(roost_streamer *s, rst_resource *resource)
{
    static const rst_step step = {ask_for_file, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    if (resource->borrows)
        rst_work_submit(s, resource);
    else
        rst_resource_continue(s, resource, &step);
}

static bool reorder(roost_streamer *s, rst_resource *resource, uint32_t *cursor)
{
    rst_tile *tile = (rst_tile *)resource;
    for (unsigned i = 0; i < RST_CHORE_SLICE && *cursor < tile->build_count; i++) {
        rst_build *build = &tile->builds[(*cursor)++];
        rst_queue_set_level(&build->task.entry, rst_resource_level(resource));
        rst_use_reorder(s, &build->model);
        rst_use_reorder(s, &build->import);
    }
    return *cursor == tile->build_count;
}

static void explain(const roost_streamer *s, const rst_resource *resource, roost_status *status)
{
    const rst_tile *tile = (const rst_tile *)resource;
    if (rst_list_is_empty(&tile->unfinished))
        return;
    const rst_build *build = RST_OWNER(tile->unfinished.next, rst_build, unfinished);
    const rst_use *use = rst_link_is_listed(&build->import.waiting) ? &build->import : &build->model;
    if (!rst_explain_task(s, &build->task, status))
        rst_explain_resource(s, use->resource, status);
}

const rst_kind rst_tile_kind = {.name = "group",
                                .size = sizeof(rst_tile),
                                .tally = RST_TALLY_TILES,
                                .start = start,
                                .load = rst_tile_group,
                                .loaded = grouped,
                                .reorder = reorder,
                                .explain = explain,
                                .dismantle = rst_tile_unload};

static void init(roost_streamer *s, rst_tile *tile, const roost_tile *wanted)
{
    tile->shown = *wanted;
    tile->shown.id = ++s->scene.tiles_made;
    tile->shown.map = memcpy(tile->map, wanted->map, strlen(wanted->map) + 1);
    tile->map_key = rst_hash(tile->map, strlen(tile->map), s->seed);
    tile->resource.is_in_progress = true;
    rst_list_init(&tile->unfinished);
}

bool rst_tile_acquire(roost_streamer *s, const roost_tile *wanted, rst_use *use, rst_task *waiter)
{
    char path[ROOST_MAX_PATH];
    rst_tile_path(path, wanted->map, wanted->col, wanted->row);
    rst_resource *resource = rst_cache_find(s, &rst_tile_kind, path);
    if (resource) {
        s->stats.cache_hits++;
        rst_use_begin(s, use, resource, waiter);
    } else if ((resource = rst_cache_add(s, &rst_tile_kind, path))) {
        init(s, (rst_tile *)resource, wanted);
        rst_resource_start(s, resource, use, waiter);
    }
    return resource != NULL;
}

bool rst_tile_place(roost_streamer *s, const roost_tile *wanted, const roost_listing *listing, void *copy,
                    rst_use *use, rst_task *waiter)
{
    rst_tile *tile = (rst_tile *)rst_resource_create(s, &rst_tile_kind, "placements");
    if (!tile)
        return false;
    init(s, tile, wanted);
    tile->listing = *listing;
    tile->copy = copy;
    tile->resource.borrows = true;
    rst_resource_start(s, &tile->resource, use, waiter);
    return true;
}
