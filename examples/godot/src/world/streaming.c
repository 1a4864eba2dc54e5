/* Keeps a streamer in step with the node, and runs its frames. */
#include "transform.h"
#include "world/node.h"

#include <godot/EditorInterface.h>
#include <godot/Engine.h>
#include <godot/Node.h>
#include <godot/Node3D.h>
#include <godot/PackedStringArray.h>
#include <godot/ProjectSettings.h>
#include <godot/Time.h>
#include <godot/Viewport.h>
#include <godot/World3D.h>

#include <math.h>
#include <stdlib.h>

/* The parts of the budget that animation may take before loading has its turn. */
#define ANIMATION_SHARE_WHILE_LOADING 0.35
#define ANIMATION_SHARE_AT_REST 0.8
/* In yards a second. A faster camera has teleported, and is not on its way anywhere. */
#define FASTEST_FLIGHT 2000.0F

world_node *running_worlds;

static double now_ms(void)
{
    return (double)gd_Time_get_ticks_usec() / 1000;
}

void world_mark_stale(world_node *world, uint32_t what)
{
    world->stale |= what;
    world->is_settled = false;
}

void world_follow_node(world_node *world)
{
    if (!world->streamer || !gd_Node_is_inside_tree(world->object))
        return;
    gd_object *place = gd_Node3D_get_world_3d(world->object);
    if (!place)
        return;
    gd_transform3d global = gd_Node3D_get_global_transform(world->object);
    bool is_sound = transform_is_sound(&global);
    if (is_sound)
        world->last_transform = global;
    roost_transform transform = to_roost_transform(world->last_transform);
    render_set_scenario(world->scene, gd_World3D_get_scenario(place).id);
    render_set_transform(world->scene, &transform);
    render_set_visible(world->scene, is_sound && gd_Node3D_is_visible_in_tree(world->object));
    if (world->collision_options.radius > 0)
        collision_place(world->collision, gd_World3D_get_space(place), &world->last_transform);
    gd_unref(place);
}

static void destroy_helpers(world_node *world)
{
    collision_destroy(world->collision);
    render_destroy(world->scene);
    imports_destroy(world->imports);
    world->collision = NULL;
    world->scene = NULL;
    world->imports = NULL;
}

void world_stop(world_node *world)
{
    if (!world->streamer)
        return;
    world_dismiss_guests(world);
    world_outdate_snapshot(world);
    /* The scripts of imported scenes run as those end, and must find nothing that is half gone. */
    roost_streamer *streamer = world->streamer;
    world->streamer = NULL;
    world->map_list = NULL;
    world->map_info = NULL;
    world->is_in_frame = true;
    roost_destroy(streamer);
    world->is_in_frame = false;
    destroy_helpers(world);
    world_forget_tiles(world);
    free(world->map_hint);
    world->map_hint = NULL;
    world->list_request = world->map_request = (roost_request){0};
    world->has_focus = world->keeps_focus = false;

    world_node **link = &running_worlds;
    while (*link != world)
        link = &(*link)->next_running;
    *link = world->next_running;
    if (!running_worlds)
        world_remove_monitors();
}

void world_stop_all(void)
{
    while (running_worlds) {
        running_worlds->is_ending = true;
        world_stop(running_worlds);
    }
}

/* Fills `paths` with text to free, and returns how many. The inspector adds an element as empty text. */
static size_t resolve_paths(const gd_packed_string_array *given, char **paths)
{
    size_t count = 0;
    for (int64_t i = 0; i < gd_PackedStringArray_size(given); i++) {
        char *path = gd_PackedStringArray_get(given, i);
        if (path && path[0] && (paths[count] = gd_ProjectSettings_globalize_path(path)))
            count++;
        free(path);
    }
    return count;
}

static roost_code create_streamer(world_node *world, char **paths, size_t path_count, roost_error *error)
{
    *error = (roost_error){ROOST_NO_MEMORY, "RoostWorld: out of memory"};
    render_imports instancer = imports_instancer(world->object);
    world->scene = render_create(&instancer);
    world->imports = imports_create(world->imports_folder ? world->imports_folder : "");
    world->collision = collision_create(gd_id_of(world->object));
    roost_code code = ROOST_NO_MEMORY;
    if (world->scene && world->collision && world->imports) {
        roost_animation_provider provider = imports_provider(world->imports);
        roost_renderer renderer = render_callbacks(world->scene);
        roost_desc desc = {.size = sizeof desc,
                           .data_paths = (const char *const *)paths,
                           .data_path_count = path_count,
                           .settings = &world->settings,
                           .renderer = &renderer,
                           .provider = &provider,
                           .user = world,
                           .on_event = world_on_event,
                           .on_log = world_on_log,
                           .content = world->content,
                           .keep_queries = true,
                           .editable = world->is_editable};
        code = roost_create(&desc, &world->streamer, error);
    }
    if (code != ROOST_OK)
        destroy_helpers(world);
    return code;
}

static void start(world_node *world)
{
    for (int problem = 0; problem < PROBLEM_COUNT; problem++)
        world_set_problem(world, (world_problem)problem, NULL);
    char **paths = calloc((size_t)gd_PackedStringArray_size(&world->data_paths) + 1, sizeof *paths);
    size_t count = paths ? resolve_paths(&world->data_paths, paths) : 0;
    roost_error error;
    if (count && create_streamer(world, paths, count, &error) != ROOST_OK)
        world_refuse_settings(world, &error);
    while (count)
        free(paths[--count]);
    free(paths);
    if (!world->streamer)
        return;
    world->budget_ms = world->settings.budget_ms;
    world->has_workers = world->settings.workers != 0;
    if (!running_worlds)
        world_add_monitors();
    world->next_running = running_worlds;
    running_worlds = world;
    world_follow_node(world);
}

/* Edits outlive a streamer, even while the properties allow no new one. */
static void restart(world_node *world)
{
    if (world->streamer && world->was_editable) {
        gd_array edits = world_list_edits(world, NULL);
        gd_free(&world->kept_edits);
        world->kept_edits = gd_move(GD_ARRAY, &edits);
    }
    world_stop(world);
    start(world);
    world->was_editable = world->is_editable;
    if (world->streamer && world->is_editable) {
        gd_array edits = gd_to_array(&world->kept_edits);
        world_apply_edits(world, &edits);
        gd_free(&edits);
        gd_free(&world->kept_edits);
    }
}

static void configure(world_node *world)
{
    roost_error error;
    if (roost_configure(world->streamer, &world->settings, &error) != ROOST_OK) {
        world_refuse_settings(world, &error);
        return;
    }
    world->budget_ms = world->settings.budget_ms;
    world_set_problem(world, PROBLEM_SETTINGS, NULL);
}

static void request_map_list(world_node *world)
{
    roost_error error;
    roost_release(world->streamer, world->list_request);
    world->map_list = NULL;
    roost_map_list_desc desc = {.size = sizeof desc};
    if (roost_request_map_list(world->streamer, &desc, &world->list_request, &error) != ROOST_OK)
        world_set_problem(world, PROBLEM_DATA, error.message);
}

static void request_map(world_node *world)
{
    roost_error error;
    roost_release(world->streamer, world->map_request);
    world->map_request = (roost_request){0};
    world->map_info = NULL;
    world_set_problem(world, PROBLEM_MAP, NULL);
    roost_map_desc desc = {.size = sizeof desc, .map = world->map, .priority = ROOST_PRIORITY_MAX};
    if (world->map[0] && roost_request_map(world->streamer, &desc, &world->map_request, &error) != ROOST_OK) {
        world_set_problem(world, PROBLEM_MAP, error.message);
        world_report(world, world->map, &error);
    }
}

roost_streamer *world_streamer(world_node *world)
{
    if (!world->stale || world->is_in_frame || world->is_ending)
        return world->streamer;
    uint32_t stale = world->stale;
    world->stale = 0;
    if (stale & STALE_STREAMER || !world->streamer) {
        restart(world);
        stale = STALE_MAP_LIST | STALE_MAP;
    }
    if (!world->streamer)
        return NULL;
    if (stale & STALE_SETTINGS)
        configure(world);
    if (stale & STALE_MAP_LIST)
        request_map_list(world);
    if (stale & STALE_MAP)
        request_map(world);
    world_request_pins(world);
    return world->streamer;
}

static gd_object *find_camera(const world_node *world)
{
    if (!gd_Node_is_inside_tree(world->object))
        return NULL;
    if (gd_Engine_is_editor_hint()) {
        gd_object *viewport = gd_EditorInterface_get_editor_viewport_3d(0);
        return viewport ? gd_Viewport_get_camera_3d(viewport) : NULL;
    }
    gd_object *camera = gd_object_at(world->camera);
    if (camera && gd_Node_is_inside_tree(camera))
        return camera;
    return gd_Viewport_get_camera_3d(gd_Node_get_viewport(world->object));
}

/* `eye` is the camera's global transform, or NULL. */
static void move_focus(world_node *world, const gd_transform3d *eye, double elapsed_ms)
{
    gd_vector3 last = world->focus, *at = &world->focus;
    bool had_focus = world->has_focus;
    const float *start = world->map_info ? world->map_info->start : NULL;
    if (eye)
        *at = world_to_map(world, eye->origin);
    else if (start)
        *at = (gd_vector3){start[0], start[1], start[2]};

    bool is_placed = (eye || start) && world->map_request.id && !world->problems[PROBLEM_MAP].message[0];
    roost_focus_desc focus = {.size = sizeof focus, .map = world->map, .position = {at->x, at->y, at->z}};
    gd_vector3 step = {at->x - last.x, at->y - last.y, at->z - last.z};
    float seconds = (float)elapsed_ms / 1000;
    if (had_focus && sqrtf(step.x * step.x + step.y * step.y + step.z * step.z) < FASTEST_FLIGHT * seconds) {
        focus.velocity[0] = step.x / seconds;
        focus.velocity[1] = step.y / seconds;
        focus.velocity[2] = step.z / seconds;
    }
    /* A new map takes the focus only once it has loaded, since its start may move the camera or the node. */
    world->has_focus = is_placed && world->follows_camera && world->content &&
                       (start || world->keeps_focus) &&
                       roost_focus(world->streamer, &focus, NULL) == ROOST_OK;
    world->keeps_focus = world->has_focus;
    if (had_focus && !world->has_focus)
        roost_focus(world->streamer, NULL, NULL);
}

/* All of a frame that comes before Roost's part. */
static void prepare_frame(world_node *world, double elapsed_ms, double animation_ms)
{
    world_follow_node(world);
    gd_object *camera = find_camera(world);
    gd_transform3d eye = camera ? gd_Node3D_get_global_transform(camera) : (gd_transform3d){0};
    if (transform_is_sound(&eye))
        world->eye = eye;
    move_focus(world, camera ? &world->eye : NULL, elapsed_ms);
    collision_update(world->collision, world->streamer, &world->collision_options, world->focus,
                     world->collision_options.radius > 0 ? world_snapshot(world) : NULL);
    roost_transform view = to_roost_transform(world->eye);
    render_update(world->scene, &(render_frame){camera ? &view : NULL, elapsed_ms, animation_ms});
}

/* Signals the progress, and that all is done. */
static void conclude_frame(world_node *world, bool is_idle)
{
    const roost_stats *stats = roost_get_stats(world->streamer);
    bool is_settled = is_idle && !stats->pending_textures && !world->stale && !world->has_news &&
                      collision_is_settled(world->collision);
    if (stats->progress != world->progress) {
        world->progress = stats->progress;
        world_signal(world, "progress_changed", gd_from_float(world->progress));
    }
    if (is_settled && !world->is_settled)
        world_signal(world, "settled");
    world->is_settled = is_settled;
    world->has_news = false;
}

/* Without workers the jobs run here too, which is only good for comparison. */
static bool stream_until(world_node *world, double end_ms)
{
    if (!world->has_workers && isinf(end_ms))
        return roost_finish(world->streamer, ROOST_OFF) == ROOST_OK;
    bool is_idle;
    do
        is_idle = roost_frame_within(world->streamer, end_ms - now_ms())->is_settled;
    while (!world->has_workers && roost_run_jobs(world->streamer, 1) && now_ms() < end_ms);
    return is_idle;
}

void world_process(world_node *world, double elapsed_ms)
{
    double start_ms = now_ms();
    if (world->is_in_frame || !world_streamer(world))
        return;
    double budget_ms = world->budget_ms < 0 ? INFINITY : world->budget_ms;
    double share = world->is_settled ? ANIMATION_SHARE_AT_REST : ANIMATION_SHARE_WHILE_LOADING;
    world->is_in_frame = true;
    prepare_frame(world, elapsed_ms, budget_ms * share);
    conclude_frame(world, stream_until(world, start_ms + budget_ms));
    world->is_in_frame = false;
    world->frame_ms = now_ms() - start_ms;
}

bool world_finish(world_node *world, double timeout_ms)
{
    double end_ms = now_ms() + timeout_ms;
    /* The map leads to the focus and the tiles to collision, so it takes several rounds. */
    while (!world->is_in_frame && world_streamer(world)) {
        world->is_in_frame = true;
        prepare_frame(world, 0, INFINITY);
        double left_ms = isinf(end_ms) ? ROOST_OFF : fmax(end_ms - now_ms(), 0);
        imports_set_waiting(world->imports, timeout_ms > 0);
        bool is_idle = roost_finish(world->streamer, left_ms) == ROOST_OK;
        imports_set_waiting(world->imports, false);
        conclude_frame(world, is_idle);
        if (world->is_settled) /* so that the first picture has the last instances posed, and their effects */
            prepare_frame(world, 0, INFINITY);
        world->is_in_frame = false;
        if (world->is_settled || !is_idle || now_ms() >= end_ms)
            return world->is_settled;
    }
    return false;
}
