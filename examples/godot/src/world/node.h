/* The insides of a RoostWorld, for the files of this folder. */
#ifndef ROOST_GODOT_NODE_H
#define ROOST_GODOT_NODE_H

#include "imports/imports.h"
#include "world/collision.h"
#include "world/world.h"

/* What a change to the properties has left to do, as bits. */
enum {
    STALE_STREAMER = 0x1,
    STALE_SETTINGS = 0x2,
    STALE_MAP_LIST = 0x4,
    STALE_MAP = 0x8,
    STALE_PINS = 0x10
};

/* The sources of configuration warnings. */
typedef enum world_problem {
    PROBLEM_SETTINGS,
    PROBLEM_DATA,
    PROBLEM_MAP,
    PROBLEM_COUNT
} world_problem;

/* A tile that is complete, and which of the focus and a pin hold it. */
typedef struct loaded_tile {
    uint64_t id;
    gd_vector2i place;
    bool is_of_focus;
    roost_request pin;
} loaded_tile;

typedef struct tile_pin {
    gd_vector2i place;
    roost_request request; /* none while there is no streamer */
} tile_pin;

struct world_node {
    gd_object *object;

    /* Properties */
    gd_packed_string_array data_paths;
    char map[ROOST_MAX_PATH];
    char *imports_folder; /* NULL for none */
    uint64_t camera;      /* an object's id */
    uint32_t content;
    bool follows_camera, is_editable;
    roost_settings settings;
    collision_options collision_options;
    uint32_t stale;
    gd_variant kept_edits; /* an Array, between one editable streamer and the next */
    bool is_ending;        /* the node is being freed, and signals no more */
    bool should_center;    /* the user has picked a map in the editor */

    /* While it runs */
    struct world_node *next_running;
    roost_streamer *streamer;
    render_scene *scene;
    collision *collision;
    imported_scenes *imports;
    ring guests;
    double budget_ms; /* the streamer's, which is not that of settings that it refused */
    bool has_workers, was_editable, is_in_frame;
    roost_request list_request, map_request;
    const roost_map_list *map_list; /* these two come with those requests */
    const roost_map *map_info;
    char *map_hint;
    const roost_world *snapshot; /* NULL until a query needs it */
    tile_pin *pins;
    loaded_tile *loaded;
    size_t pin_count, loaded_count;
    gd_transform3d last_transform, eye; /* the last sound ones of the node and the camera, both global */
    gd_vector3 focus;                   /* in the map's space */
    bool has_focus, is_settled;
    bool keeps_focus; /* the focus is on `map`, and stays while that is read again */
    bool has_news;    /* the map has come in this frame, so the next has more to ask for */
    float progress;
    double frame_ms;
    roost_error problems[PROBLEM_COUNT];
};

/* streaming.c */
extern world_node *running_worlds;
void world_mark_stale(world_node *world, uint32_t what);
void world_follow_node(world_node *world);
void world_process(world_node *world, double elapsed_ms);
bool world_finish(world_node *world, double timeout_ms);
void world_stop(world_node *world);

/* events.c */
void world_on_event(void *user, const roost_event *event);
void world_on_log(void *user, const roost_message *message);
void world_set_problem(world_node *world, world_problem problem, const char *message); /* NULL for none */
void world_report(world_node *world, const char *path, const roost_error *error);
void world_refuse_settings(world_node *world, const roost_error *error);
void world_add_signals(void);

/* Emits after the frame's other work, so that a handler never runs inside a call to Roost. */
#define world_signal(world, ...) GD_WITH_ARGUMENTS(world_signal_with, world, __VA_ARGS__, GD_NOTHING)
void world_signal_with(world_node *world, const char *signal, gd_variant *arguments, size_t count);

/* guests.c */
void world_dismiss_guests(world_node *world);

/* tiles.c */
void world_request_pins(world_node *world);
void world_drop_pins(world_node *world);
void world_forget_tiles(world_node *world); /* after the streamer has ended */
void world_on_tile_loaded(world_node *world, const roost_event *event);
void world_on_tile_released(world_node *world, const roost_event *event);
void world_add_tile_methods(void);

/* queries.c */
gd_vector3 world_to_map(const world_node *world, gd_vector3 global);
gd_vector3 world_to_global(const world_node *world, gd_vector3 point);
const roost_world *world_snapshot(world_node *world); /* borrowed until the next frame; may be NULL */
void world_outdate_snapshot(world_node *world);
void world_center_on_start(world_node *world);
void world_add_query_methods(void);

/* edits.c */
int64_t placement_id(const roost_identity *identity);
gd_array world_list_edits(world_node *world, const char *map);
int64_t world_apply_edits(world_node *world, const gd_array *edits);
void world_add_edit_methods(void);

/* settings.c */
void world_default_settings(roost_settings *settings);
void world_add_settings(void);

/* figures.c */
void world_add_monitors(void);
void world_remove_monitors(void);
void world_add_figure_methods(void);

#endif
