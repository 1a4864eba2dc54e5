/* A tile's way in: its file, its buildings' doodads, grouping on a worker, and then its build jobs. */
#include "assets/world_files.h"
#include "scene/build/build_step.h"
#include "scene/sharing/unload_barrier.h"
#include "scene/tiles/tiles.h"

#include <roost/m2/path.h>

#include <stdio.h>
#include <string.h>

#define JOBS_A_STEP 128U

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

static void queue_jobs(rst_task *task)
{
    rst_tile *tile = tile_of(task);
    for (unsigned i = 0; i < JOBS_A_STEP && tile->job_count < tile->grouping->group_count; i++)
        rst_build_queue_add(&tile->jobs[tile->job_count++], &rst_build_step);
    if (tile->job_count == tile->grouping->group_count)
        rst_park(task);
    rst_build_queue_review(tile);
}

static void grouped(rst_resource *resource)
{
    static const rst_step step = {queue_jobs, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = (rst_tile *)resource;
    rst_use_end(&tile->file);
    rst_discard(resource->resources->tasks, tile->copy);
    tile->copy = NULL;
    resource->shortage = tile->doodad_shortage;
    resource->stage = ROOST_STAGE_BUILDING;
    rst_barrier_hold(tile);
    rst_resource_continue(resource, &step);
}

static void group(rst_task *task)
{
    rst_work_submit(rst_resource_of(task));
}

static void ask_for_buildings(rst_task *task)
{
    rst_scene *scene = tile_of(task)->resource.layer;
    static const rst_step group_step = {group, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = tile_of(task);
    rst_resource *resource = &tile->resource;
    uint32_t count = scene->base->settings.wmo_doodads ? tile->listing.building_path_count : 0;
    if (count && !resource->payload)
        resource->dependencies = resource->payload = rst_main_alloc(scene->base, count * sizeof(rst_use));
    for (unsigned i = 0; i < RST_ITEMS_A_STEP / 4 && resource->dependency_count < count; i++) {
        uint32_t index = resource->dependency_count;
        if (!resource->payload ||
            !rst_asset_acquire(scene->assets, &rst_building_kind, tile->listing.building_paths[index],
                               &resource->dependencies[index], task)) {
            rst_resource_hold_or_fail(&tile->resource);
            return;
        }
        resource->dependency_count++;
    }
    if (resource->dependency_count == count)
        rst_resource_await(resource, &group_step);
}

static void adopt_file(rst_task *task)
{
    static const rst_step step = {ask_for_buildings, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = tile_of(task);
    const rst_resource *file = tile->file.resource;
    roost_error error;
    if (file->code != ROOST_OK) {
        /* The file has logged it already. */
        rst_resource_describe(file, &error);
        tile->resource.failure = rst_message_save(file->resources->base, &error);
        rst_resource_settle(&tile->resource, file->code);
        return;
    }
    tile->resource.dependency_count = 0;
    tile->listing = *(const roost_listing *)file->payload;
    if (tile->info.col == ROOST_NO_TILE && !tile->listing.building_count) {
        rst_fail(&error, ROOST_NOT_FOUND, "%s: tile: the map is not one building; give a column and a row",
                 file->path);
        rst_resource_fail(&tile->resource, &error);
        return;
    }
    rst_resource_continue(&tile->resource, &step);
}

static void ask_for_file(rst_task *task)
{
    rst_scene *scene = tile_of(task)->resource.layer;
    static const rst_step step = {adopt_file, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = tile_of(task);
    const rst_resource_kind *kind = tile->info.col == ROOST_NO_TILE ? &rst_map_kind : &rst_listing_kind;
    if (!rst_asset_acquire(scene->assets, kind, tile->resource.path, &tile->file, task)) {
        rst_resource_hold_or_fail(&tile->resource);
        return;
    }
    tile->resource.dependencies = &tile->file;
    tile->resource.dependency_count = 1;
    rst_resource_await(&tile->resource, &step);
}

static void start(rst_resource *resource)
{
    static const rst_step step = {ask_for_file, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (resource->borrows)
        rst_work_submit(resource);
    else
        rst_resource_continue(resource, &step);
}

static bool reorder(rst_resource *resource, uint32_t *cursor)
{
    rst_tile *tile = (rst_tile *)resource;
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && *cursor < tile->job_count; i++)
        rst_build_queue_reorder(&tile->jobs[(*cursor)++]);
    return *cursor == tile->job_count;
}

static void explain(const rst_resource *resource, roost_status *status)
{
    const rst_tile *tile = (const rst_tile *)resource;
    if (rst_list_is_empty(&tile->unfinished))
        return;
    const rst_build_job *job = RST_OWNER(tile->unfinished.next, rst_build_job, unfinished);
    const rst_use *use = rst_link_is_listed(&job->imported.waiting) ? &job->imported : &job->asset;
    if (!rst_explain_task(resource->resources, &job->task, status))
        rst_explain_resource(use->resource, status);
}

static void fill_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    event->tile = &((const rst_tile *)resource)->info;
    event->report = is_complete ? &((const rst_tile *)resource)->report : NULL;
}

static const rst_resource_kind tile_kind = {.name = "group",
                                            .size = sizeof(rst_tile),
                                            .counter = RST_COUNT_TILES,
                                            .is_unloaded_first = true,
                                            .start = start,
                                            .load = rst_tile_group,
                                            .adopt = grouped,
                                            .reorder = reorder,
                                            .explain = explain,
                                            .fill_event = fill_event,
                                            .destroy = rst_tile_unload};

static void init(rst_tile *tile, const roost_tile *wanted)
{
    rst_scene *scene = tile->resource.layer;
    tile->info = *wanted;
    tile->info.id = ++scene->tiles_made;
    tile->info.map = memcpy(tile->map, wanted->map, strlen(wanted->map) + 1);
    tile->map_key = rst_hash(tile->map, strlen(tile->map), scene->base->seed);
    tile->resource.is_in_progress = true;
    rst_list_init(&tile->unfinished);
}

bool rst_tile_acquire(rst_scene *scene, const roost_tile *wanted, rst_use *use, rst_task *waiter)
{
    char path[ROOST_MAX_PATH];
    rst_tile_path(path, wanted->map, wanted->col, wanted->row);
    bool is_new;
    rst_resource *resource = rst_cache_get(scene->resources, &tile_kind, scene, path, &is_new);
    if (resource && is_new) {
        init((rst_tile *)resource, wanted);
        rst_resource_start(resource, use, waiter);
    } else if (resource) {
        rst_use_begin(use, resource, waiter);
    }
    return resource != NULL;
}

bool rst_tile_place(rst_scene *scene, const roost_tile *wanted, const roost_listing *listing, void *copy,
                    rst_use *use, rst_task *waiter)
{
    rst_tile *tile = (rst_tile *)rst_resource_create(scene->resources, &tile_kind, scene, "placements");
    if (!tile)
        return false;
    init(tile, wanted);
    tile->listing = *listing;
    tile->copy = copy;
    tile->resource.borrows = true;
    rst_resource_start(&tile->resource, use, waiter);
    return true;
}
