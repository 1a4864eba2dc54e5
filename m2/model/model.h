/* The private side of a model. It stays in the game's axes, whatever `up_axis` says. */
#ifndef RST_MODEL_MODEL_H
#define RST_MODEL_MODEL_H

#include "bytes.h"

#include <roost/m2/model_build.h>

#define RST_NO_INDEX 0xFFFFU  /* in 16-bit fields, as in the files */
#define RST_MAX_WARNINGS 8    /* from one build, and again from all of a model's .anim files */
#define RST_SKINNED_BONES 256 /* a vertex names its bones in one byte each */

/* What one key of a track holds. */
typedef enum rst_key_kind {
    RST_KEY_NONE, /* an event has only times */
    RST_KEY_BYTE,
    RST_KEY_FIXED16,
    RST_KEY_FLOAT,
    RST_KEY_VEC3,
    RST_KEY_QUATERNION,
    RST_KEY_PACKED_QUATERNION,
    RST_KEY_FLOAT_SPLINE,
    RST_KEY_VEC3_SPLINE,
    RST_KEY_U16,
    RST_KEY_GRAVITY, /* a float, sampled as a vector that points down */
    RST_KEY_PACKED_GRAVITY
} rst_key_kind;

typedef enum rst_interpolation {
    RST_STEP,
    RST_LINEAR,
    RST_BEZIER,
    RST_HERMITE
} rst_interpolation;

/* Offsets count from the model's `keys`, and the tables that they name lie inside it. The entries of those
 * tables are checked on every use, because tracks may share them and .anim files arrive late. */
typedef struct rst_track {
    uint32_t times, values; /* on a shared timeline the keys; otherwise a (count, offset) for each sequence */
    uint32_t count;         /* of those; 0 for a track without keys */
    union {
        uint32_t ranges;    /* on a shared timeline, a (first, last) key for each sequence */
        uint32_t global_ms; /* instead, the length of its global sequence */
    };
    uint16_t range_count;
    uint8_t kind;          /* an rst_key_kind */
    uint8_t interpolation; /* an rst_interpolation */
    bool is_global;
} rst_track;

/* How many tracks each record has, in file order. */
enum {
    RST_BONE_TRACKS = 3,      /* translation, rotation, scale */
    RST_COLOR_TRACKS = 2,     /* RGB, alpha */
    RST_TRANSFORM_TRACKS = 3, /* translation, rotation, scale */
    RST_LIGHT_TRACKS = 7,     /* ambient RGB and intensity, the same for diffuse, two distances, on */
    RST_CAMERA_TRACKS = 4     /* position, target, roll, field of view */
};

typedef enum rst_key_state {
    RST_KEYS_READY,
    RST_KEYS_UNLOADED,
    RST_KEYS_WANTED,
    RST_KEYS_UNAVAILABLE
} rst_key_state;

/* Where a sequence's keys are. An alias uses only `target`, and `is_external` as its target has it. */
typedef struct rst_sequence_keys {
    rst_view file;     /* its .anim; written once, before `state` becomes ready */
    void *block;       /* that file, unless it is borrowed from another sequence */
    atomic_uint state; /* an rst_key_state */
    uint32_t target;   /* itself, or where its aliases end */
    uint32_t start_ms; /* on a shared timeline */
    uint32_t file_id;  /* of its .anim, or 0 */
    bool is_external;
} rst_sequence_keys;

/* A bone, as the pose function wants it. */
typedef struct rst_joint {
    float pivot[4];
    uint16_t parent; /* or RST_NO_INDEX */
    uint8_t flags;   /* ROOST_BONE_ bits */
    bool has_keys;
    uint8_t visit; /* scratch, during the build */
} rst_joint;

/* The records that animate a draw; each may be RST_NO_INDEX. */
typedef struct rst_draw_links {
    uint64_t order; /* sorts the draws; its low 16 bits are the batch's place in the skin */
    uint16_t color, weight;
    uint16_t transforms[ROOST_DRAW_LAYERS];
} rst_draw_links;

/* A bit for each bone that a submesh's vertices may follow. */
typedef struct rst_palette {
    uint64_t bits[RST_SKINNED_BONES / 64];
} rst_palette;

/* What a camera's tracks add to, or for the field of view replace. */
typedef struct rst_camera_base {
    float position[3], target[3];
    float field_of_view;
} rst_camera_base;

typedef struct rst_model {
    roost_model shown;

    rst_view keys;   /* the MD20 image, or a copy of only its keys */
    void *key_block; /* holds `keys` */
    rst_track *tracks;
    uint32_t track_count;
    /* The bones' tracks come first. These point further into `tracks`, in this order. */
    rst_track *color_tracks, *weight_tracks, *transform_tracks;
    rst_track *attachment_tracks, *event_tracks, *light_tracks, *camera_tracks;
    rst_track *particle_tracks, *ribbon_tracks;

    rst_sequence_keys *sequence_keys;
    rst_joint *joints;
    uint16_t *joint_order; /* parents before their children */
    rst_draw_links *draw_links;
    rst_palette *palettes;
    rst_camera_base *camera_bases;
    struct rst_emitters *emitters; /* NULL unless it has some, and they were asked for */

    uint32_t image_size;
    uint32_t resting_sequence; /* gives materials their values at rest; never external. Or ROOST_NONE */
    bool has_shared_timeline;
    bool has_packed_rotations;
    bool has_anim_files;
    bool borrows_external_keys; /* the first sequence is external, and some track has too few slots */
    bool is_y_up;

    void (*release)(void *block);
    atomic_uint *request_counter;
    atomic_size_t size;
    atomic_uint references;
    atomic_uint default_sequence_plus_2; /* 0 until it is known; ROOST_NONE becomes 1 */
    atomic_bool wants_some, wants_all;
    uint32_t anim_warnings; /* belongs to the thread that loads keys */
} rst_model;

/* Through a const model, only the atomic fields and what they guard may be changed. */
static inline rst_model *rst_model_of(const roost_model *model)
{
    return (rst_model *)model;
}

static inline uint32_t rst_key_size(uint8_t kind)
{
    static const uint8_t sizes[] = {
        [RST_KEY_NONE] = 0,
        [RST_KEY_BYTE] = 1,
        [RST_KEY_FIXED16] = 2,
        [RST_KEY_FLOAT] = 4,
        [RST_KEY_VEC3] = 12,
        [RST_KEY_QUATERNION] = 16,
        [RST_KEY_PACKED_QUATERNION] = 8,
        [RST_KEY_FLOAT_SPLINE] = 12,
        [RST_KEY_VEC3_SPLINE] = 36,
        [RST_KEY_U16] = 2,
        [RST_KEY_GRAVITY] = 4,
        [RST_KEY_PACKED_GRAVITY] = 4,
    };
    return sizes[kind];
}

/* One sequence's entry in a track's tables. It is unchecked: see rst_slot_fits. */
typedef struct rst_slot {
    uint32_t count, times, values;
} rst_slot;

static inline rst_slot rst_track_slot(const uint8_t *keys, const rst_track *track, uint32_t index)
{
    const uint8_t *times = keys + track->times + (size_t)index * 8;
    const uint8_t *values = keys + track->values + (size_t)index * 8;
    return (rst_slot){rst_min(rst_u32(times), rst_u32(values)), rst_u32(times + 4), rst_u32(values + 4)};
}

static inline bool rst_slot_fits(rst_slot slot, uint32_t key_size, uint32_t file_size)
{
    return rst_fits(file_size, slot.times, slot.count, 4) &&
           rst_fits(file_size, slot.values, slot.count, key_size);
}

/* Frees the `emitters` of a finished model that has them. */
void rst_release_emitters(const rst_model *model);

/* Writes the path of a file id in normal form, or returns false. */
bool rst_resolve_file_id(const rst_context *context, uint32_t file_id, char out[ROOST_MAX_PATH]);

/* Fetches a model's .skin or .anim: by its file id when that leads to a file, else by the model's path with
 * `suffix` for its extension. Writes the last path that it tried. */
roost_code rst_fetch_companion(const rst_context *context, const rst_fetcher *fetcher, const char *model_path,
                               const char *suffix, uint32_t file_id, char path[ROOST_MAX_PATH],
                               rst_bytes *file);

#endif
