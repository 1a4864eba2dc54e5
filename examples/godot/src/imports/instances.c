/* Instances of an imported scene. Each is the id of its node, which a script may free before Roost does. */
#include "imports/imports.h"

#include "transform.h"

#include <godot/Animation.h>
#include <godot/AnimationMixer.h>
#include <godot/AnimationPlayer.h>
#include <godot/Array.h>
#include <godot/GeometryInstance3D.h>
#include <godot/Node.h>
#include <godot/Node3D.h>
#include <godot/Object.h>
#include <godot/PackedScene.h>
#include <godot/PackedStringArray.h>

#include <stdlib.h>
#include <string.h>

static gd_object *instantiate(gd_object *scene)
{
    gd_object *node = gd_PackedScene_instantiate(scene, GD_PackedScene_GEN_EDIT_STATE_DISABLED);
    if (node && gd_Object_is_class(node, "Node3D"))
        return node;
    gd_delete(node);
    return NULL;
}

/* Only an instance can tell, since a scene may inherit its root from another. */
bool imports_is_3d(gd_object *resource)
{
    gd_object *node = gd_Object_is_class(resource, "PackedScene") ? instantiate(resource) : NULL;
    gd_delete(node);
    return node != NULL;
}

/* The root too, if it is of the class. */
static gd_array find_nodes(gd_object *root, const char *class_name)
{
    gd_array nodes = gd_Node_find_children(root, "*", class_name, true, false);
    if (gd_Object_is_class(root, class_name))
        gd_Array_push_back(&nodes, gd_from_object(root));
    return nodes;
}

/* NULL at the end. */
static gd_object *take_node(gd_array *nodes)
{
    gd_variant last = gd_Array_pop_back(nodes);
    gd_object *node = gd_to_object(&last);
    gd_free(&last);
    return node;
}

static void apply_appearance(gd_object *root, const roost_appearance *appearance)
{
    gd_array nodes = find_nodes(root, "GeometryInstance3D");
    for (gd_object *node; (node = take_node(&nodes));) {
        gd_GeometryInstance3D_set_visibility_range_end(node, appearance->visibility_end);
        gd_GeometryInstance3D_set_visibility_range_end_margin(node, appearance->visibility_margin);
        gd_GeometryInstance3D_set_cast_shadows_setting(
            node, appearance->cast_shadows ? GD_GeometryInstance3D_SHADOW_CASTING_SETTING_ON
                                           : GD_GeometryInstance3D_SHADOW_CASTING_SETTING_OFF);
    }
    gd_free(&nodes);
}

/* Exporters call it "Stand", or "Stand (ID 0 variation 0)"; "StandWound" is another animation. */
static bool is_stand(const char *name)
{
    const char *rest = name + strlen("stand");
    return (strncmp(name, "Stand", 5) == 0 || strncmp(name, "stand", 5) == 0) && *rest < 'A';
}

/* The one that plays by itself, else the first Stand, else the first. To free; or NULL. */
static char *choose_animation(gd_object *player)
{
    char *chosen = gd_AnimationPlayer_get_autoplay(player);
    if (chosen && gd_AnimationMixer_has_animation(player, chosen))
        return chosen;
    free(chosen);
    chosen = NULL;
    gd_packed_string_array names = gd_AnimationMixer_get_animation_list(player);
    for (int64_t i = 0; i < gd_PackedStringArray_size(&names) && !(chosen && is_stand(chosen)); i++) {
        char *name = gd_PackedStringArray_get(&names, i);
        bool is_better = name && strcmp(name, "RESET") != 0 && (!chosen || is_stand(name));
        free(is_better ? chosen : name);
        chosen = is_better ? name : chosen;
    }
    gd_free(&names);
    return chosen;
}

static void start_playback(gd_object *root, float phase)
{
    gd_array players = find_nodes(root, "AnimationPlayer");
    for (gd_object *player; (player = take_node(&players));) {
        char *name = choose_animation(player);
        if (!name)
            continue;
        /* Every instance shares the animation, so one that does not loop is made to follow itself instead. */
        gd_object *animation = gd_AnimationMixer_get_animation(player, name);
        if (gd_Animation_get_loop_mode(animation) == GD_Animation_LOOP_NONE)
            gd_AnimationPlayer_animation_set_next(player, name, name);
        gd_AnimationPlayer_play(player, name, -1, 1, false);
        gd_AnimationPlayer_seek(player, phase * gd_Animation_get_length(animation), false, false);
        gd_unref(animation);
        free(name);
    }
    gd_free(&players);
}

static roost_code create(void *parent, const roost_instance_info *info, roost_object *instance)
{
    gd_object *node =
        instantiate((gd_object *)(uintptr_t)info->prototype); /* NOLINT(performance-no-int-to-ptr) */
    if (!node)
        return ROOST_CORRUPT;
    *instance = gd_id_of(node);
    gd_Node_set_name(node, info->name);
    gd_Node3D_set_transform(node, to_godot_transform(info->transform));
    apply_appearance(node, &info->appearance);
    gd_Node_add_child(parent, node, false, GD_Node_INTERNAL_MODE_BACK);
    start_playback(node, info->phase);
    return ROOST_OK;
}

static void destroy(void *parent, roost_object instance)
{
    gd_delete(gd_object_at(instance));
}

static void move(void *parent, roost_object instance, const roost_transform *transform)
{
    if (gd_object_at(instance))
        gd_Node3D_set_transform(gd_object_at(instance), to_godot_transform(transform));
}

render_imports imports_instancer(gd_object *parent)
{
    return (render_imports){.user = parent, .create = create, .destroy = destroy, .move = move};
}
