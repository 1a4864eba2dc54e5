/* What creatures and characters need beyond one playback: layers of animation, turned bones and geosets.
 * Nothing here allocates, locks or reads a file, and any thread may call it. */
#ifndef ROOST_CHARACTER_H
#define ROOST_CHARACTER_H

#include <roost/pose.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A pose with more of either is ROOST_INVALID. Later releases may raise them. */
#define ROOST_MAX_ANIMATION_LAYERS 8U
#define ROOST_MAX_BONE_TURNS 64U

/* More of the game's animation ids. */
enum {
    ROOST_ANIMATION_DEAD = 6,
    ROOST_ANIMATION_WALK_BACKWARDS = 13,
    ROOST_ANIMATION_ATTACK_UNARMED = 16,
    ROOST_ANIMATION_ATTACK_ONE_HANDED = 17,
    ROOST_ANIMATION_ATTACK_TWO_HANDED = 18,
    ROOST_ANIMATION_SWIM = 42,
    ROOST_ANIMATION_CLOSED = 147
};

/* Values of a bone's `key_id`; others occur too. */
enum {
    ROOST_KEY_BONE_LEFT_ARM = 0,
    ROOST_KEY_BONE_RIGHT_ARM = 1,
    ROOST_KEY_BONE_LEFT_SHOULDER = 2,
    ROOST_KEY_BONE_RIGHT_SHOULDER = 3,
    ROOST_KEY_BONE_SPINE = 4, /* carries all that is above the waist */
    ROOST_KEY_BONE_WAIST = 5, /* carries the legs */
    ROOST_KEY_BONE_HEAD = 6,
    ROOST_KEY_BONE_JAW = 7,
    ROOST_KEY_BONE_ROOT = 26
};

/* The first bone with this `key_id`, as an index into `bones`, or ROOST_NONE. */
ROOST_API uint32_t roost_model_find_key_bone(const roost_model *model, uint32_t key_id);

/* A second playback, over one key bone and its descendants: a plain value, to copy freely. A pose gives it a
 * share of `weight` times `presence`, and leaves it out while its keys are not loaded. */
typedef struct roost_animation_layer {
    roost_playback playback;
    uint32_t key_bone;    /* a ROOST_KEY_BONE_ value, or ROOST_NONE for every bone */
    float weight;         /* from 0 to 1; the host's to change at any time */
    float fade_ms;        /* how long it takes to fade in, and to fade out; the host's too */
    float presence;       /* from 0 to 1: rises while it plays, and then falls */
    bool is_playing;      /* false from the moment that it starts to fade out */
    bool stays;           /* as the last play asked */
    uint8_t reserved[14]; /* zero */
} roost_animation_layer;

/* Makes a layer that plays nothing yet, with a weight of 1 and a fade of 150 ms. */
ROOST_API void roost_animation_layer_init(roost_animation_layer *layer, uint32_t key_bone, uint64_t seed);

/* Fades an animation in, chosen as by roost_playback_play. Unless it `stays`, it plays once and fades out;
 * otherwise it loops or holds until it is stopped. Returns the sequence. Returns ROOST_NONE and changes
 * nothing when the model lacks the key bone, or has nothing closer to the animation than its stand. */
ROOST_API uint32_t roost_animation_layer_play(roost_animation_layer *layer, const roost_model *model,
                                              uint32_t animation_id, bool stays);

/* Starts to fade the layer out. */
ROOST_API void roost_animation_layer_stop(roost_animation_layer *layer);

/* Moves its playback and its fade on. Ignores a step that is negative or not finite. */
ROOST_API void roost_animation_layer_advance(roost_animation_layer *layer, const roost_model *model,
                                             float elapsed_ms);

/* Turns one bone about its pivot, after animation has placed it. Its descendants follow. */
typedef struct roost_bone_turn {
    uint32_t bone;        /* into `bones`; with any other value, nothing turns */
    float rotation[4];    /* a quaternion (x, y, z, w) of any length but 0, about the axes of model space */
    uint32_t reserved[3]; /* zero */
} roost_bone_turn;

/* Writes the turns that make a model look `yaw` radians to its left and `pitch` radians up. The spine takes
 * half of the yaw and the head the rest, with the pitch; each angle stops at 45 degrees. */
ROOST_API void roost_model_look(const roost_model *model, float yaw, float pitch, roost_bone_turn turns[2]);

/* A geoset is group * 100 + variant. These are some groups of player models. */
enum {
    ROOST_GEOSET_HAIR = 0,
    ROOST_GEOSET_FACE_1 = 1, /* beards, tusks, noses and the like, by race */
    ROOST_GEOSET_FACE_2 = 2,
    ROOST_GEOSET_FACE_3 = 3,
    ROOST_GEOSET_GLOVES = 4,
    ROOST_GEOSET_BOOTS = 5,
    ROOST_GEOSET_EARS = 7,
    ROOST_GEOSET_SLEEVES = 8,
    ROOST_GEOSET_TABARD = 12,
    ROOST_GEOSET_LEGS = 13,
    ROOST_GEOSET_CAPE = 15
};

#define ROOST_GEOSET_GROUPS 64U /* later groups always show */
#define ROOST_NO_VARIANT 254U
#define ROOST_ALL_VARIANTS 255U

/* Which parts one instance shows: a plain value. Geoset 0, the body, always shows. */
typedef struct roost_geosets {
    uint8_t variants[ROOST_GEOSET_GROUPS]; /* by group: 0 to 99, ROOST_NO_VARIANT or ROOST_ALL_VARIANTS */
} roost_geosets;

/* For a player model, which is one with a slot of type ROOST_TEXTURE_BODY: no equipment, one hair style and
 * one of each part of the face. For any other model: everything. */
ROOST_API void roost_model_default_geosets(const roost_model *model, roost_geosets *geosets);

/* Whether to draw a submesh with this `geoset`. With NULL, everything shows. */
ROOST_API bool roost_geosets_show(const roost_geosets *geosets, uint32_t geoset);

/* Writes up to `capacity` of the variants that the model has in a group, lowest first, and returns how many
 * it wrote. There are at most 100. */
ROOST_API uint32_t roost_model_geoset_variants(const roost_model *model, uint32_t group, uint8_t *variants,
                                               uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
