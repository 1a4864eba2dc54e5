#include "assets/assets.h"
#include "core/streamer.h"
#include "options.h"

#include <math.h>
#include <string.h>

#define LOOK_AHEAD_SECONDS 2.0F
#define PLACES_IN_A_TILE 16.0F /* a smaller move changes nothing, and costs no step */
#define PRIORITIES_IN_A_TILE 4.0F
#define FARTHEST_TILES 1000.0F

typedef struct spot {
    int32_t col, row;
} spot;

static float clamp(float value, float low, float high)
{
    return fminf(fmaxf(value, low), high);
}

static float snap(float tiles)
{
    return floorf(clamp(tiles, -FARTHEST_TILES, FARTHEST_TILES) * PLACES_IN_A_TILE) / PLACES_IN_A_TILE;
}

/* The columns or rows that the stretch touches, as bits. */
static uint64_t span_of(float low, float high)
{
    if (high < 0 || low >= ROOST_MAP_SIDE)
        return 0;
    unsigned first = low > 0 ? (unsigned)low : 0;
    unsigned last = high < ROOST_MAP_SIDE ? (unsigned)high : ROOST_MAP_SIDE - 1;
    return (UINT64_MAX << first) & (UINT64_MAX >> (ROOST_MAP_SIDE - 1 - last));
}

static uint64_t span_round(const rst_viewpoint *view, unsigned axis, bool is_for_loading)
{
    float at = view->at[axis];
    if (!is_for_loading)
        return span_of(at - view->unload_radius, at + view->unload_radius);
    return span_of(fminf(at, view->ahead[axis]) - view->load_radius,
                   fmaxf(at, view->ahead[axis]) + view->load_radius);
}

static float distance_squared(const rst_viewpoint *view, spot tile)
{
    float across = (float)tile.col + 0.5F - view->ahead[0];
    float down = (float)tile.row + 0.5F - view->ahead[1];
    return across * across + down * down;
}

static int32_t priority_of(const rst_viewpoint *view, spot tile)
{
    return -1 - (int32_t)(sqrtf(distance_squared(view, tile)) * PRIORITIES_IN_A_TILE);
}

static uint64_t bit_of(spot tile)
{
    return UINT64_C(1) << tile.col;
}

/* The first tile of the set that lies outside the given columns and rows. */
static bool find_outside(const rst_tile_set *set, uint64_t cols, uint64_t rows, spot *found)
{
    for (int32_t row = 0; row < ROOST_MAP_SIDE; row++) {
        uint64_t outside = set->rows[row] & ~(rows >> row & 1 ? cols : 0);
        if (outside) {
            *found = (spot){__builtin_ctzll(outside), row};
            return true;
        }
    }
    return false;
}

static bool find_nearest_wanted(const rst_focus *focus, const rst_map *map, spot *found)
{
    uint64_t cols = span_round(&focus->view, 0, true);
    float nearest = INFINITY;
    for (uint64_t rows = span_round(&focus->view, 1, true); rows; rows &= rows - 1) {
        int32_t row = __builtin_ctzll(rows);
        uint64_t wanted = cols & map->tiles[row] & ~focus->held.rows[row] & ~focus->refused.rows[row];
        for (; wanted; wanted &= wanted - 1) {
            spot tile = {__builtin_ctzll(wanted), row};
            float distance = distance_squared(&focus->view, tile);
            if (distance < nearest) {
                nearest = distance;
                *found = tile;
            }
        }
    }
    return nearest < INFINITY;
}

static void release_tile(roost_streamer *s, spot tile)
{
    rst_focus *focus = &s->focus;
    focus->held.rows[tile.row] &= ~bit_of(tile);
    focus->unranked.rows[tile.row] &= ~bit_of(tile);
    rst_request_dismiss(s, focus->tiles[tile.row][tile.col]);
}

static bool release_one_outside(roost_streamer *s, uint64_t cols, uint64_t rows)
{
    spot tile;
    bool is_found = find_outside(&s->focus.held, cols, rows, &tile);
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
    return building || release_one_outside(s, 0, 0);
}

/* NULL, with the error, when it could not be had. */
static rst_request *request_tile(roost_streamer *s, spot tile, int32_t priority, roost_error *error)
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

static void want(roost_streamer *s, spot tile)
{
    rst_focus *focus = &s->focus;
    bool is_building = tile.col == ROOST_NO_TILE;
    spot place = is_building ? (spot){0, 0} : tile;
    roost_error error;
    rst_request *request = request_tile(s, tile, is_building ? -1 : priority_of(&focus->view, tile), &error);
    if (!request) {
        if (error.code == ROOST_NO_MEMORY && rst_pressure_hold_task(s, &focus->task))
            return;
        focus->refused.rows[place.row] |= bit_of(place);
        rst_log(s, ROOST_LOG_ERROR, focus->map, &error);
        return;
    }
    if (is_building) {
        focus->building = request;
    } else {
        focus->tiles[tile.row][tile.col] = request;
        focus->held.rows[tile.row] |= bit_of(tile);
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
    spot tile;
    for (unsigned i = 0; i < RST_CHORE_SLICE; i++) {
        if (!find_outside(&focus->unranked, 0, 0, &tile))
            return false;
        focus->unranked.rows[tile.row] &= ~bit_of(tile);
        rst_request *request = focus->tiles[tile.row][tile.col];
        int32_t priority = priority_of(&focus->view, tile);
        bool is_nearer = rst_level_of_priority(priority) < request->task.entry.level;
        if ((is_nearer || focus->has_forgotten) && deserves_another_try(s, request)) {
            release_tile(s, tile);
            break;
        }
        rst_request_set_priority(s, request, priority);
    }
    return true;
}

static void follow(roost_streamer *s, const rst_map *map)
{
    rst_focus *focus = &s->focus;
    spot tile = {ROOST_NO_TILE, ROOST_NO_TILE};
    if (release_one_outside(s, span_round(&focus->view, 0, false), span_round(&focus->view, 1, false)))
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

/* Looking ahead takes half of the gap between the radii, so that turning round unloads nothing. */
static rst_viewpoint viewpoint_of(const rst_focus *focus, const roost_settings *settings)
{
    double unload_radius = settings->unload_radius < 0 ? settings->load_radius + 1 : settings->unload_radius;
    rst_viewpoint view = {.load_radius = snap((float)settings->load_radius),
                          .unload_radius = snap((float)unload_radius)};
    float reach = snap((view.unload_radius - view.load_radius) / 2);
    for (unsigned axis = 0; axis < 2; axis++) {
        float lead = truncf(focus->velocity[axis] * LOOK_AHEAD_SECONDS * PLACES_IN_A_TILE) / PLACES_IN_A_TILE;
        view.at[axis] = snap(focus->position[axis]);
        view.ahead[axis] = view.at[axis] + clamp(lead, -reach, reach);
    }
    return view;
}

static bool is_same_viewpoint(const rst_viewpoint *a, const rst_viewpoint *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->ahead[0] == b->ahead[0] &&
           a->ahead[1] == b->ahead[1] && a->load_radius == b->load_radius &&
           a->unload_radius == b->unload_radius;
}

void rst_focus_review(roost_streamer *s)
{
    rst_focus *focus = &s->focus;
    rst_viewpoint view = viewpoint_of(focus, &s->settings);
    if (is_same_viewpoint(&view, &focus->view) && strcmp(focus->map, focus->wanted_map) == 0)
        return;
    focus->view = view;
    look_again(s);
}

void rst_focus_retry(roost_streamer *s)
{
    s->focus.has_forgotten = true;
    look_again(s);
}

/* From yards in the host's axes to tiles east and south. */
static void to_tiles(float tiles[2], const float yards[3], roost_up_axis up_axis, float origin)
{
    float west = up_axis == ROOST_UP_Y ? -yards[2] : yards[1];
    tiles[0] = origin - west / ROOST_TILE_YARDS;
    tiles[1] = origin - yards[0] / ROOST_TILE_YARDS;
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
    to_tiles(own->position, d.position, streamer->settings.up_axis, ROOST_MAP_SIDE / 2.0F);
    to_tiles(own->velocity, d.velocity, streamer->settings.up_axis, 0);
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
