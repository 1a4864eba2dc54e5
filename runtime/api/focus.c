#include "api/streamer.h"
#include "assets/world_files.h"
#include "base/options.h"
#include "scene/edit/editor.h"

#include <math.h>
#include <string.h>

_Static_assert(RST_GRID_SIDE == ROOST_MAP_SIDE, "a viewpoint covers a map");

/* Less is noise, such as the records of a few requests. */
#define NOTICEABLE_ROOM_BYTES 131072U

static void release_tile(rst_focus *focus, rst_tile_coord tile)
{
    rst_tile_set_remove(&focus->held, tile);
    rst_tile_set_remove(&focus->unranked, tile);
    rst_request_dismiss(focus->tiles[tile.row][tile.col]);
}

static bool release_one_outside(rst_focus *focus, rst_area kept)
{
    rst_tile_coord tile;
    bool is_found = rst_tile_set_find_outside(&focus->held, kept, &tile);
    if (is_found)
        release_tile(focus, tile);
    return is_found;
}

/* False when none is held. */
static bool release_any(rst_focus *focus)
{
    rst_request *building = focus->building;
    focus->building = NULL;
    if (building)
        rst_request_dismiss(building);
    return building || release_one_outside(focus, (rst_area){0});
}

/* NULL, with the error, when it could not be had. */
static rst_request *request_tile(rst_focus *focus, rst_tile_coord tile, int32_t priority, roost_error *error)
{
    rst_request *request = NULL;
    roost_tile wanted = {.map = focus->map, .col = tile.col, .row = tile.row};
    if (rst_request_create(focus->requests, focus->map, priority, NULL, &request, error) != ROOST_OK)
        return NULL;
    if (!rst_tile_acquire(focus->scene, &wanted, &request->use, &request->task)) {
        rst_request_abandon(request, focus->map, error);
        return NULL;
    }
    request->is_of_focus = true;
    rst_request_launch(request, NULL);
    return request;
}

static void want(rst_focus *focus, rst_tile_coord tile)
{
    bool is_building = tile.col == ROOST_NO_TILE;
    rst_tile_coord place = is_building ? (rst_tile_coord){0, 0} : tile;
    roost_error error;
    int32_t priority = is_building ? -1 : rst_viewpoint_priority(&focus->view, tile);
    rst_request *request = request_tile(focus, tile, priority, &error);
    if (!request) {
        /* It waits as the tile would. Otherwise nearer ones would give way to it, and come back, for ever. */
        rst_queue_set_level(&focus->task.entry, rst_level_of_priority(priority));
        if (error.code == ROOST_NO_MEMORY && rst_pressure_hold_task(focus->scene->resources, &focus->task))
            return;
        rst_tile_set_add(&focus->refused, place);
        rst_log(focus->scene->base, ROOST_LOG_ERROR, focus->map, &error);
        return;
    }
    if (is_building) {
        focus->building = request;
    } else {
        focus->tiles[tile.row][tile.col] = request;
        rst_tile_set_add(&focus->held, tile);
    }
    rst_request_announce(request, ROOST_EVENT_TILE_WANTED);
}

/* Its failure may have passed, its file was forgotten, or what it lacks may fit by now. A tile that the host
 * holds too would stay as it is. */
static bool deserves_another_try(const rst_request *request)
{
    if (!request->is_answered)
        return false;
    if (request->code != ROOST_OK)
        return !rst_cache_is_current(request->subject);
    return rst_pressure_may_fit_now(request->subject) && request->subject->users == 1;
}

/* A tile is tried again only as the camera nears it, so that a broken disk is not asked at every move. */
static bool rank_some(rst_focus *focus)
{
    rst_tile_coord tile;
    for (unsigned i = 0; i < RST_ITEMS_A_STEP; i++) {
        if (!rst_tile_set_find_outside(&focus->unranked, (rst_area){0}, &tile))
            return false;
        rst_tile_set_remove(&focus->unranked, tile);
        rst_request *request = focus->tiles[tile.row][tile.col];
        int32_t priority = rst_viewpoint_priority(&focus->view, tile);
        bool is_nearer = rst_level_of_priority(priority) < request->task.entry.level;
        if ((is_nearer || focus->retries_all) && deserves_another_try(request)) {
            release_tile(focus, tile);
            break;
        }
        rst_request_set_priority(request, priority);
    }
    return true;
}

/* When crowded, only the camera's own tile and those that a farther one can give way to. */
static bool find_nearest_wanted(const rst_focus *focus, const rst_map *map, rst_tile_coord *found)
{
    const rst_viewpoint *view = &focus->view;
    rst_tile_set candidates;
    for (unsigned row = 0; row < ROOST_MAP_SIDE; row++)
        candidates.rows[row] = map->tiles[row] & ~focus->held.rows[row] & ~focus->refused.rows[row];
    if (!rst_viewpoint_find_nearest(view, &candidates, found))
        return false;
    rst_tile_coord farthest;
    if (!focus->crowding || (rst_viewpoint_find_farthest(view, &focus->held, &farthest) &&
                             rst_viewpoint_is_nearer(view, *found, farthest)))
        return true;
    *found = rst_viewpoint_tile(view);
    return rst_tile_set_has(&candidates, *found);
}

/* After the map has changed. */
static bool release_one_unlisted(rst_focus *focus, const rst_map *map)
{
    if (!map->listing.building_count && focus->building)
        return release_any(focus);
    rst_tile_set unlisted;
    rst_tile_coord tile;
    for (unsigned row = 0; row < ROOST_MAP_SIDE; row++)
        unlisted.rows[row] = focus->held.rows[row] & ~(map->listing.building_count ? 0 : map->tiles[row]);
    bool is_found = rst_tile_set_find_outside(&unlisted, (rst_area){0}, &tile);
    if (is_found)
        release_tile(focus, tile);
    return is_found;
}

static void follow(rst_focus *focus, const rst_map *map)
{
    rst_tile_coord tile = {ROOST_NO_TILE, ROOST_NO_TILE};
    if (release_one_outside(focus, rst_viewpoint_kept(&focus->view)) ||
        (focus->retries_all && release_one_unlisted(focus, map))) {
        /* The room that this makes would be part of the first measure, and so never be noticed. */
        if (focus->crowding == RST_FULL && focus->room_when_full == SIZE_MAX)
            focus->crowding = RST_DISPLACED;
        return;
    }
    bool is_wanted = map->listing.building_count ? !focus->building && !focus->refused.rows[0]
                                                 : find_nearest_wanted(focus, map, &tile);
    if (is_wanted) {
        want(focus, tile);
    } else if (focus->building && focus->retries_all && deserves_another_try(focus->building)) {
        focus->retries_all = false;
        release_any(focus);
    } else if (!rank_some(focus)) {
        focus->retries_all = false;
        rst_park(&focus->task);
    }
}

static void report_failure(rst_focus *focus, const char *path, const roost_error *error)
{
    const roost_desc *host = &focus->scene->base->host;
    focus->has_reported_failure = true;
    rst_park(&focus->task);
    if (host->on_event)
        host->on_event(host->user, &(roost_event){.type = ROOST_EVENT_FOCUS_FAILED,
                                                  .code = error->code,
                                                  .message = error->message,
                                                  .path = path});
}

static void open_map(rst_focus *focus)
{
    char path[ROOST_MAX_PATH];
    rst_tile_path(path, focus->map, ROOST_NO_TILE, ROOST_NO_TILE);
    focus->has_reported_failure = false;
    if (rst_asset_acquire(focus->scene->assets, &rst_map_kind, path, &focus->file, &focus->task)) {
        rst_await(focus->scene->tasks, &focus->task, focus->task.step);
    } else if (!rst_pressure_hold_task(focus->scene->resources, &focus->task)) {
        roost_error error;
        rst_describe_refusal(focus->scene->base, path, &error);
        report_failure(focus, path, &error);
    }
}

/* The old map serves until the new one is read, and stays if that fails. */
static void reload_map(rst_focus *focus)
{
    focus->may_reload = false;
    rst_use_end(&focus->new_file);
    if (!rst_cache_is_current(focus->file.resource))
        rst_asset_acquire(focus->scene->assets, &rst_map_kind, focus->file.resource->path, &focus->new_file,
                          &focus->task);
}

static void adopt_new_map(rst_focus *focus)
{
    if (focus->new_file.resource->code == ROOST_OK) {
        rst_use_end(&focus->file);
        rst_use_begin(&focus->file, focus->new_file.resource, NULL);
        focus->retries_all = true;
    }
    rst_use_end(&focus->new_file);
}

/* The cache would hide the room that there is, and has next to none itself. */
static void set_crowding(rst_focus *focus, rst_crowding crowding)
{
    focus->crowding = crowding;
    focus->room_when_full = SIZE_MAX;
    focus->scene->resources->cache.is_suspended = crowding != RST_UNCROWDED;
}

static void leave_map(rst_focus *focus)
{
    if (release_any(focus))
        return;
    rst_use_end(&focus->file);
    rst_use_end(&focus->new_file);
    set_crowding(focus, RST_UNCROWDED);
    memcpy(focus->map, focus->wanted_map, sizeof focus->map);
    focus->refused = (rst_tile_set){0};
}

/* Any callback may move the focus, so each step looks afresh at what is wanted. */
static void step(rst_task *task)
{
    rst_focus *focus = RST_OWNER(task, rst_focus, task);
    const rst_resource *file = focus->file.resource;
    bool is_read = file && file->state == RST_SETTLED;
    bool may_retry = focus->may_retry;
    focus->may_retry = false;
    rst_queue_set_level(&task->entry, RST_LEVEL_URGENT);
    if (strcmp(focus->map, focus->wanted_map) != 0) {
        leave_map(focus);
    } else if (focus->map[0] && !file) {
        open_map(focus);
    } else if (is_read && file->code == ROOST_OK && focus->may_reload) {
        reload_map(focus);
    } else if (focus->new_file.resource && focus->new_file.resource->state == RST_SETTLED) {
        adopt_new_map(focus);
    } else if (is_read && file->code == ROOST_OK) {
        follow(focus, file->payload);
    } else if (is_read && !focus->has_reported_failure) {
        roost_error error;
        rst_resource_describe(file, &error);
        report_failure(focus, file->path, &error);
    } else if (is_read && may_retry && !rst_cache_is_current(file)) {
        rst_use_end(&focus->file);
    } else {
        rst_park(task);
    }
}

static void schedule_step(rst_focus *focus)
{
    static const rst_cost_kind cost = {"focus"};
    static const rst_step focus_step = {step, ROOST_LANE_MAILBOX, &cost};
    if (focus->scene->base->is_closing || !(focus->map[0] || focus->wanted_map[0]))
        return;
    focus->may_retry = true;
    focus->unranked = focus->held;
    focus->refused = (rst_tile_set){0};
    rst_schedule_once(focus->scene->tasks, &focus->task, &focus_step);
}

void rst_focus_review(rst_focus *focus)
{
    const roost_settings *settings = &focus->scene->base->settings;
    rst_horizon_follow(focus->scene, focus->wanted_map, focus->position);
    double unload_radius = settings->unload_radius < 0 ? settings->load_radius + 1 : settings->unload_radius;
    rst_viewpoint view = rst_viewpoint_make(focus->position, focus->velocity, (float)settings->load_radius,
                                            (float)unload_radius);
    if (rst_viewpoint_equals(&view, &focus->view) && strcmp(focus->map, focus->wanted_map) == 0)
        return;
    focus->view = view;
    schedule_step(focus);
}

void rst_focus_retry(rst_focus *focus)
{
    focus->retries_all = focus->may_reload = true;
    rst_horizon_retry(focus->scene);
    rst_detail_retry(focus->scene);
    schedule_step(focus);
}

/* The camera's own tile never gives way, and all others give way to it. */
static bool give_way(void *user, uint8_t level)
{
    rst_focus *focus = user;
    rst_tile_coord farthest;
    if (!rst_viewpoint_find_farthest(&focus->view, &focus->held, &farthest))
        return false;
    rst_tile_coord own = rst_viewpoint_tile(&focus->view);
    uint8_t farthest_level = focus->tiles[farthest.row][farthest.col]->task.entry.level;
    bool is_for_own =
        rst_tile_set_has(&focus->held, own) && level <= focus->tiles[own.row][own.col]->task.entry.level;
    if (level > farthest_level && !is_for_own)
        return false;
    set_crowding(focus, level < farthest_level ? RST_DISPLACED : RST_FULL);
    release_tile(focus, farthest);
    return true;
}

void rst_focus_init(rst_focus *focus, rst_scene *scene, rst_requests *requests)
{
    focus->scene = scene;
    focus->requests = requests;
    scene->resources->pressure.make_room = give_way;
    scene->resources->pressure.user = focus;
}

void rst_focus_use_room(rst_focus *focus)
{
    rst_editor_retry(focus->scene);
    focus->scene->resources->pressure.room_epoch++;
    rst_horizon_retry(focus->scene);
    rst_detail_retry(focus->scene);
    set_crowding(focus, RST_UNCROWDED);
    focus->retries_all = true;
    schedule_step(focus);
}

void rst_focus_look_for_room(rst_focus *focus)
{
    size_t room = rst_pressure_room(focus->scene->resources);
    if (focus->crowding == RST_DISPLACED) {
        set_crowding(focus, RST_UNCROWDED);
        schedule_step(focus);
    } else if (focus->room_when_full == SIZE_MAX) {
        focus->room_when_full = room;
    } else if (room > focus->room_when_full + NOTICEABLE_ROOM_BYTES) {
        rst_focus_use_room(focus);
    }
}

/* Tiles east along axis 0, and south along axis 1. */
static float in_tiles(const float yards[3], unsigned axis, roost_up_axis up_axis)
{
    float west = up_axis == ROOST_UP_Y ? -yards[2] : yards[1];
    return -(axis == 0 ? west : yards[0]) / ROOST_TILE_YARDS;
}

roost_code roost_focus(roost_streamer *streamer, const roost_focus_desc *focus, roost_error *error)
{
    roost_focus_desc d = {0};
    char map[RST_MAX_MAP_NAME + 1] = "";
    roost_code code = focus ? rst_options_read(&d, sizeof d, focus, "roost_focus_desc", error) : ROOST_OK;
    if (code || (focus && (code = rst_map_name_read(map, d.map, error))))
        return code;
    for (unsigned axis = 0; axis < 3; axis++)
        if (!isfinite(d.position[axis]) || !isfinite(d.velocity[axis]))
            return rst_fail(error, ROOST_INVALID, "roost_focus_desc: %s: it is not finite",
                            isfinite(d.position[axis]) ? "velocity" : "position");
    rst_focus *own = &streamer->focus;
    memcpy(own->wanted_map, map, sizeof map);
    for (unsigned axis = 0; axis < 2; axis++) {
        own->position[axis] =
            ROOST_MAP_SIDE / 2.0F + in_tiles(d.position, axis, streamer->base.settings.up_axis);
        own->velocity[axis] = in_tiles(d.velocity, axis, streamer->base.settings.up_axis);
    }
    if (focus)
        rst_detail_follow(own->scene, d.position);
    rst_focus_review(own);
    return ROOST_OK;
}

void rst_focus_close(rst_focus *focus)
{
    while (release_any(focus)) {
    }
    rst_use_end(&focus->file);
    rst_use_end(&focus->new_file);
    rst_horizon_close(focus->scene);
    rst_park(&focus->task);
}
