/* Playing and posing a model. Nothing here allocates, locks or reads a file, and any thread may call it. */
#ifndef ROOST_POSE_H
#define ROOST_POSE_H

#include <roost/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where one instance is in its animation: a plain value, to copy freely. To pose one fixed moment, zero
 * it and set the first three fields. */
typedef struct roost_playback {
    uint32_t sequence; /* into the model's `sequences`; with any other value only global sequences play */
    float time_ms;     /* since this play of it began */
    double clock_ms;   /* runs on through every change, and drives the global sequences */

    uint32_t fade_sequence; /* the one that is fading out */
    float fade_time_ms;     /* where that one is */
    float fade_weight;      /* the share of all that is fading out: from 1 down to 0, no cross-fade */

    uint32_t plays;           /* counts each time that a sequence began, or began again */
    uint32_t repeats_left;    /* before another variation is chosen */
    uint16_t fade_history[6]; /* Roost's own: what a switch left to fade out, and how stand-ins play */
    uint64_t random;          /* chooses variations */
} roost_playback;

/* The first variation of an animation, as an index into `sequences`, or ROOST_NONE. */
ROOST_API uint32_t roost_model_find_sequence(const roost_model *model, uint32_t animation_id);

/* What a placed model plays: the first looping variation of its stand that moves, else its first stand,
 * however still. A model without a stand plays the sequence that moves it most, and one that loops if it has
 * any. ROOST_NONE for a model without sequences. The first call for a model may look through its keys. */
ROOST_API uint32_t roost_model_default_sequence(const roost_model *model);

/* Starts a sequence at `phase`, from 0 to 1 of its length. One seed always gives the same variations. */
ROOST_API void roost_playback_start(roost_playback *playback, const roost_model *model, uint32_t sequence,
                                    float phase, uint64_t seed);

/* Changes to the start of another sequence, with a cross-fade of that sequence's `fade_ms`. Unless that is
 * 0, the pose does not jump, however many switches interrupt each other. From the third of those on, the fade
 * may start up to half of `fade_ms` late. */
ROOST_API void roost_playback_switch(roost_playback *playback, const roost_model *model, uint32_t sequence);

/* Changes to the start of an animation, as roost_playback_switch does, in a variation chosen by its `chance`.
 * For one that the model lacks, a related one stands in, and in the end its stand. Returns the sequence,
 * which is ROOST_NONE only for a model without any. `playback` may be zeroed, with a seed in `random`. */
ROOST_API uint32_t roost_playback_play(roost_playback *playback, const roost_model *model,
                                       uint32_t animation_id);

/* Moves on by `elapsed_ms`: at its end a sequence holds, loops or gives way to one of its variations.
 * Takes bounded time for any step, and ignores one that is negative or not finite. */
ROOST_API void roost_playback_advance(roost_playback *playback, const roost_model *model, float elapsed_ms);

/* Finds the events from `before` up to, but not at, `after`: one playback on either side of an advance.
 * Writes up to `capacity` indices into the model's `events`, each once, and returns how many it wrote. */
ROOST_API uint32_t roost_playback_events(const roost_playback *before, const roost_playback *after,
                                         const roost_model *model, uint32_t *events, uint32_t capacity);

/* Whether a sequence can be posed: ROOST_OK; ROOST_NOT_NOW while its .anim file is not loaded;
 * ROOST_INCOMPLETE when that file is missing or bad; ROOST_INVALID when there is no such sequence. */
ROOST_API roost_code roost_model_sequence_state(const roost_model *model, uint32_t sequence);

/* Like roost_model_sequence_state, and also asks the model's streamer to load what is not loaded. */
ROOST_API roost_code roost_model_prefetch(const roost_model *model, uint32_t sequence);

/* A draw's animated values. */
typedef struct roost_draw_pose {
    float color[4]; /* RGBA, from 0 to 1. Skip the draw when alpha is below 0.0001; blend it when below 1 */
    /* For each layer, row-major 2 x 3: u' = m[0] u + m[1] v + m[2], and v' = m[3] u + m[4] v + m[5]. */
    float uv[ROOST_DRAW_LAYERS][6];
} roost_draw_pose;

/* Where an attached model goes. */
typedef struct roost_attachment_pose {
    roost_transform transform; /* its space to this model's */
    bool is_visible;
    uint8_t reserved[3]; /* zero */
} roost_attachment_pose;

/* A light's animated values, in model space. */
typedef struct roost_light_pose {
    float position[3];
    float direction[3];                       /* in which a directional light shines; unit length */
    float ambient[3], diffuse[3];             /* RGB times intensity */
    float attenuation_start, attenuation_end; /* yards */
    bool is_on;
    uint8_t reserved[7]; /* zero */
} roost_light_pose;

/* A camera's animated values, in model space. */
typedef struct roost_camera_pose {
    float position[3], target[3];
    float roll;          /* radians */
    float field_of_view; /* radians, across the diagonal */
} roost_camera_pose;

/* What to pose and where to write it. Each output is optional, and has one element for each of the model's
 * bones, draws and so on. Later releases may add fields at the end. */
typedef struct roost_pose_desc {
    size_t size;                    /* sizeof(roost_pose_desc) */
    const roost_playback *playback; /* NULL: the rest pose */
    /* For billboards, or NULL to leave them unturned. In view space +X is right, +Y is up and +Z points
     * at the viewer. */
    const roost_transform *model_to_view;

    roost_transform *bones; /* a skinned position is the sum of weight / 255 * bone * position */
    roost_draw_pose *draws;
    roost_attachment_pose *attachments; /* needs `bones` */
    roost_light_pose *lights;           /* needs `bones` */
    roost_camera_pose *cameras;

    /* From <roost/character.h>. Each applies over those before it, and only to bones. */
    const struct roost_animation_layer *layers;
    const struct roost_bone_turn *turns;
    uint32_t layer_count, turn_count;
} roost_pose_desc;

/* Writes a pose, in which every float is finite. Returns what roost_model_prefetch does for the playback's
 * sequence; unless that is ROOST_OK, the pose is that of a sequence still fading out, or else at rest apart
 * from global sequences: safe to draw either way. A model without sequences poses with ROOST_OK. A wrong
 * `desc` gives ROOST_INVALID and writes nothing. */
ROOST_API roost_code roost_model_pose(const roost_model *model, const roost_pose_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
