/* A RoostModel's playback, layers and turned bones. */
#include "model/node.h"

#include <godot/PackedInt32Array.h>

#include <math.h>
#include <string.h>

static uint32_t chosen_animation(const model_node *node)
{
    if (node->animation >= 0)
        return node->animation < ROOST_NONE ? (uint32_t)node->animation : ROOST_NONE;
    uint32_t sequence = roost_model_default_sequence(node->model);
    return sequence == ROOST_NONE ? ROOST_NONE : node->model->sequences[sequence].animation_id;
}

static void play_chosen(model_node *node)
{
    node->has_finished = false;
    if (node->model)
        roost_playback_play(&node->playback, node->model, chosen_animation(node));
}

/* Each node has a seed of its own, so that a crowd does not fidget in step. */
void model_start_animation(model_node *node)
{
    node->playback = (roost_playback){.random = gd_id_of(node->object)};
    node->layer_count = 0;
    play_chosen(node);
}

static void signal_events(model_node *node, const roost_playback *before, const roost_playback *after)
{
    const roost_model *model = node->model;
    uint32_t count = roost_playback_events(before, after, model, node->pose.events, model->event_count);
    for (uint32_t i = 0; i < count; i++) {
        const roost_model_event *event = &model->events[node->pose.events[i]];
        gd_emit_deferred(node->object, "animation_event", gd_from_text(event->tag), gd_from_int(event->data));
    }
}

static void advance_playback(model_node *node, float elapsed_ms)
{
    roost_playback before = node->playback, *playback = &node->playback;
    roost_playback_advance(playback, node->model, elapsed_ms);
    signal_events(node, &before, playback);
    if (node->has_finished || playback->sequence >= node->model->sequence_count)
        return;
    /* Only one that holds stays at its end. */
    const roost_sequence *sequence = &node->model->sequences[playback->sequence];
    node->has_finished = playback->time_ms >= (float)sequence->length_ms;
    if (node->has_finished)
        gd_emit_deferred(node->object, "animation_finished", gd_from_int(node->animation));
}

static void advance_layers(model_node *node, float elapsed_ms)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node->layer_count; i++) {
        roost_animation_layer layer = node->layers[i], before = layer;
        roost_animation_layer_advance(&layer, node->model, elapsed_ms);
        /* Global sequences have one clock, and the main playback signals their events. */
        before.playback.clock_ms = layer.playback.clock_ms;
        if (before.is_playing)
            signal_events(node, &before.playback, &layer.playback);
        if (before.is_playing && !layer.is_playing)
            gd_emit_deferred(node->object, "layer_finished",
                             gd_from_int(layer.key_bone == ROOST_NONE ? -1 : (int64_t)layer.key_bone));
        if (layer.is_playing || layer.presence > 0)
            node->layers[kept++] = layer;
    }
    node->layer_count = kept;
}

static uint32_t list_turns(const model_node *node, roost_bone_turn turns[ROOST_MAX_BONE_TURNS])
{
    uint32_t count = node->look.x != 0 || node->look.y != 0 ? LOOK_TURNS : 0;
    if (count)
        roost_model_look(node->model, node->look.x, node->look.y, turns);
    for (uint32_t i = 0; i < node->turn_count; i++) {
        gd_quaternion q = node->turns[i].rotation;
        turns[count++] =
            (roost_bone_turn){.bone = roost_model_find_key_bone(node->model, node->turns[i].key_bone),
                              .rotation = {q.x, q.y, q.z, q.w}};
    }
    return count;
}

void model_animate(model_node *node, float elapsed_ms)
{
    if (!node->shown)
        return;
    elapsed_ms = elapsed_ms > 0 && isfinite(elapsed_ms) ? elapsed_ms : 0;
    advance_playback(node, elapsed_ms);
    advance_layers(node, elapsed_ms);
    roost_transform to_view;
    roost_bone_turn turns[ROOST_MAX_BONE_TURNS];
    const model_pose *pose = &node->pose;
    roost_model_pose(
        node->model,
        &(roost_pose_desc){.size = sizeof(roost_pose_desc),
                           .playback = &node->playback,
                           .model_to_view = render_model_to_view(node->shown, &to_view) ? &to_view : NULL,
                           .bones = pose->bones,
                           .draws = pose->draws,
                           .attachments = pose->attachments,
                           .layers = node->layers,
                           .layer_count = node->layer_count,
                           .turns = turns,
                           .turn_count = list_turns(node, turns)});
    render_model_pose(node->shown, &(render_pose){.playback = &node->playback,
                                                  .bones = pose->bones,
                                                  .draws = pose->draws,
                                                  .elapsed_ms = elapsed_ms,
                                                  .moves_effects = node->shows_effects});
}

static gd_variant play(void *self, const gd_variant *arguments)
{
    ((model_node *)self)->animation = gd_to_int(&arguments[0]);
    play_chosen(self);
    return GD_NOTHING;
}

static void set_animation(void *self, const gd_variant *value, const gd_property *property)
{
    if (((model_node *)self)->animation != gd_to_int(value))
        play(self, value);
}

static gd_variant get_animation(void *self, const gd_property *property)
{
    return gd_from_int(((model_node *)self)->animation);
}

static void set_speed_scale(void *self, const gd_variant *value, const gd_property *property)
{
    double scale = gd_to_float(value);
    if (scale >= 0 && isfinite(scale))
        ((model_node *)self)->speed_scale = scale;
    else
        gd_error("speed_scale: it must be 0 or more");
}

static gd_variant get_speed_scale(void *self, const gd_property *property)
{
    return gd_from_float(((model_node *)self)->speed_scale);
}

static void set_look(void *self, const gd_variant *value, const gd_property *property)
{
    ((model_node *)self)->look = gd_to_vector2(value);
}

static gd_variant get_look(void *self, const gd_property *property)
{
    return gd_from_vector2(((model_node *)self)->look);
}

static gd_variant get_animations(void *self, const gd_variant *arguments)
{
    const roost_model *model = ((model_node *)self)->model;
    gd_packed_int32_array ids = {0};
    for (uint32_t i = 0; model && i < model->sequence_count; i++)
        gd_PackedInt32Array_append(&ids, model->sequences[i].animation_id);
    return sorted_set(&ids);
}

static gd_variant get_playback(void *self, const gd_variant *arguments)
{
    const model_node *node = self;
    gd_dictionary state = gd_dictionary_new();
    if (node->model && node->playback.sequence < node->model->sequence_count) {
        const roost_sequence *sequence = &node->model->sequences[node->playback.sequence];
        gd_put(&state, "animation", gd_from_int(sequence->animation_id));
        gd_put(&state, "variation", gd_from_int(sequence->variation));
        gd_put(&state, "position", gd_from_float(node->playback.time_ms / 1000.0));
        gd_put(&state, "length", gd_from_float(sequence->length_ms / 1000.0));
        gd_put(&state, "speed", gd_from_float(sequence->speed));
    }
    return gd_move(GD_DICTIONARY, &state);
}

static roost_animation_layer *find_layer(model_node *node, const gd_variant *key_bone)
{
    for (uint32_t i = 0; node->model && i < node->layer_count; i++)
        if (node->layers[i].key_bone == to_id(key_bone))
            return &node->layers[i];
    return NULL;
}

/* One for the whole body goes beneath the others, which it would hide. */
static void add_layer(model_node *node, const roost_animation_layer *layer)
{
    uint32_t place = layer->key_bone == ROOST_NONE ? 0 : node->layer_count;
    memmove(&node->layers[place + 1], &node->layers[place], (node->layer_count++ - place) * sizeof *layer);
    node->layers[place] = *layer;
}

static gd_variant play_layer(void *self, const gd_variant *arguments)
{
    model_node *node = self;
    roost_animation_layer fresh, *layer = find_layer(node, &arguments[1]);
    if (!layer && node->layer_count == ROOST_MAX_ANIMATION_LAYERS)
        return gd_from_bool(false);
    if (!layer) {
        roost_animation_layer_init(&fresh, to_id(&arguments[1]),
                                   gd_id_of(node->object) + ++node->layers_played);
        layer = &fresh;
    }
    if (roost_animation_layer_play(layer, node->model, to_id(&arguments[0]), gd_to_bool(&arguments[2])) ==
        ROOST_NONE)
        return gd_from_bool(false);
    layer->weight = (float)gd_to_float(&arguments[3]);
    layer->fade_ms = (float)gd_to_float(&arguments[4]) * 1000;
    if (!(layer->fade_ms > 0))
        layer->presence = 1;
    if (layer == &fresh)
        add_layer(node, layer);
    return gd_from_bool(true);
}

static gd_variant stop_layer(void *self, const gd_variant *arguments)
{
    roost_animation_layer_stop(find_layer(self, &arguments[0]));
    return GD_NOTHING;
}

static gd_variant set_layer_weight(void *self, const gd_variant *arguments)
{
    roost_animation_layer *layer = find_layer(self, &arguments[0]);
    if (layer)
        layer->weight = (float)gd_to_float(&arguments[1]);
    return GD_NOTHING;
}

static gd_variant is_layer_playing(void *self, const gd_variant *arguments)
{
    const roost_animation_layer *layer = find_layer(self, &arguments[0]);
    return gd_from_bool(layer && layer->is_playing);
}

static gd_variant turn_bone(void *self, const gd_variant *arguments)
{
    model_node *node = self;
    key_bone_turn turn = {.key_bone = to_id(&arguments[0])};
    gd_unwrap(&arguments[1], GD_QUATERNION, &turn.rotation);
    uint32_t place = 0;
    while (place < node->turn_count && node->turns[place].key_bone != turn.key_bone)
        place++;
    if (turn.rotation.x == 0 && turn.rotation.y == 0 && turn.rotation.z == 0) {
        if (place < node->turn_count)
            node->turns[place] = node->turns[--node->turn_count];
    } else if (place < sizeof node->turns / sizeof *node->turns) {
        node->turn_count += place == node->turn_count;
        node->turns[place] = turn;
    } else {
        gd_error("turn_bone: at most 62 bones can be turned");
    }
    return GD_NOTHING;
}

static const gd_property properties[] = {
    {.name = "animation",
     .type = GD_INT,
     .set = set_animation,
     .get = get_animation,
     .help = "The id of the animation to play, such as [constant ANIMATION_RUN], or -1 for the model's "
             "default. A change cross-fades, and a related animation stands in for one that the model lacks.",
     .hint = GD_PROPERTY_HINT_RANGE,
     .hint_text = "-1,1800,1,or_greater"},
    {.name = "speed_scale",
     .type = GD_FLOAT,
     .set = set_speed_scale,
     .get = get_speed_scale,
     .help = "How fast animations and effects run. 0 holds them still.",
     .hint = GD_PROPERTY_HINT_RANGE,
     .hint_text = "0,4,0.01,or_greater"},
    {.name = "look",
     .type = GD_VECTOR2,
     .set = set_look,
     .get = get_look,
     .help =
         "Turns the spine and the head to look x radians to the left and y radians up, as far as they go."},
};

#define KEY_BONE                                                                                             \
    {                                                                                                        \
        .name = "key_bone", .type = GD_INT                                                                   \
    }
#define SPINE_OR_OTHER                                                                                       \
    {                                                                                                        \
        "key_bone", GD_INT, NULL, "4"                                                                        \
    }

static const gd_method methods[] = {
    {"play",
     play,
     GD_NIL,
     {{.name = "animation", .type = GD_INT}},
     "Sets [member animation], and starts it again if it was the same."},
    {.name = "get_animations",
     .call = get_animations,
     .result = GD_PACKED_INT32_ARRAY,
     .help = "The ids of the model's own animations."},
    {.name = "get_playback",
     .call = get_playback,
     .result = GD_DICTIONARY,
     .help = "What really plays: its animation and variation, its position and length in seconds, and the "
             "speed in yards a second that it was made for. Empty when nothing does."},
    {"play_layer",
     play_layer,
     GD_BOOL,
     {{.name = "animation", .type = GD_INT},
      SPINE_OR_OTHER,
      {"stays", GD_BOOL, NULL, "false"},
      {"weight", GD_FLOAT, NULL, "1.0"},
      {"fade", GD_FLOAT, NULL, "0.15"}},
     "Fades a second animation in over [param fade] seconds, on a key bone and its descendants. It plays "
     "once, or if it [param stays], until [method stop_layer]. Gives false if the model is not loaded, lacks "
     "the bone or any related animation, or has eight layers already."},
    {"stop_layer", stop_layer, GD_NIL, {SPINE_OR_OTHER}, "Fades a layer out."},
    {"set_layer_weight",
     set_layer_weight,
     GD_NIL,
     {KEY_BONE, {.name = "weight", .type = GD_FLOAT}},
     "Sets the share, from 0 to 1, of a layer that plays."},
    {"is_layer_playing",
     is_layer_playing,
     GD_BOOL,
     {SPINE_OR_OTHER},
     "Whether a layer plays, and has not begun to fade out."},
    {"turn_bone",
     turn_bone,
     GD_NIL,
     {KEY_BONE, {.name = "rotation", .type = GD_QUATERNION}},
     "Keeps a key bone turned about this node's axes, on top of its animation. The identity ends that."},
};

static const gd_signal signals[] = {
    {"animation_finished",
     {{.name = "animation", .type = GD_INT}},
     "An animation that does not loop has reached its end, which it holds."},
    {"layer_finished", {KEY_BONE}, "A layer has played once, and starts to fade out."},
    {"animation_event",
     {{.name = "tag", .type = GD_STRING}, {.name = "data", .type = GD_INT}},
     "An animation or a layer has passed a cue, such as $FSD for a footstep."},
};

static const model_constant constants[] = {
    {"ANIMATION_STAND", ROOST_ANIMATION_STAND, "Standing."},
    {"ANIMATION_DEATH", ROOST_ANIMATION_DEATH, "Dying."},
    {"ANIMATION_WALK", ROOST_ANIMATION_WALK, "Walking."},
    {"ANIMATION_RUN", ROOST_ANIMATION_RUN, "Running."},
    {"ANIMATION_DEAD", ROOST_ANIMATION_DEAD, "Lying dead."},
    {"ANIMATION_WALK_BACKWARDS", ROOST_ANIMATION_WALK_BACKWARDS, "Walking backwards."},
    {"ANIMATION_ATTACK_UNARMED", ROOST_ANIMATION_ATTACK_UNARMED, "An attack without a weapon."},
    {"ANIMATION_ATTACK_ONE_HANDED", ROOST_ANIMATION_ATTACK_ONE_HANDED, "An attack with one hand."},
    {"ANIMATION_ATTACK_TWO_HANDED", ROOST_ANIMATION_ATTACK_TWO_HANDED, "An attack with both."},
    {"ANIMATION_SWIM", ROOST_ANIMATION_SWIM, "Swimming."},
    {"BONE_ALL", -1, "For a layer over the whole body."},
    {"BONE_LEFT_ARM", ROOST_KEY_BONE_LEFT_ARM, "The left arm."},
    {"BONE_RIGHT_ARM", ROOST_KEY_BONE_RIGHT_ARM, "The right arm."},
    {"BONE_SPINE", ROOST_KEY_BONE_SPINE, "Carries all that is above the waist."},
    {"BONE_WAIST", ROOST_KEY_BONE_WAIST, "Carries the legs."},
    {"BONE_HEAD", ROOST_KEY_BONE_HEAD, "The head."},
    {"BONE_JAW", ROOST_KEY_BONE_JAW, "The jaw."},
    {"BONE_ROOT", ROOST_KEY_BONE_ROOT, "Carries the whole body."},
};

void model_add_animation_members(void)
{
    gd_add_group(&model_class, "Animation");
    GD_ADD_ALL(gd_add_property, &model_class, properties);
    GD_ADD_ALL(gd_add_method, &model_class, methods);
    GD_ADD_ALL(gd_add_signal, &model_class, signals);
    GD_ADD_ALL(model_add_constant, &model_class, constants);
}
