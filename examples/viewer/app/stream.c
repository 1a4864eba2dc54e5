#include "viewer.h"

#include <stb_ds.h>

#define SYNC_LOADS_A_FRAME 16

static void on_event(void *user, const roost_event *event)
{
    viewer *app = user;
    app->is_world_stale |= event->tile != NULL;
    app->reloads += event->type == ROOST_EVENT_RELOADED;
    if (app->files.model) {
        app->has_failed |= !showcase_on_event(&app->show, app->streamer, event);
    } else if (event->type == ROOST_EVENT_FOCUS_FAILED || event->type == ROOST_EVENT_FAILED) {
        app->has_failed = true; /* the log has the cause */
    } else if (event->type == ROOST_EVENT_COMPLETE && event->map) {
        app->map = *event->map;
        app->map.name = NULL; /* it goes with the request */
    }
}

static void on_log(void *user, const roost_message *message)
{
    const viewer *app = user;
    /* The showcase looks further for a model's texture that is missing, and reports a model's failure. */
    if (!app->files.model || app->wishes.is_building ||
        (message->level != ROOST_LOG_ERROR && message->code != ROOST_NOT_FOUND))
        complain(0, "%s", message->text);
}

static bool keep_for_picking(void *user, const char *path)
{
    return true;
}

static bool resolve_file_id(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((const viewer *)user)->wishes.shared.listfile, file_id, path, capacity);
}

static roost_settings mode_settings(const viewer *app, int mode)
{
    roost_settings settings = app->wishes.shared.settings;
    settings.decode_dxt |= !epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc");
    if (mode == MODE_SYNC) { /* as a loader without Roost works: on the main thread, and all at once */
        settings.workers = 0;
        settings.budget_ms = settings.upload_mb = ROOST_OFF;
        settings.permits_mailbox = settings.permits_upload = ROOST_OFF;
        settings.permits_build = settings.permits_release = ROOST_OFF;
    }
    return settings;
}

bool stream_open(viewer *app, int mode)
{
    stream_close(app);
    app->mode = mode;
    roost_settings settings = mode_settings(app, mode);
    roost_renderer renderer = scene_renderer(&app->nodes);
    if (app->files.model) /* boxes for a lone building's missing doodads would hide its rooms */
        renderer.create_placeholders = NULL;
    roost_desc desc = {
        .size = sizeof desc,
        .data_paths = (const char *const *)app->files.paths,
        .data_path_count = arrlenu(app->files.paths),
        .settings = &settings,
        .renderer = &renderer,
        .user = app,
        .on_event = on_event,
        .on_log = on_log,
        .keep_mesh = keep_for_picking,
        .resolve_file_id = app->wishes.shared.listfile ? resolve_file_id : NULL,
        .content = ROOST_CONTENT_MODELS | ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER |
                   ROOST_CONTENT_BUILDINGS | ROOST_CONTENT_HORIZON | ROOST_CONTENT_EFFECTS,
        .keep_queries = true,
        .editable = !app->files.model,
    };
    roost_error error;
    roost_code code = roost_create(&desc, &app->streamer, &error);
    if (code == ROOST_OK && app->files.model)
        code = showcase_request(&app->show, app->streamer, app->files.model, &error);
    if (code == ROOST_OK && desc.editable) {
        app->edit.map = app->files.map;
        app->edit.up_axis = settings.up_axis;
        editor_attach(&app->edit, app->streamer);
    }
    return code == ROOST_OK || complain(false, "%s", error.message);
}

void stream_close(viewer *app)
{
    if (!app->streamer)
        return;
    showcase_clear(&app->show);
    visible_free(&app->visible); /* it points into the scene */
    roost_world_release(app->world);
    app->world = NULL;
    roost_destroy(app->streamer);
    app->streamer = app->edit.streamer = NULL;
}

bool stream_read_map(viewer *app)
{
    roost_map_desc desc = {.size = sizeof desc, .map = app->files.map};
    roost_request request;
    roost_error error;
    if (roost_request_map(app->streamer, &desc, &request, &error) != ROOST_OK)
        return complain(false, "%s", error.message);
    roost_finish(app->streamer, ROOST_OFF);
    roost_release(app->streamer, request);
    return !app->has_failed;
}

/* A world never changes, so take a new one when tiles have come or gone. */
static void refresh_world(viewer *app)
{
    if (!app->is_world_stale)
        return;
    roost_world_release(app->world);
    app->world = NULL;
    app->is_world_stale = roost_get_world(app->streamer, NULL, &app->world, NULL) != ROOST_OK;
}

static void move_focus(viewer *app)
{
    if (app->files.model)
        return;
    roost_focus_desc focus = {.size = sizeof focus, .map = app->files.map};
    game_to_world(app->wishes.shared.settings.up_axis, app->eye.position, focus.position);
    game_to_world(app->wishes.shared.settings.up_axis, app->eye.velocity, focus.velocity);
    roost_error error;
    if (roost_focus(app->streamer, &focus, &error) != ROOST_OK)
        app->has_failed = complain(true, "%s", error.message);
}

bool stream_frame(viewer *app)
{
    move_focus(app);
    bool runs_jobs = app->mode == MODE_SYNC || app->wishes.shared.settings.workers == 0;
    uint32_t steps = runs_jobs ? roost_run_jobs(app->streamer, SYNC_LOADS_A_FRAME) : 0;
    const roost_frame_report *report = roost_frame(app->streamer);
    for (size_t lane = 0; lane < ROOST_LANE_COUNT; lane++)
        steps += report->steps[lane];
    refresh_world(app);
    return steps > 0;
}

void stream_finish(viewer *app)
{
    move_focus(app);
    roost_finish(app->streamer, ROOST_OFF);
    refresh_world(app);
}

void stream_settle(viewer *app)
{
    stream_finish(app);
    if (app->has_failed)
        return;
    travel_settle(app);
    stream_finish(app);
}
