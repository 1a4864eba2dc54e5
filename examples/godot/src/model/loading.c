/* Keeps what a RoostModel shows in step with its properties and its world. */
#include "model/node.h"
#include "render/affine.h"
#include "transform.h"

#include <godot/Node.h>
#include <godot/Node3D.h>

#include <stdlib.h>

static void hide(model_node *node)
{
    render_model_destroy(node->shown);
    free(node->pose.bones);
    free(node->pose.draws);
    free(node->pose.attachments);
    free(node->pose.events);
    node->pose = (model_pose){0};
    node->shown = NULL;
    node->model = NULL;
}

static void show(model_node *node, const roost_asset *asset)
{
    const roost_model *model = asset->model;
    model_pose *pose = &node->pose;
    *pose = (model_pose){calloc(model->bone_count + 1, sizeof *pose->bones),
                         calloc(model->draw_count + 1, sizeof *pose->draws),
                         calloc(model->attachment_count + 1, sizeof *pose->attachments),
                         calloc(model->event_count + 1, sizeof *pose->events)};
    if (pose->bones && pose->draws && pose->attachments && pose->events)
        node->shown = render_model_create(node->guest.scene, asset, &AFFINE_IDENTITY,
                                          (roost_appearance){.cast_shadows = node->casts_shadows});
    if (!node->shown) {
        hide(node);
        gd_error("RoostModel: out of memory");
        return;
    }
    node->model = model;
    model_choose_geosets(node);
}

void model_leave_world(world_guest *guest)
{
    model_node *node = (model_node *)guest;
    if (!guest->world)
        return;
    hide(node);
    slot_clear(&node->asset, guest->streamer);
    for (uint32_t type = 0; type < TEXTURE_TYPES; type++)
        slot_clear(&node->texture_files[type], guest->streamer);
    world_remove_guest(guest);
}

/* Returns whether the node has a streamer. */
static bool join_world(model_node *node)
{
    world_node *world = node->guest.world;
    if (node->chosen_world)
        world = gd_instance_of(gd_object_at(node->chosen_world), &world_class);
    else if (!world || node->should_find_world || !world_is_in_tree(world))
        world = world_find(node->object);
    node->should_find_world = false;
    if (world != node->guest.world)
        model_leave_world(&node->guest);
    /* A world whose streamer is replaced here sends its guests away. */
    if (world && world_streamer(world) && !node->guest.world) {
        world_add_guest(world, &node->guest);
        node->should_request = true;
        gd_Node_update_configuration_warnings(node->object);
    }
    return node->guest.world != NULL;
}

static bool any_slot(const model_node *node, bool (*test)(const asset_slot *))
{
    for (uint32_t type = 0; type < TEXTURE_TYPES; type++)
        if (test(&node->texture_files[type]))
            return true;
    return test(&node->asset);
}

/* All that was asked for is there, so the model and its textures change in the same frame. */
static void adopt(model_node *node)
{
    roost_streamer *streamer = node->guest.streamer;
    bool is_new = node->asset.next || !node->path[0];
    if (is_new || node->should_rebuild)
        hide(node);
    if (is_new)
        slot_adopt(&node->asset, streamer);
    const slot_load *load = node->asset.current;
    if (load && load->asset && !node->shown)
        show(node, load->asset);
    model_bind_textures(node, streamer);
    node->should_rebuild = node->is_loading = false;
    if (is_new)
        gd_Node_update_configuration_warnings(node->object);
    if (is_new && node->shown) {
        model_start_animation(node);
        gd_emit_deferred(node->object, "loaded");
    } else if (is_new && load) {
        gd_emit_deferred(node->object, "failed", gd_from_text(load->error.message));
    }
}

void model_load(model_node *node)
{
    if (!join_world(node))
        return;
    if (dictionary_has_changed(&node->textures) || node->should_request || any_slot(node, slot_is_outdated)) {
        slot_want(&node->asset, node->guest.streamer, SLOT_MODEL, node->path);
        model_want_textures(node, node->guest.streamer);
        node->should_request = false;
        node->is_loading = true;
    }
    if (node->is_loading && !any_slot(node, slot_is_waiting))
        adopt(node);
    if (dictionary_has_changed(&node->geosets) && node->shown)
        model_choose_geosets(node);
}

bool model_is_loaded(const model_node *node)
{
    return node->shown && !node->is_loading && !node->should_request;
}

void model_place(model_node *node)
{
    if (!node->shown)
        return;
    gd_transform3d placed = gd_Node_is_inside_tree(node->object)
                                ? gd_Node3D_get_global_transform(node->object)
                                : (gd_transform3d){0};
    bool is_placed = transform_is_sound(&placed);
    render_model_set_visible(node->shown, is_placed && gd_Node3D_is_visible_in_tree(node->object));
    if (!is_placed)
        return;
    roost_transform map = to_roost_transform(world_map_to_global(node->guest.world));
    roost_transform global = to_roost_transform(placed);
    roost_transform to_map = affine_invert(&map), local = affine_multiply(&to_map, &global);
    render_model_move(node->shown, &local);
}
