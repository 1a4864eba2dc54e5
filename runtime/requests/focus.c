#include "assets/assets.h"
#include "base/options.h"
#include "core/streamer.h"

#include <math.h>
#include <string.h>

static void release_tile(roost_streamer *s, rst_spot tile)
{
    rst_focus *focus = &s->focus;
    rst_tile_set_remove(&focus->held, tile);
    rst_tile_set_remove(&focus->unranked, tile);
    rst_request_dismiss(s, focus->tiles[tile.row][tile.col]);
}

static bool release_one_outside(roost_streamer *s, rst_area kept)
{
    rst_spot tile;
    bool is_found = rst_tile_set_find_outside(&s->focus.held, kept, &tile);
    if (is_found)
        release_tile(s, tile);
    return is_found;
}

/* False when none is held. */
static bool release_any(roost_streamer *s)
{
    rst_request *building = s->focus.building;
    s->focus.building = NULL;
    if (building)
        rst_request_dismiss(s, building);
    return building || release_one_outside(s, (rst_area){0});
}

/* NULL, with the error, when it could not be had. */
static rst_request *request_tile(roost_streamer *s, rst_spot tile, int32_t priority, roost_error *error)
{
    rst_focus *focus = &s->focus;
    rst_request *request = NULL;
    roost_tile wanted = {.map = focus->map, .col = tile.col, .row = tile.row};
    if (rst_request_create(s, focus->map, priority, NULL, &request, error) != ROOST_OK)
        return NULL;
    if (!rst_tile_acquire(s, &wanted, &request->use, &request->task)) {
        rst_request_abandon(s, request, focus->map, error);
        return NULL;
    }
    request->is_of_focus = true;
    rst_request_launch(s, request, NULL);
    return request;
}

static void want(roost_streamer *s, rst_spot tile)
{
    rst_focus *focus = &s->focus;
    bool is_building = tile.col == ROOST_NO_TILE;
    rst_spot place = is_building ? (rst_spot){0, 0} : tile;
    roost_error error;
    rst_request *request =
        request_tile(s, tile, is_building ? -1 : rst_viewpoint_priority(&focus->view, tile), &error);
    if (!request) {
        if (error.code == ROOST_NO_MEMORY && rst_pressure_hold_task(s, &focus->task))
            return;
        rst_tile_set_add(&focus->refused, place);
        rst_log(s, ROOST_LOG_ERROR, focus->map, &error);
        return;
    }
    if (is_building) {
        focus->building = request;
    } else {
        focus->tiles[tile.row][tile.col] = request;
        rst_tile_set_add(&focus->held, tile);
    }
    rst_request_announce(s, request, ROOST_EVENT_TILE_WANTED);
}

/* Its failure may have passed, or its file was forgotten. */
static bool deserves_another_try(const roost_streamer *s, const rst_request *request)
{
    return request->is_answered && request->code != ROOST_OK && !rst_cache_is_current(s, request->subject);
}

/* A tile is tried again only as the camera nears it, so that a broken disk is not asked at every move. */
static bool rank_some(roost_streamer *s)
{
    rst_focus *focus = &s->focus;
    rst_spot tile;
    for (unsigned i = 0; i < RST_CHORE_SLICE; i++) {
        if (!rst_tile_set_find_outside(&focus->unranked, (rst_area){0}, &tile))
            return false;
        rst_tile_set_remove(&focus->unranked, tile);
        rst_request *request = focus->tiles[tile.row][tile.col];
        int32_t priority = rst_viewpoint_priority(&focus->view, tile);
        bool is_nearer = rst_level_of_priority(priority) < request->task.entry.level;
        if ((is_nearer || focus->has_forgotten) && deserves_another_try(s, request)) {
            release_tile(s, tile);
            break;
        }
        rst_request_set_priority(s, request, priority);
    }
    return true;
}

static bool find_nearest_wanted(const rst_focus *focus, const rst_map *map, rst_spot *found)
{
    rst_tile_set candidates;
    for (unsigned row = 0; row < ROOST_MAP_SIDE; row++)
        candidates.rows[row] = map->tiles[row] & ~focus->held.rows[row] & ~focus->refused.rows[row];
    return rst_viewpoint_find_nearest(&focus->view, &candidates, found);
}

static void follow(roost_streamer *s, const rst_map *map)
{
    rst_focus *focus = &s->focus;
    rst_spot tile = {ROOST_NO_TILE, ROOST_NO_TILE};
    if (release_one_outside(s, rst_viewpoint_kept(&focus->view)))
        return;
    bool is_wanted = map->listing.building_count ? !focus->building && !focus->refused.rows[0]
                                                 : find_nearest_wanted(focus, map, &tile);
    if (is_wanted) {
        want(s, tile);
    } else if (focus->building && focus->has_forgotten && deserves_another_try(s, focus->building)) {
        focus->has_forgotten = false;
        release_any(s);
    } else if (!rank_some(s)) {
        focus->has_forgotten = false;
        rst_park(&focus->task);
    }
}

static void report_failure(roost_streamer *s, const char *path, const roost_error *error)
{
    s->focus.has_reported_failure = true;
    rst_park(&s->focus.task);
    if (s->host.on_event)
        s->host.on_event(s->host.user, &(roost_event){.type = ROOST_EVENT_FOCUS_FAILED,
                                                      .code = error->code,
                                                      .message = error->message,
                                                      .path = path});
}

static void open_map(roost_streamer *s)
{
    rst_focus *focus = &s->focus;
    char path[ROOST_MAX_PATH];
    rst_tile_path(path, focus->map, ROOST_NO_TILE, ROOST_NO_TILE);
    focus->has_reported_failure = false;
    if (rst_acquire(s, &rst_map_kind, path, &focus->file, &focus->task)) {
        rst_await(s, &focus->task, focus->task.step);
    } else if (!rst_pressure_hold_task(s, &focus->task)) {
        roost_error error;
        rst_pressure_describe(s, path, &error);
        report_failure(s, path, &error);
    }
}

static void leave_map(roost_streamer *s)
{
    rst_focus *focus = &s->focus;
    if (release_any(s))
        return;
    rst_use_end(s, &focus->file);
    memcpy(focus->map, focus->wanted_map, sizeof focus->map);
    focus->refused = (rst_tile_set){0};
}

/* Any callback may move the focus, so each step looks afresh at what is wanted. */
static void step(roost_streamer *s, rst_task *task)
{
    rst_focus *focus = &s->focus;
    const rst_resource *file = focus->file.resource;
    bool is_read = file && file->state == RST_SETTLED;
    bool may_retry = focus->may_retry;
    focus->may_retry = false;
    if (strcmp(focus->map, focus->wanted_map) != 0) {
        leave_map(s);
    } else if (focus->map[0] && !file) {
        open_map(s);
    } else if (is_read && file->code == ROOST_OK) {
        follow(s, file->payload);
    } else if (is_read && !focus->has_reported_failure) {
        roost_error error;
        rst_resource_describe(file, &error);
        report_failure(s, file->path, &error);
    } else if (is_read && may_retry && !rst_cache_is_current(s, file)) {
        rst_use_end(s, &focus->file);
    } else {
        rst_park(task);
    }
}

static void look_again(roost_streamer *s)
{
    static const rst_step focus_step = {step, ROOST_LANE_MAILBOX, RST_COST_FOCUS};
    rst_focus *focus = &s->focus;
    if (s->is_closing || !(focus->map[0] || focus->wanted_map[0]))
        return;
    focus->may_retry = true;
    focus->unranked = focus->held;
    focus->refused = (rst_tile_set){0};
    if (!rst_task_is_queued(&focus->task))
        rst_schedule(s, &focus->task, &focus_step);
}

void rst_focus_review(roost_streamer *s)
{
    rst_focus *focus = &s->focus;
    rst_viewpoint view = rst_viewpoint_make(focus->position, focus->velocity, &s->settings);
    if (rst_viewpoint_equals(&view, &focus->view) && strcmp(focus->map, focus->wanted_map) == 0)
        return;
    focus->view = view;
    look_again(s);
}

void rst_focus_retry(roost_streamer *s)
{
    s->focus.has_forgotten = true;
    look_again(s);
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
    memcpy(own->position, d.position, sizeof d.position);
    memcpy(own->velocity, d.velocity, sizeof d.velocity);
    rst_focus_review(streamer);
    return ROOST_OK;
}

void rst_focus_close(roost_streamer *s)
{
    while (release_any(s)) {
    }
    rst_use_end(s, &s->focus.file);
    rst_park(&s->focus.task);
}
