/* Turns Roost's events and messages into signals and configuration warnings. */
#include "world/node.h"

#include <godot/Node.h>
#include <godot/Object.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void world_signal_with(world_node *world, const char *signal, gd_variant *arguments, size_t count)
{
    if (!world->is_ending)
        gd_emit_deferred_with(world->object, signal, arguments, count);
    else
        for (size_t i = 0; i < count; i++)
            gd_free(&arguments[i]);
}

static gd_variant printable(const char *path)
{
    char text[4 * ROOST_MAX_PATH];
    return gd_from_text(roost_printable(text, sizeof text, path));
}

void world_set_problem(world_node *world, world_problem problem, const char *message)
{
    roost_error *kept = &world->problems[problem];
    if (strcmp(kept->message, message ? message : "") == 0)
        return;
    snprintf(kept->message, sizeof kept->message, "%s", message ? message : "");
    gd_Node_update_configuration_warnings(world->object);
}

void world_on_log(void *user, const roost_message *message)
{
    if (message->level == ROOST_LOG_DEBUG) {
        gd_print(message->text);
        return;
    }
    gd_warning(message->text);
    if (message->level == ROOST_LOG_ERROR)
        world_signal(user, "failed", printable(message->path), gd_from_text(message->text));
}

void world_report(world_node *world, const char *path, const roost_error *error)
{
    world_on_log(world, &(roost_message){ROOST_LOG_ERROR, error->code, path, error->message});
}

void world_refuse_settings(world_node *world, const roost_error *error)
{
    world_set_problem(world, PROBLEM_SETTINGS, error->message);
    world_report(world, "", error);
}

/* The names with commas, for the inspector's list. A name that would not survive that can still be typed. */
static char *join_names(const roost_map_list *list)
{
    size_t size = 1, length = 0;
    for (uint32_t i = 0; i < list->count; i++)
        size += strlen(list->names[i]) + 1;
    char *joined = calloc(size, 1), shown[ROOST_MAX_PATH];
    for (uint32_t i = 0; joined && i < list->count; i++) {
        const char *name = list->names[i];
        if (!strchr(name, ',') && strcmp(roost_printable(shown, sizeof shown, name), name) == 0)
            length += (size_t)snprintf(joined + length, size - length, "%s%s", length ? "," : "", name);
    }
    return joined;
}

static void adopt_map_list(world_node *world, const roost_event *event)
{
    world_set_problem(world, PROBLEM_DATA, event->message);
    world->map_list = event->map_list;
    free(world->map_hint);
    world->map_hint = event->map_list ? join_names(event->map_list) : NULL;
    gd_Object_notify_property_list_changed(world->object);
    if (event->map_list)
        world_signal(world, "maps_listed");
}

static void adopt_map(world_node *world, const roost_event *event)
{
    world_set_problem(world, PROBLEM_MAP, event->message);
    world->map_info = event->map;
    world->has_news = true;
    if (!event->map)
        return;
    if (world->should_center)
        world_center_on_start(world);
    world->should_center = false;
    world_signal(world, "map_loaded");
}

static void on_own_request(world_node *world, const roost_event *event)
{
    bool is_list = event->request.id == world->list_request.id;
    bool is_map = event->request.id == world->map_request.id && !(world->stale & STALE_MAP);
    if (event->type == ROOST_EVENT_OUTDATED)
        world_mark_stale(world, (is_list ? STALE_MAP_LIST : 0U) | (is_map ? STALE_MAP : 0U));
    else if (is_list)
        adopt_map_list(world, event);
    else if (is_map)
        adopt_map(world, event);
    else if (event->tile && event->type == ROOST_EVENT_COMPLETE)
        world_on_tile_loaded(world, event);
}

void world_on_event(void *user, const roost_event *event)
{
    world_node *world = user;
    if (event->user) {
        world_listener *listener = event->user;
        listener->on_event(listener, event);
        return;
    }
    switch (event->type) {
    case ROOST_EVENT_COMPLETE:
    case ROOST_EVENT_FAILED:
    case ROOST_EVENT_OUTDATED:
        on_own_request(world, event);
        break;
    case ROOST_EVENT_TILE_COMPLETE:
        world_on_tile_loaded(world, event);
        break;
    case ROOST_EVENT_TILE_RELEASED:
        world_on_tile_released(world, event);
        break;
    case ROOST_EVENT_RELOADED:
        world_outdate_snapshot(world);
        if (event->code == ROOST_OK)
            world_signal(world, "reloaded", printable(event->path));
        break;
    case ROOST_EVENT_CONTENT_COMPLETE:
    case ROOST_EVENT_QUERIES_CHANGED:
        world_outdate_snapshot(world);
        break;
    default: /* failures are in the log */
        break;
    }
}

void world_add_signals(void)
{
    static const gd_signal signals[] = {
        {.name = "maps_listed", .help = "[method get_maps] has the maps of the data paths."},
        {.name = "map_loaded",
         .help = "[method get_start_position] and [method get_tiles] describe the map. Its tiles follow."},
        {"tile_loaded",
         {{.name = "tile", .type = GD_VECTOR2I}},
         "All of a tile is there. It is (-1, -1) for a map that is one building."},
        {"tile_unloaded",
         {{.name = "tile", .type = GD_VECTOR2I}},
         "A tile that had loaded is no longer wanted."},
        {"progress_changed",
         {{.name = "progress", .type = GD_FLOAT}},
         "From 0 to 1, over what was asked for since nothing was pending."},
        {.name = "settled", .help = "Nothing is left to load, refine or unload."},
        {"failed",
         {{.name = "path", .type = GD_STRING}, {.name = "message", .type = GD_STRING}},
         "A file or a setting was of no use. The rest of the world goes on without it."},
        {"reloaded", {{.name = "path", .type = GD_STRING}}, "What was made from a file has been replaced."},
    };
    GD_ADD_ALL(gd_add_signal, &world_class, signals);
}
