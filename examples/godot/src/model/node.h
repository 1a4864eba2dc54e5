/* The insides of a RoostModel, for the files of this folder. All of this belongs to the main thread. */
#ifndef ROOST_GODOT_MODEL_NODE_H
#define ROOST_GODOT_MODEL_NODE_H

#include "model/model.h"
#include "model/slot.h"
#include "render/model.h"

#define TEXTURE_TYPES 32U
#define LOOK_TURNS 2U
#define DEFAULT_ANIMATION (-1)

/* A Dictionary that scripts change in place, and a copy of it as it was last read. */
typedef struct watched_dictionary {
    gd_dictionary now, read;
} watched_dictionary;

typedef struct key_bone_turn {
    uint32_t key_bone;
    gd_quaternion rotation;
} key_bone_turn;

/* The last pose. Each array has an element for each of the model's bones, draws and so on. */
typedef struct model_pose {
    roost_transform *bones;
    roost_draw_pose *draws;
    roost_attachment_pose *attachments;
    uint32_t *events;
} model_pose;

typedef struct model_node {
    world_guest guest; /* first, so that its callback has the node too */
    gd_object *object;

    /* Properties */
    uint64_t chosen_world; /* an object's id */
    char path[ROOST_MAX_PATH];
    int64_t animation;
    double speed_scale;
    gd_vector2 look;
    bool casts_shadows, shows_effects;
    watched_dictionary textures, geosets;

    /* What the world has lent */
    bool should_find_world, should_request, should_rebuild, is_loading;
    asset_slot asset, texture_files[TEXTURE_TYPES];
    gd_variant bound_textures[TEXTURE_TYPES]; /* keeps each Texture2D alive while it is drawn */
    const roost_model *model;                 /* these are there together, or all NULL */
    render_model *shown;
    model_pose pose;
    roost_geosets variants;

    /* Animation */
    roost_playback playback;
    bool has_finished;
    roost_animation_layer layers[ROOST_MAX_ANIMATION_LAYERS];
    key_bone_turn turns[ROOST_MAX_BONE_TURNS - LOOK_TURNS];
    uint32_t layer_count, turn_count;
    uint64_t layers_played; /* varies their seeds */
} model_node;

/* An id from a script. Any that Roost cannot hold names nothing. */
static inline uint32_t to_id(const gd_variant *value)
{
    int64_t id = gd_to_int(value);
    return id >= 0 && id < ROOST_NONE ? (uint32_t)id : ROOST_NONE;
}

typedef struct model_constant {
    const char *name;
    int64_t value;
    const char *help;
} model_constant;

/* model.c */
void model_add_constant(gd_class *type, const model_constant *constant);
gd_variant sorted_set(gd_packed_int32_array *numbers); /* frees them */

/* loading.c */
void model_load(model_node *node); /* brings what is shown up to date with the properties */
void model_leave_world(world_guest *guest);
bool model_is_loaded(const model_node *node);
void model_place(model_node *node);

/* animation.c */
void model_start_animation(model_node *node);
void model_animate(model_node *node, float elapsed_ms);
void model_add_animation_members(void);

/* looks.c */
bool dictionary_has_changed(watched_dictionary *dictionary); /* since the last call */
void model_want_textures(model_node *node, roost_streamer *streamer);
void model_bind_textures(model_node *node, roost_streamer *streamer);
void model_choose_geosets(model_node *node);
void model_add_look_members(void);

/* attachments.c */
void model_place_attachments(model_node *node);
void model_add_attachment_methods(void);

#endif
