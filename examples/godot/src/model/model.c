/* The RoostModel node's life, and the properties that say what it loads. */
#include "model/node.h"
#include "transform.h"

#include <godot/Node.h>
#include <godot/Node3D.h>
#include <godot/Object.h>
#include <godot/PackedInt32Array.h>
#include <godot/PackedStringArray.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void create(void *self, gd_object *object)
{
    model_node *node = self;
    node->guest.leave = model_leave_world;
    node->object = object;
    node->animation = DEFAULT_ANIMATION;
    node->speed_scale = 1;
    node->casts_shadows = node->shows_effects = true;
    node->textures = (watched_dictionary){gd_dictionary_new(), gd_dictionary_new()};
    node->geosets = (watched_dictionary){gd_dictionary_new(), gd_dictionary_new()};
}

static void destroy(void *self)
{
    model_node *node = self;
    gd_free(&node->textures.now);
    gd_free(&node->textures.read);
    gd_free(&node->geosets.now);
    gd_free(&node->geosets.read);
    for (uint32_t type = 0; type < TEXTURE_TYPES; type++)
        gd_free(&node->bound_textures[type]);
}

static void update(model_node *node, double seconds)
{
    model_load(node);
    model_place(node);
    model_animate(node, (float)(seconds * 1000));
    model_place_attachments(node);
}

static void notify(void *self, int32_t what)
{
    model_node *node = self;
    switch (what) {
    case GD_Node_NOTIFICATION_ENTER_TREE:
        node->should_find_world = true;
        gd_Node_set_process_internal(node->object, true);
        gd_Node3D_set_notify_transform(node->object, true);
        model_place(node);
        break;
    case GD_Node_NOTIFICATION_INTERNAL_PROCESS:
        update(node, gd_Node_get_process_delta_time(node->object) * node->speed_scale);
        break;
    case GD_Node3D_NOTIFICATION_TRANSFORM_CHANGED: /* these come in a paused game too */
    case GD_Node3D_NOTIFICATION_VISIBILITY_CHANGED:
        model_place(node);
        break;
    case GD_Node_NOTIFICATION_EXIT_TREE:
        if (node->shown)
            render_model_set_visible(node->shown, false);
        break;
    case GD_Object_NOTIFICATION_PREDELETE:
        model_leave_world(&node->guest);
        break;
    default:
        break;
    }
}

static bool is_running(const void *self)
{
    return ((const model_node *)self)->guest.world != NULL;
}

gd_class model_class = {
    .name = "RoostModel",
    .parent = "Node3D",
    .size = sizeof(model_node),
    .help =
        "One creature, character or item, with its animations and effects. It loads through a [RoostWorld], "
        "which needs data paths but no map. One unit is a yard, and the model faces +X.",
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .is_running = is_running};

static void set_world(void *self, const gd_variant *value, const gd_property *property)
{
    model_node *node = self;
    node->chosen_world = gd_id_of(gd_to_object(value));
    node->should_find_world = true;
    gd_Node_update_configuration_warnings(node->object);
}

static gd_variant get_world(void *self, const gd_property *property)
{
    gd_object *world = gd_object_at(((model_node *)self)->chosen_world);
    return world ? gd_from_object(world) : GD_NOTHING;
}

static void set_model_path(void *self, const gd_variant *value, const gd_property *property)
{
    model_node *node = self;
    char *path = gd_to_text(value);
    if (path && strlen(path) >= sizeof node->path) {
        gd_error("model_path: the path is longer than 511 bytes");
    } else if (path) {
        snprintf(node->path, sizeof node->path, "%s", path);
        node->should_request = true;
    }
    free(path);
}

static gd_variant get_model_path(void *self, const gd_property *property)
{
    return gd_from_text(((model_node *)self)->path);
}

static void set_cast_shadows(void *self, const gd_variant *value, const gd_property *property)
{
    model_node *node = self;
    if (node->casts_shadows != gd_to_bool(value))
        node->should_request = node->should_rebuild = true;
    node->casts_shadows = gd_to_bool(value);
}

static gd_variant get_cast_shadows(void *self, const gd_property *property)
{
    return gd_from_bool(((model_node *)self)->casts_shadows);
}

static void set_show_effects(void *self, const gd_variant *value, const gd_property *property)
{
    model_node *node = self;
    node->shows_effects = gd_to_bool(value);
    if (node->shown && !node->shows_effects)
        render_model_end_effects(node->shown);
}

static gd_variant get_show_effects(void *self, const gd_property *property)
{
    return gd_from_bool(((model_node *)self)->shows_effects);
}

static gd_variant get_warnings(void *self, const gd_variant *arguments)
{
    const model_node *node = self;
    gd_packed_string_array warnings = {0};
    if (!node->guest.world)
        gd_PackedStringArray_append(&warnings,
                                    "Add a RoostWorld with data paths to the scene. It needs no map.");
    else if (node->asset.current && node->asset.current->error.code != ROOST_OK)
        gd_PackedStringArray_append(&warnings, node->asset.current->error.message);
    return gd_move(GD_PACKED_STRING_ARRAY, &warnings);
}

static gd_variant is_loaded(void *self, const gd_variant *arguments)
{
    return gd_from_bool(model_is_loaded(self));
}

static gd_variant get_aabb(void *self, const gd_variant *arguments)
{
    const roost_model *model = ((model_node *)self)->model;
    return gd_from_aabb(model ? to_godot_box(&model->bounds) : (gd_aabb){0});
}

static gd_variant advance(void *self, const gd_variant *arguments)
{
    if (gd_Node_is_inside_tree(((model_node *)self)->object))
        update(self, gd_to_float(&arguments[0]));
    return GD_NOTHING;
}

static const gd_property properties[] = {
    {.name = "model_path",
     .type = GD_STRING,
     .set = set_model_path,
     .get = get_model_path,
     .help = "An M2 file in the world's data, such as Creature/Rabbit/Rabbit.m2. The old model stays until "
             "the new one has loaded."},
    {.name = "world",
     .type = GD_OBJECT,
     .set = set_world,
     .get = get_world,
     .help = "The world that loads and draws it. Without one, it is the nearest ancestor that is a "
             "[RoostWorld], or else any in the same viewport.",
     .hint = GD_PROPERTY_HINT_NODE_TYPE,
     .hint_text = "RoostWorld"},
    {.name = "cast_shadows",
     .type = GD_BOOL,
     .set = set_cast_shadows,
     .get = get_cast_shadows,
     .help = "Whether it casts shadows."},
    {.name = "show_effects",
     .type = GD_BOOL,
     .set = set_show_effects,
     .get = get_show_effects,
     .help = "Draws its particles and ribbons, if the world's [member RoostWorld.content] has effects."},
};

static const gd_method methods[] = {
    {.name = "_get_configuration_warnings", .call = get_warnings, .result = GD_PACKED_STRING_ARRAY},
    {.name = "get_problems",
     .call = get_warnings,
     .result = GD_PACKED_STRING_ARRAY,
     .help = "The configuration warnings: that it has no world, or why its model did not load."},
    {.name = "is_loaded",
     .call = is_loaded,
     .result = GD_BOOL,
     .help = "Whether the model is there, and none of its textures is awaited."},
    {.name = "get_aabb",
     .call = get_aabb,
     .result = GD_AABB,
     .help = "A box round the model, with room for its animations, in this node's space."},
    {"advance",
     advance,
     GD_NIL,
     {{.name = "seconds", .type = GD_FLOAT}},
     "Moves its animations on and poses it at once, whatever [member speed_scale] is."},
};

static const gd_signal signals[] = {
    {.name = "loaded",
     .help = "The model shows, with its textures. It comes again after each change of model, and after a "
             "reload."},
    {"failed", {{.name = "message", .type = GD_STRING}}, "The model did not load, and nothing shows."},
};

gd_variant sorted_set(gd_packed_int32_array *numbers)
{
    gd_packed_int32_array set = {0};
    gd_PackedInt32Array_sort(numbers);
    for (int64_t i = 0, count = gd_PackedInt32Array_size(numbers); i < count; i++)
        if (i == 0 || gd_ints(numbers)[i] != gd_ints(numbers)[i - 1])
            gd_PackedInt32Array_append(&set, gd_ints(numbers)[i]);
    gd_free(numbers);
    return gd_move(GD_PACKED_INT32_ARRAY, &set);
}

void model_add_constant(gd_class *type, const model_constant *constant)
{
    gd_add_constant(type, constant->name, constant->value, constant->help);
}

void model_add_members(void)
{
    GD_ADD_ALL(gd_add_property, &model_class, properties);
    GD_ADD_ALL(gd_add_method, &model_class, methods);
    GD_ADD_ALL(gd_add_signal, &model_class, signals);
    model_add_look_members();
    model_add_animation_members();
    model_add_attachment_methods();
}
