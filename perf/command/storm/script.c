#include "script.h"

#include "process.h"

#include <roost/edit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Speeds are given to Roost as if at this rate, so that --hz does not change what is wanted. */
#define SCRIPT_HZ 60.0
#define FLIGHT_TILES_A_PERIOD 3.0
#define BORDER_SWING_TILES 0.02

enum {
    CHURN_SLOTS = 16,
    CHURN_CHANGES = 3 /* a frame, so a request lasts about five */
};

const char *const scenario_names[] = {"teleport", "flight", "border", "churn", "edit", "stand", NULL};

static void release_all(script *sc)
{
    while (sc->held_count)
        session_release(sc->session, &sc->held[--sc->held_count]);
}

static void replace_held(script *sc, const tile_coord *tiles, size_t count)
{
    release_all(sc);
    for (; sc->held_count < count; sc->held_count++)
        sc->held[sc->held_count] = session_request(sc->session, tiles[sc->held_count]);
}

/* Rows run against the game's X, and columns against its Y. */
static void to_world(const roost_settings *settings, point tiles, float out[3])
{
    float x = (float)-tiles.row * ROOST_TILE_YARDS;
    float y = (float)-tiles.col * ROOST_TILE_YARDS;
    bool is_y_up = settings->up_axis == ROOST_UP_Y;
    out[0] = x;
    out[1] = is_y_up ? 0 : y;
    out[2] = is_y_up ? -y : 0;
}

void script_world_point(const roost_settings *settings, point place, float out[3])
{
    const double middle = ROOST_MAP_SIDE / 2.0;
    to_world(settings, (point){place.col - middle, place.row - middle}, out);
}

static void move_camera(script *sc, point position, point tiles_a_frame)
{
    session *s = sc->session;
    roost_focus_desc focus = {.size = sizeof focus, .map = s->site->map};
    script_world_point(&s->options.settings, position, focus.position);
    to_world(&s->options.settings, (point){tiles_a_frame.col * SCRIPT_HZ, tiles_a_frame.row * SCRIPT_HZ},
             focus.velocity);
    session_focus(s, &focus);
    sc->camera = position;
}

static void teleport(script *sc, uint32_t frame)
{
    uint32_t period = sc->options.period;
    const block *next = &sc->route.blocks[frame / period % sc->route.block_count];
    bool has_next = frame - frame % period + period < sc->options.frames;
    if (frame % period == 0) {
        replace_held(sc, next->tiles, next->count);
    } else if (sc->route.block_count == 1 && has_next && frame % period == period * 3 / 4) {
        /* With nowhere else to go, leave and forget, so that the return is work again. */
        release_all(sc);
        roost_trim(sc->session->streamer);
    }
}

static void fly(script *sc, uint32_t frame)
{
    double speed = FLIGHT_TILES_A_PERIOD / sc->options.period;
    point heading;
    point position = route_flight(&sc->route, frame * speed, &heading);
    move_camera(sc, position, (point){heading.col * speed, heading.row * speed});
}

static void cross_border(script *sc, uint32_t frame)
{
    double turn = M_PI / sc->options.period;
    point position = {sc->centre.col, sc->centre.row + 0.5 + BORDER_SWING_TILES * sin(frame * turn)};
    move_camera(sc, position, (point){0, BORDER_SWING_TILES * turn * cos(frame * turn)});
}

static size_t random_below(script *sc, size_t limit)
{
    sc->random = sc->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(sc->random >> 33) % limit;
}

static void churn(script *sc)
{
    session *s = sc->session;
    sc->held_count = CHURN_SLOTS;
    for (int i = 0; i < CHURN_CHANGES; i++) {
        roost_request *slot = &sc->held[random_below(sc, CHURN_SLOTS)];
        session_release(s, slot);
        *slot = session_request(s, s->site->tiles[random_below(sc, s->site->tile_count)]);
    }
    roost_request reordered = sc->held[random_below(sc, CHURN_SLOTS)];
    int32_t priority = (int32_t)random_below(sc, ROOST_PRIORITY_MAX);
    if (reordered.id)
        roost_set_priority(s->streamer, reordered, priority);
}

/* Each period one tile is released, and it returns halfway through. */
static void edit(script *sc, uint32_t frame)
{
    const block *edited = &sc->route.blocks[0];
    uint32_t period = sc->options.period;
    size_t absent = frame / period % edited->count;
    if (frame == 0)
        replace_held(sc, edited->tiles, edited->count);
    else if (frame % period == 0)
        session_release(sc->session, &sc->held[absent]);
    if (!sc->held[absent].id && (frame % period == period / 2 || frame + 1 == sc->options.frames))
        sc->held[absent] = session_request(sc->session, edited->tiles[absent]);
    edits_play(sc->options.edits, sc->session, frame, period);
}

static void act(script *sc, uint32_t frame)
{
    if (sc->options.scenario == SCENARIO_TELEPORT)
        teleport(sc, frame);
    else if (sc->options.scenario == SCENARIO_FLIGHT)
        fly(sc, frame);
    else if (sc->options.scenario == SCENARIO_BORDER)
        cross_border(sc, frame);
    else if (sc->options.scenario == SCENARIO_EDIT)
        edit(sc, frame);
    else
        churn(sc);
}

static void configure(session *s, const roost_settings *settings)
{
    roost_error error;
    session_expect(s, roost_configure(s->streamer, settings, &error), &error);
}

/* Which tiles linger between the two radii depends on timing, so the camera stops with no gap between them.
 */
static void park_camera(script *sc, point spot)
{
    roost_settings settings = sc->session->options.settings;
    settings.unload_radius = settings.load_radius;
    configure(sc->session, &settings);
    move_camera(sc, spot, (point){0, 0});
}

static void stand(script *sc)
{
    session *s = sc->session;
    roost_focus_desc focus = {.size = sizeof focus, .map = s->site->map};
    memcpy(focus.position, sc->options.spot, sizeof focus.position);
    session_focus(s, &focus);
}

static void act_last(script *sc)
{
    session *s = sc->session;
    scenario played = sc->options.scenario;
    point spot = played == SCENARIO_FLIGHT ? route_nearest_tile(s->site, sc->camera) : sc->camera;
    session_begin_frame(s);
    if (played == SCENARIO_TILES)
        replace_held(sc, s->site->tiles, s->site->tile_count);
    else if (played == SCENARIO_CHURN)
        replace_held(sc, sc->route.blocks[0].tiles, sc->route.blocks[0].count);
    else if (played == SCENARIO_STAND)
        stand(sc);
    else if (played != SCENARIO_TELEPORT && played != SCENARIO_EDIT)
        park_camera(sc, spot);
    session_end_frame(s);
}

/* Requests have failed and none is left that could succeed: the map or the data is wrong. */
static bool is_hopeless(const session *s)
{
    const request_counts *requests = &s->measured.requests;
    return requests->failed && !requests->complete && s->is_settled && s->site->tile_count == 1;
}

static void show_progress(const script *sc, double share)
{
    if (sc->options.label)
        progress_show(sc->options.label, share);
}

script *script_play(session *s, const script_options *options)
{
    script *sc = or_exit(calloc(1, sizeof *sc));
    sc->session = s;
    sc->options = *options;
    route_plan(&sc->route, s->site);
    sc->centre = sc->camera = route_centre(&sc->route, s->site);
    uint32_t frames = options->scenario >= SCENARIO_STAND ? 0 : options->frames;
    for (uint32_t frame = 0; frame < frames && !s->has_stopped && !is_hopeless(s); frame++) {
        session_begin_frame(s);
        act(sc, frame);
        session_end_frame(s);
        show_progress(sc, (double)frame / frames);
    }
    if (!s->has_stopped)
        act_last(sc);
    while (!s->is_settled && !s->has_stopped) {
        session_begin_frame(s);
        session_end_frame(s);
        show_progress(sc, frames ? 1 : roost_get_stats(s->streamer)->progress);
    }
    return sc;
}

void script_leave(script *played)
{
    session *s = played->session;
    if (!s->has_stopped) {
        session_begin_frame(s);
        release_all(played);
        session_focus(s, NULL);
        if (played->options.edits)
            roost_drop_edits(s->streamer, NULL, NULL);
        configure(s, &s->options.settings);
        session_end_frame(s);
        session_settle(s);
        /* Only now has everything reached the cache. */
        session_begin_frame(s);
        roost_trim(s->streamer);
        session_end_frame(s);
        session_settle(s);
    }
    free(played);
}
