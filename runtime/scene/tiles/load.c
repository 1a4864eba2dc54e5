/* A tile's way in: its file, its buildings' doodads, grouping on a worker, and then its build jobs. */
#include "assets/world/ground.h"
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
        rst_build_queue_add(&tile->jobs[tile->job_count++]);
    if (tile->job_count == tile->grouping->group_count)
        rst_park(task);
    rst_tile_review(tile);
}

static void begin_building(rst_tile *tile)
{
    static const rst_step step = {queue_jobs, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_resource_continue(&tile->resource, &step);
}

static void enroll(rst_task *task)
{
    rst_tile *tile = tile_of(task);
    const rst_scene *scene = tile->resource.layer;
    if (scene->edit_hooks->enroll(tile))
        begin_building(tile);
}

static void join_editor(rst_task *task)
{
    static const rst_cost_kind cost = {"find edits"};
    static const rst_step step = {enroll, ROOST_LANE_MAILBOX, &cost};
    rst_tile *tile = tile_of(task);
    const rst_scene *scene = tile->resource.layer;
    if (!scene->edit_hooks->join(tile)) {
        rst_resource_hold_or_fail(&tile->resource);
        return;
    }
    rst_barrier_hold(tile);
    rst_resource_continue(&tile->resource, &step);
}

static void lose_content(rst_tile *tile, uint32_t content)
{
    if (content & ROOST_CONTENT_MODELS)
        content |= ROOST_CONTENT_EFFECTS;
    tile->report.failed_content |= content & tile->resource.resources->base->host.content;
}

static void grouped(rst_resource *resource)
{
    static const rst_step join_step = {join_editor, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = (rst_tile *)resource;
    if (!tile->has_ground)
        rst_use_end(&tile->file);
    if (tile->is_listing_lost)
        lose_content(tile, ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS);
    tile->is_grouped = true;
    rst_discard(resource->resources->tasks, tile->copy);
    tile->copy = NULL;
    if (tile->doodad_shortage)
        resource->shortage = tile->doodad_shortage;
    resource->stage = ROOST_STAGE_BUILDING;
    if (tile->index) {
        resource->async.task.step = &join_step; /* should it have to wait for memory */
        join_editor(&resource->async.task);
    } else {
        rst_barrier_hold(tile);
        begin_building(tile);
    }
}

static void group(rst_task *task)
{
    rst_work_submit(rst_resource_of(task));
}

/* A path of the host's need not be in normal form. Where it has none, loading the building says so. */
static bool acquire_doodads(rst_tile *tile, uint32_t index)
{
    rst_scene *scene = tile->resource.layer;
    rst_use *use = &tile->resource.dependencies[index];
    const char *path = tile->listing.building_paths[index];
    char normal[ROOST_MAX_PATH];
    *use = (rst_use){0};
    if (tile->resource.borrows && (!path || rst_path_normalize(normal, path, NULL) != ROOST_OK))
        return true;
    bool has_geometry = rst_wants(scene->base, ROOST_CONTENT_BUILDINGS);
    return rst_asset_acquire(scene->assets, has_geometry ? &rst_silent_doodads_kind : &rst_doodads_kind,
                             tile->resource.borrows ? normal : path, use, &tile->resource.async.task);
}

static void ask_for_doodads(rst_task *task)
{
    static const rst_step group_step = {group, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = tile_of(task);
    rst_resource *resource = &tile->resource;
    rst_base *base = resource->resources->base;
    bool wants_doodads = base->settings.wmo_doodads && rst_wants(base, ROOST_CONTENT_MODELS);
    uint32_t count = wants_doodads ? tile->listing.building_path_count : 0;
    if (count && !resource->payload)
        resource->dependencies = resource->payload = rst_main_alloc(base, count * sizeof(rst_use));
    for (unsigned i = 0; i < RST_ITEMS_A_STEP / 4 && resource->dependency_count < count; i++) {
        if (!resource->payload || !acquire_doodads(tile, resource->dependency_count)) {
            rst_resource_hold_or_fail(resource);
            return;
        }
        resource->dependency_count++;
    }
    if (resource->dependency_count == count)
        rst_resource_await(resource, &group_step);
}

/* False when memory is refused. */
static bool make_whole_jobs(rst_tile *tile)
{
    static const rst_build_job_kind *const kinds[RST_CONTENTS] = {&rst_model_colliders_job_kind,
                                                                  &rst_terrain_job_kind, &rst_water_job_kind,
                                                                  &rst_building_colliders_job_kind};
    rst_scene *scene = tile->resource.layer;
    bool keeps_queries = scene->base->host.keep_queries;
    if (!tile->has_ground && !keeps_queries)
        return true;
    tile->whole_jobs = rst_main_alloc_zeroed(scene->base, RST_CONTENTS * sizeof *tile->whole_jobs);
    for (unsigned i = 0; tile->whole_jobs && i < RST_CONTENTS; i++)
        if (i == RST_TERRAIN || i == RST_WATER ? tile->has_ground : keeps_queries)
            tile->whole_jobs[i] = (rst_build_job){.task = {.step = &rst_build_step, .path = tile->whole.path},
                                                  .kind = kinds[i],
                                                  .scene = scene,
                                                  .tile = tile,
                                                  .group = &tile->whole};
    return tile->whole_jobs != NULL;
}

/* With its listing at hand. Terrain and water wait for nothing more. */
static void begin_content(rst_task *task)
{
    static const rst_step step = {ask_for_doodads, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = tile_of(task);
    const rst_base *base = tile->resource.resources->base;
    if (!make_whole_jobs(tile)) {
        rst_resource_hold_or_fail(&tile->resource);
        return;
    }
    if (!rst_wants(base, ROOST_CONTENT_MODELS))
        tile->listing.placement_count = 0;
    if (!rst_wants(base, ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS))
        tile->listing.building_count = 0;
    tile->has_file = true;
    rst_resource_continue(&tile->resource, &step);
    rst_tile_review(tile);
}

static const rst_step begin_step = {begin_content, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};

static void adopt_file(rst_task *task)
{
    rst_tile *tile = tile_of(task);
    rst_resource *file = tile->file.resource;
    roost_error error;
    /* It lets go of a bare listing once that is grouped, and must then answer for its files itself. */
    if (!tile->has_ground && (file->code == ROOST_OK || tile->resource.is_successor)) {
        rst_reload_set_reader(&tile->resource, file);
        tile->resource.cut_parts = file->cut_parts;
    }
    if (file->code != ROOST_OK) {
        /* The file has logged it already. */
        rst_resource_describe(file, &error);
        tile->resource.failure = rst_message_save(file->resources->base, &error);
        rst_resource_settle(&tile->resource, file->code);
        return;
    }
    tile->resource.dependency_count = 0;
    if (file->payload)
        tile->listing = *(const roost_listing *)file->payload;
    if (tile->has_ground)
        lose_content(tile, ((const rst_tile_file *)file)->failed_content);
    if (tile->info.col == ROOST_NO_TILE && !tile->listing.building_count) {
        rst_fail(&error, ROOST_NOT_FOUND, "%s: tile: the map is not one building; give a column and a row",
                 file->path);
        rst_resource_fail(&tile->resource, &error);
        return;
    }
    task->step = &begin_step; /* should it have to wait for memory */
    begin_content(task);
}

static void ask_for_file(rst_task *task)
{
    static const rst_step step = {adopt_file, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_tile *tile = tile_of(task);
    rst_assets *assets = ((rst_scene *)tile->resource.layer)->assets;
    const char *path = tile->resource.path;
    const rst_resource_kind *kind = tile->info.col == ROOST_NO_TILE ? &rst_map_kind : &rst_listing_kind;
    if (tile->has_ground ? !rst_tile_file_acquire(assets, path, &tile->info, &tile->file, task)
                         : !rst_asset_acquire(assets, kind, path, &tile->file, task)) {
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
    rst_tile *tile = (rst_tile *)resource;
    const roost_desc *host = &resource->resources->base->host;
    tile->has_file =
        resource->borrows && !host->content && !host->keep_queries && !tile->listing.building_count;
    if (tile->has_file)
        rst_work_submit(resource);
    else
        rst_resource_continue(resource, resource->borrows ? &begin_step : &step);
}

static bool reorder(rst_resource *resource, uint32_t *cursor)
{
    rst_tile *tile = (rst_tile *)resource;
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && *cursor < tile->job_count; i++)
        rst_build_queue_reorder(&tile->jobs[(*cursor)++]);
    for (unsigned i = 0; tile->whole_jobs && i < RST_CONTENTS; i++)
        if (tile->whole_jobs[i].kind)
            rst_build_queue_reorder(&tile->whole_jobs[i]);
    return *cursor == tile->job_count;
}

static void explain(const rst_resource *resource, roost_status *status)
{
    const rst_tile *tile = (const rst_tile *)resource;
    if (rst_list_is_empty(&tile->unfinished))
        return;
    const rst_build_job *job = RST_OWNER(tile->unfinished.next, rst_build_job, unfinished);
    const rst_use *use = rst_link_is_listed(&job->imported.waiting)   ? &job->imported
                         : rst_link_is_listed(&job->building.waiting) ? &job->building
                                                                      : &job->asset;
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
                                            .is_drawn = true,
                                            .reloader = &rst_tile_reloader,
                                            .start = start,
                                            .load = rst_tile_group,
                                            .adopt = grouped,
                                            .reorder = reorder,
                                            .explain = explain,
                                            .fill_event = fill_event,
                                            .destroy = rst_tile_unload};

const rst_tile *rst_tile_of(const rst_resource *resource)
{
    return resource->kind == &tile_kind ? (const rst_tile *)resource : NULL;
}

uint32_t rst_tile_complete_content(const rst_resource *resource)
{
    return resource->kind == &tile_kind ? ((const rst_tile *)resource)->complete_content : 0;
}

void rst_tile_init(rst_tile *tile, const roost_tile *wanted)
{
    rst_scene *scene = tile->resource.layer;
    tile->info = *wanted;
    tile->info.id = tile->overlay ? wanted->id : ++scene->tiles_made;
    tile->info.map = memcpy(tile->map, wanted->map, strlen(wanted->map) + 1);
    tile->refresh.admissions = scene->resources->reloads.admissions;
    tile->map_key = rst_map_key(scene, tile->map);
    tile->resource.is_in_progress = !tile->overlay;
    tile->has_ground = !tile->overlay && wanted->col != ROOST_NO_TILE &&
                       rst_wants(scene->base, ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER);
    tile->whole = (rst_group){.path = tile->resource.path, .count = 1};
    rst_list_init(&tile->unfinished);
    rst_list_append(&scene->tiles, &tile->in_scene);
}

bool rst_tile_acquire(rst_scene *scene, const roost_tile *wanted, rst_use *use, rst_task *waiter)
{
    char path[ROOST_MAX_PATH];
    rst_tile_path(path, wanted->map, wanted->col, wanted->row);
    bool is_new;
    rst_resource *resource = rst_cache_get(scene->resources, &tile_kind, scene, path, &is_new);
    if (resource && is_new) {
        rst_tile_init((rst_tile *)resource, wanted);
        rst_resource_start(resource, use, waiter);
    } else if (resource) {
        rst_use_begin(use, resource, waiter);
    }
    return resource != NULL;
}

static bool place(rst_tile *tile, const roost_tile *wanted, const roost_listing *listing, void *copy,
                  rst_use *use, rst_task *waiter)
{
    if (!tile)
        return false;
    rst_tile_init(tile, wanted);
    tile->listing = *listing;
    tile->copy = copy;
    tile->resource.borrows = true;
    rst_resource_start(&tile->resource, use, waiter);
    return true;
}

bool rst_tile_place(rst_scene *scene, const roost_tile *wanted, const roost_listing *listing, void *copy,
                    rst_use *use, rst_task *waiter)
{
    rst_tile *tile = (rst_tile *)rst_resource_create(scene->resources, &tile_kind, scene, "placements");
    return place(tile, wanted, listing, copy, use, waiter);
}

bool rst_tile_place_overlay(const rst_tile *parent, struct rst_overlay *overlay, const roost_listing *listing,
                            void *copy, rst_use *use, rst_task *waiter)
{
    rst_scene *scene = parent->resource.layer;
    rst_tile *tile =
        (rst_tile *)rst_resource_create(scene->resources, &tile_kind, scene, parent->resource.path);
    if (tile)
        tile->overlay = overlay;
    return place(tile, &parent->info, listing, copy, use, waiter);
}
