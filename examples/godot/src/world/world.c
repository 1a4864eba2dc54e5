/* The node's life and its own properties. */
#include "transform.h"
#include "world/node.h"

#include <godot/Engine.h>
#include <godot/Node.h>
#include <godot/Node3D.h>
#include <godot/Object.h>
#include <godot/PackedStringArray.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ALL_CONTENT                                                                                          \
    (ROOST_CONTENT_MODELS | ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER | ROOST_CONTENT_BUILDINGS |          \
     ROOST_CONTENT_HORIZON | ROOST_CONTENT_EFFECTS)

static void create(void *self, gd_object *object)
{
    world_node *world = self;
    world->object = object;
    world->content = ALL_CONTENT;
    world->follows_camera = true;
    world->last_transform = world->eye = TRANSFORM_IDENTITY;
    world->collision_options.layer = 1;
    world_default_settings(&world->settings);
    ring_init(&world->guests);
}

static void destroy(void *self)
{
    world_node *world = self;
    gd_free(&world->data_paths);
    gd_free(&world->kept_edits);
    free(world->pins);
    free(world->imports_folder);
}

static void notify(void *self, int32_t what)
{
    world_node *world = self;
    switch (what) {
    case GD_Node_NOTIFICATION_ENTER_TREE:
        /* The internal kind leaves _process and set_process to a script that extends the node. */
        gd_Node_set_process_internal(world->object, true);
        break;
    case GD_Node_NOTIFICATION_INTERNAL_PROCESS:
        world_process(world, gd_Node_get_process_delta_time(world->object) * 1000);
        break;
    case GD_Node3D_NOTIFICATION_ENTER_WORLD:
    case GD_Node3D_NOTIFICATION_VISIBILITY_CHANGED: /* these come in a paused game too */
        world_follow_node(world);
        break;
    case GD_Node3D_NOTIFICATION_EXIT_WORLD:
        if (world->streamer) {
            render_set_scenario(world->scene, 0);
            collision_place(world->collision, (gd_rid){0}, NULL);
        }
        break;
    case GD_Object_NOTIFICATION_PREDELETE:
        world->is_ending = true;
        world_stop(world);
        break;
    default:
        break;
    }
}

static bool is_running(const void *self)
{
    return ((const world_node *)self)->streamer != NULL;
}

static const char *hint_text(void *self, const char *property)
{
    const world_node *world = self;
    return strcmp(property, "map") == 0 ? world->map_hint : NULL;
}

gd_class world_class = {
    .name = "RoostWorld",
    .parent = "Node3D",
    .size = sizeof(world_node),
    .help = "Streams a World of Warcraft map round the camera, within a time budget for each frame. Set "
            "[member data_paths] and [member map]. One unit is a yard, and the map lies in this node's own "
            "space.",
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .is_running = is_running,
    .hint_text = hint_text};

static void set_data_paths(void *self, const gd_variant *value, const gd_property *property)
{
    world_node *world = self;
    gd_packed_string_array paths = gd_to_packed_string_array(value);
    gd_free(&world->data_paths);
    world->data_paths = paths;
    world_mark_stale(world, STALE_STREAMER);
    gd_Node_update_configuration_warnings(world->object);
}

static gd_variant get_data_paths(void *self, const gd_property *property)
{
    return gd_from_packed_string_array(((world_node *)self)->data_paths);
}

static void set_map(void *self, const gd_variant *value, const gd_property *property)
{
    world_node *world = self;
    char *name = gd_to_text(value);
    if (name && strlen(name) >= sizeof world->map) {
        gd_error("map: the name is longer than 511 bytes");
    } else if (name && strcmp(name, world->map) != 0) {
        snprintf(world->map, sizeof world->map, "%s", name);
        /* A scene that is being opened sets its properties outside the tree. */
        world->should_center = gd_Engine_is_editor_hint() && gd_Node_is_inside_tree(world->object);
        world->map_info = NULL;
        world->keeps_focus = false;
        world_drop_pins(world);
        world_outdate_snapshot(world);
        world_mark_stale(world, STALE_MAP);
    }
    free(name);
}

static gd_variant get_map(void *self, const gd_property *property)
{
    return gd_from_text(((world_node *)self)->map);
}

static void set_camera(void *self, const gd_variant *value, const gd_property *property)
{
    ((world_node *)self)->camera = gd_id_of(gd_to_object(value));
    world_mark_stale(self, 0);
}

static gd_variant get_camera(void *self, const gd_property *property)
{
    gd_object *camera = gd_object_at(((world_node *)self)->camera);
    return camera ? gd_from_object(camera) : GD_NOTHING;
}

static void set_follow_camera(void *self, const gd_variant *value, const gd_property *property)
{
    ((world_node *)self)->follows_camera = gd_to_bool(value);
    world_mark_stale(self, 0);
}

static gd_variant get_follow_camera(void *self, const gd_property *property)
{
    return gd_from_bool(((world_node *)self)->follows_camera);
}

static void set_content(void *self, const gd_variant *value, const gd_property *property)
{
    world_node *world = self;
    uint32_t content = (uint32_t)gd_to_int(value) & ALL_CONTENT;
    world_mark_stale(world, content != world->content ? STALE_STREAMER : 0);
    world->content = content;
}

static gd_variant get_content(void *self, const gd_property *property)
{
    return gd_from_int(((world_node *)self)->content);
}

static void set_editable(void *self, const gd_variant *value, const gd_property *property)
{
    world_node *world = self;
    world_mark_stale(world, gd_to_bool(value) != world->is_editable ? STALE_STREAMER : 0);
    world->is_editable = gd_to_bool(value);
}

static gd_variant get_editable(void *self, const gd_property *property)
{
    return gd_from_bool(((world_node *)self)->is_editable);
}

static void set_imported_scenes(void *self, const gd_variant *value, const gd_property *property)
{
    world_node *world = self;
    char *folder = gd_to_text(value);
    if (folder && strcmp(folder, world->imports_folder ? world->imports_folder : "") != 0)
        world_mark_stale(world, STALE_STREAMER);
    free(world->imports_folder);
    world->imports_folder = folder;
}

static gd_variant get_imported_scenes(void *self, const gd_property *property)
{
    return gd_from_text(((world_node *)self)->imports_folder);
}

static void set_collision_radius(void *self, const gd_variant *value, const gd_property *property)
{
    double radius = gd_to_float(value);
    if (radius >= 0 && radius <= COLLISION_MAX_RADIUS)
        ((world_node *)self)->collision_options.radius = radius;
    else
        gd_error("collision_radius: the range is 0 to 256");
    world_mark_stale(self, 0);
}

static gd_variant get_collision_radius(void *self, const gd_property *property)
{
    return gd_from_float(((world_node *)self)->collision_options.radius);
}

static void set_collision_layer(void *self, const gd_variant *value, const gd_property *property)
{
    ((world_node *)self)->collision_options.layer = (uint32_t)gd_to_int(value);
}

static gd_variant get_collision_layer(void *self, const gd_property *property)
{
    return gd_from_int(((world_node *)self)->collision_options.layer);
}

static gd_variant get_warnings(void *self, const gd_variant *arguments)
{
    const world_node *world = self;
    gd_packed_string_array warnings = {0};
    if (gd_PackedStringArray_is_empty(&world->data_paths))
        gd_PackedStringArray_append(
            &warnings, "Add the game's Data folder, an extracted folder or an MPQ archive to Data Paths.");
    for (int problem = 0; problem < PROBLEM_COUNT; problem++) {
        bool is_repeated = problem == PROBLEM_MAP && world->problems[PROBLEM_DATA].message[0];
        if (world->problems[problem].message[0] && !is_repeated)
            gd_PackedStringArray_append(&warnings, world->problems[problem].message);
    }
    return gd_move(GD_PACKED_STRING_ARRAY, &warnings);
}

static gd_variant get_maps(void *self, const gd_variant *arguments)
{
    const roost_map_list *list = ((world_node *)self)->map_list;
    gd_packed_string_array names = {0};
    char name[4 * ROOST_MAX_PATH];
    for (uint32_t i = 0; list && i < list->count; i++)
        gd_PackedStringArray_append(&names, roost_printable(name, sizeof name, list->names[i]));
    return gd_move(GD_PACKED_STRING_ARRAY, &names);
}

static gd_variant is_settled(void *self, const gd_variant *arguments)
{
    return gd_from_bool(((world_node *)self)->is_settled);
}

static gd_variant finish(void *self, const gd_variant *arguments)
{
    double timeout_ms = gd_to_float(&arguments[0]);
    return gd_from_bool(world_finish(self, timeout_ms < 0 ? INFINITY : timeout_ms));
}

static const gd_property properties[] = {
    {.name = "data_paths",
     .type = GD_PACKED_STRING_ARRAY,
     .set = set_data_paths,
     .get = get_data_paths,
     .help =
         "The game's Data folder, extracted folders or MPQ archives. A later one overrides an earlier one.",
     .hint = GD_PROPERTY_HINT_TYPE_STRING,
     .hint_text = "4/16:" /* strings, with a picker of folders */},
    {.name = "map",
     .type = GD_STRING,
     .set = set_map,
     .get = get_map,
     .help = "The name of a folder in World/Maps, or empty for none. Picking one in the editor calls [method "
             "center_on_start].",
     .hint = GD_PROPERTY_HINT_ENUM_SUGGESTION},
    {.name = "camera",
     .type = GD_OBJECT,
     .set = set_camera,
     .get = get_camera,
     .help = "The camera that tiles, detail and collision follow. Without one, it is the viewport's; failing "
             "that, "
             "the map's start stands in. In the editor it is always the editor's.",
     .hint = GD_PROPERTY_HINT_NODE_TYPE,
     .hint_text = "Camera3D"},
    {.name = "follow_camera",
     .type = GD_BOOL,
     .set = set_follow_camera,
     .get = get_follow_camera,
     .help = "Loads the tiles within [member load_radius] of the camera. Turn it off to have only those of "
             "[method pin_tile]."},
    {.name = "content",
     .type = GD_INT,
     .set = set_content,
     .get = get_content,
     .help = "What tiles bring. A change loads the world again.",
     .hint = GD_PROPERTY_HINT_FLAGS,
     .hint_text = "Models,Terrain,Water,Buildings,Horizon,Effects"},
    {.name = "editable",
     .type = GD_BOOL,
     .set = set_editable,
     .get = get_editable,
     .help = "Allows [method add_placement] and the other edits. A change loads the world again."},
    {.name = "imported_scenes",
     .type = GD_STRING,
     .set = set_imported_scenes,
     .get = get_imported_scenes,
     .help = "A folder of the project. A scene in it, such as World/Oak.glb, is placed instead of the model "
             "with the same path, World/Oak.m2.",
     .hint = GD_PROPERTY_HINT_DIR},
    {.name = "collision_radius",
     .type = GD_FLOAT,
     .set = set_collision_radius,
     .get = get_collision_radius,
     .help = "Terrain, buildings and models within this many yards of the camera are solid; 0 is none.",
     .hint = GD_PROPERTY_HINT_RANGE,
     .hint_text = "0,256,1,suffix:yd"},
    {.name = "collision_layer",
     .type = GD_INT,
     .set = set_collision_layer,
     .get = get_collision_layer,
     .help = "The physics layers that the world is in.",
     .hint = GD_PROPERTY_HINT_LAYERS_3D_PHYSICS},
};

static const gd_method methods[] = {
    {.name = "_get_configuration_warnings", .call = get_warnings, .result = GD_PACKED_STRING_ARRAY},
    {.name = "get_problems",
     .call = get_warnings,
     .result = GD_PACKED_STRING_ARRAY,
     .help = "The configuration warnings: what is wrong with the data paths, the map or the settings."},
    {.name = "get_maps",
     .call = get_maps,
     .result = GD_PACKED_STRING_ARRAY,
     .help = "The maps in the data, once [signal maps_listed] has come."},
    {.name = "is_settled",
     .call = is_settled,
     .result = GD_BOOL,
     .help = "Whether the last frame left nothing to load, refine or unload."},
    {"finish",
     finish,
     GD_BOOL,
     {{"timeout_ms", GD_FLOAT, NULL, "-1.0"}},
     "Blocks until the world has settled, as behind a loading screen, and says whether it has. A negative "
     "timeout is none."},
};

void world_add_members(void)
{
    GD_ADD_ALL(gd_add_property, &world_class, properties);
    GD_ADD_ALL(gd_add_method, &world_class, methods);
    gd_add_constant(&world_class, "CONTENT_MODELS", ROOST_CONTENT_MODELS, "Placed models.");
    gd_add_constant(&world_class, "CONTENT_TERRAIN", ROOST_CONTENT_TERRAIN, "The ground.");
    gd_add_constant(&world_class, "CONTENT_WATER", ROOST_CONTENT_WATER, "All liquids.");
    gd_add_constant(&world_class, "CONTENT_BUILDINGS", ROOST_CONTENT_BUILDINGS, "Buildings.");
    gd_add_constant(&world_class, "CONTENT_HORIZON", ROOST_CONTENT_HORIZON,
                    "Low terrain past the loaded tiles.");
    gd_add_constant(&world_class, "CONTENT_EFFECTS", ROOST_CONTENT_EFFECTS,
                    "Particles and ribbons, with models.");
    world_add_settings();
    world_add_signals();
    world_add_tile_methods();
    world_add_query_methods();
    world_add_edit_methods();
    world_add_figure_methods();
}
