/* Writes M2 models of versions 256 to 274, with their .skin and .anim files.
 *
 *     gen_model model = gen_static_model(264, "a.blp", 1);
 *     gen_model_files files = gen_m2(&model);   // files.m2.data, files.skin.size, ...
 *     gen_model_files_free(&files);
 *
 * Zero is a sensible default for every field. One description suits every version. */
#ifndef GENERATE_M2_H
#define GENERATE_M2_H

#include <generate/bytes.h>

/* An optional index: 0 is none, GEN_REF(i) is item i. */
typedef uint16_t gen_ref;
#define GEN_REF(index) ((gen_ref)((index) + 1))

typedef struct gen_key {
    uint32_t time;       /* milliseconds from the start of its sequence */
    float value[4];      /* as many as the track needs; a quaternion is x, y, z, w */
    uint16_t sequence;   /* an index; never an alias, which repeats the keys of its target */
    float in[3], out[3]; /* tangents, for cameras */
} gen_key;

typedef struct gen_track {
    GEN_LIST(gen_key) keys; /* those of one sequence are written in the order given */
    uint16_t interpolation; /* 0 step, 1 linear, 2 Bezier, 3 Hermite */
    gen_ref global_sequence;
    bool one_slot; /* sequence 0's keys serve every sequence */
} gen_track;

/* clang-format off */
#define GEN_KEYS(...) GEN_ITEMS(gen_key, __VA_ARGS__)
/* GEN_LINEAR({.time = 0}, {.time = 500, .value = {0, 0, 1}}) */
#define GEN_LINEAR(...) {.keys = GEN_KEYS(__VA_ARGS__), .interpolation = 1}
/* One key for all sequences: GEN_CONSTANT(1, 0, 0) */
#define GEN_CONSTANT(...) {.keys = GEN_KEYS({.value = {__VA_ARGS__}}), .one_slot = true}
/* clang-format on */

typedef struct gen_sequence {
    uint16_t id, variation;
    uint32_t duration; /* milliseconds */
    float speed;
    bool play_once;
    bool external;   /* from version 264, its keys go to an .anim file */
    uint16_t chance; /* out of 32767; 0 means 32767 */
    uint32_t min_repeats, max_repeats;
    uint32_t blend_time;
    gen_ref next_variation;
    gen_ref alias_of;
    uint32_t file_id; /* of the .anim, for AFID */
} gen_sequence;

typedef struct gen_bone {
    gen_ref parent;
    gen_ref key_bone;
    uint32_t flags; /* the "animated" flag is added to a bone with keys */
    float pivot[3];
    gen_track translation, rotation, scale;
} gen_bone;

/* Laid out as in the file. */
typedef struct gen_vertex {
    float position[3];
    uint8_t weights[4];
    uint8_t bones[4];
    float normal[3];
    float uv[2];
    float uv2[2];
} gen_vertex;

typedef struct gen_submesh {
    uint16_t geoset;
    uint32_t first_index; /* may pass 65,535 */
    uint16_t index_count;
} gen_submesh;

typedef enum gen_uv_source {
    GEN_UV_FIRST = 0,
    GEN_UV_SECOND = 1,
    GEN_UV_SPHERE = -1
} gen_uv_source;

typedef struct gen_batch_texture {
    uint16_t texture;
    gen_uv_source uv_source;
    gen_ref transform;
    uint16_t combiner; /* used when the model has `combiners` */
} gen_batch_texture;

/* One draw call. The writer builds the lookup tables, and none of them is the identity. */
typedef struct gen_batch {
    uint16_t submesh, material, layer;
    uint8_t flags;
    int8_t priority;
    gen_ref color, weight;
    uint16_t texture_count; /* 0 means 1 */
    gen_batch_texture textures[4];
    uint16_t shader; /* when not 0, stored in place of the shader word that the rest implies */
} gen_batch;

typedef struct gen_texture {
    const char *path; /* NULL for none */
    uint32_t type;    /* 0 a named file; others are replaceable */
    uint32_t flags;   /* 1 repeat in U, 2 repeat in V */
    uint32_t file_id; /* in a chunked model, goes to TXID and leaves the name empty */
} gen_texture;

typedef struct gen_material {
    uint16_t flags; /* 0x1 unlit, 0x2 no fog, 0x4 two-sided, 0x8 no depth test, 0x10 no depth write */
    uint16_t blend; /* 0 opaque, 1 alpha key, 2 alpha, ... */
} gen_material;

typedef struct gen_color {
    gen_track rgb, alpha;
} gen_color;

typedef struct gen_uv_transform {
    gen_track translation, rotation, scale;
} gen_uv_transform;

typedef struct gen_attachment {
    uint32_t id;
    uint16_t bone;
    float position[3];
    gen_track visible;
} gen_attachment;

typedef struct gen_event {
    const char *tag; /* four characters */
    uint32_t data;
    uint16_t bone;
    float position[3];
    gen_track times; /* the keys' values are unused */
} gen_event;

typedef struct gen_light {
    uint16_t type; /* 0 directional, 1 point */
    gen_ref bone;
    float position[3];
    gen_track ambient_color, ambient_intensity, diffuse_color, diffuse_intensity;
    gen_track attenuation_start, attenuation_end, on;
} gen_light;

typedef struct gen_camera {
    int32_t type;
    float field_of_view; /* after version 264, stored as a track of one key */
    float far_clip, near_clip;
    float position_base[3], target_base[3];
    gen_track position, target, roll;
} gen_camera;

/* A value at a share of a particle's life. */
typedef struct gen_life_key {
    float time;
    float value[3];
} gen_life_key;

typedef GEN_LIST(gen_life_key) gen_curve;
#define GEN_CURVE(...) GEN_ITEMS(gen_life_key, __VA_ARGS__)

/* Before version 264 a curve needs three keys, of which `color` gives the middle time, or for cells four; and
 * of the variations, the angle and the later fields none is kept. */
typedef struct gen_particles {
    uint32_t
        flags; /* as from version 264; ROOST_PARTICLES_HEADS is added if it has neither heads nor tails */
    uint16_t bone, texture;
    float position[3];
    uint8_t blend;
    uint8_t shape; /* 0 means 1, a plane */
    int16_t priority;
    uint16_t rows, columns;
    gen_track speed, speed_variation, vertical_range, horizontal_range;
    gen_track gravity; /* downwards; with flag 0x800000 the x, y and size of the packed form */
    gen_track lifespan, rate, area_a, area_b, z_source, enabled;
    gen_curve color, alpha, size, head_cell, tail_cell; /* colours are from 0 to 1 */
    float lifespan_variation, rate_variation, size_variation[2];
    float tail_seconds;
    float twinkle[4]; /* rate, share, least and greatest factor; all 0 means 0, 1, 1, 1 */
    float drag, wind[3];
    float angle, angle_variation, spin, spin_variation;
    float follow[4];        /* a speed and a share, twice */
    GEN_LIST(float) spline; /* three floats a point */
    const char *model_name;

    /* Only in the long record. */
    uint8_t uv_scale[2];
    uint16_t uv_scroll[4];
    /* In an EXP2 chunk, which a chunked model has if any emitter's `color_scale` is not 0. */
    float late_z_source, color_scale, alpha_scale;
    gen_curve alpha_cutoff;
} gen_particles;

typedef struct gen_ribbon {
    uint16_t bone, texture, material;
    float position[3];
    gen_track color, alpha, above, below, cell, visible;
    float edges_per_second, lifespan, gravity;
    uint16_t rows, columns;
} gen_ribbon;

typedef struct gen_model {
    uint32_t version; /* 0 means 264 */
    const char *name;
    uint32_t flags;
    float scale;         /* multiplies the vertices' positions; 0 means 1 */
    float bounds_margin; /* yards added round the vertices' box, to allow for animation */

    GEN_LIST(gen_vertex) vertices;
    GEN_LIST(uint16_t) indices;       /* into `vertices` */
    bool reverse_vertex_map;          /* the skin lists the vertices backwards */
    GEN_LIST(gen_submesh) submeshes;  /* default: as few as hold all indices */
    GEN_LIST(gen_batch) batches;      /* default: one a submesh, with material 0 and texture 0 */
    GEN_LIST(gen_material) materials; /* default: one, opaque */
    GEN_LIST(gen_texture) textures;   /* default: one that repeats, named `texture` */
    const char *texture;
    bool combiners; /* write the batches' combiners: as a table up to 264, later in the shader word */

    GEN_LIST(uint32_t) global_sequences; /* lengths in milliseconds */
    GEN_LIST(gen_sequence) sequences;
    GEN_LIST(gen_bone) bones;
    GEN_LIST(gen_color) colors;
    GEN_LIST(gen_track) weights;
    GEN_LIST(gen_uv_transform) uv_transforms;

    GEN_LIST(float) collision_positions; /* three floats a vertex */
    GEN_LIST(uint16_t) collision_indices;
    GEN_LIST(gen_attachment) attachments;
    GEN_LIST(gen_event) events;
    GEN_LIST(gen_light) lights;
    GEN_LIST(gen_camera) cameras;
    GEN_LIST(gen_particles) particles;
    GEN_LIST(gen_ribbon) ribbons;
    uint32_t ribbon_count, particle_count; /* further ones, which emit nothing */

    bool chunked;              /* wrap in MD21, with a chunk for each kind of file id that is given */
    uint32_t skin_file_id;     /* SFID */
    uint32_t skeleton_file_id; /* SKID; no .skel is written */
} gen_model;

#define GEN_MAX_ANIMS 16

typedef struct gen_anim_file {
    uint16_t id, variation;
    gen_bytes bytes;
} gen_anim_file;

typedef struct gen_model_files {
    gen_bytes m2;
    gen_bytes skin;                     /* empty before version 264 */
    gen_anim_file anims[GEN_MAX_ANIMS]; /* one for each external sequence that is no alias, in order */
    uint32_t anim_count;
} gen_model_files;

gen_model_files gen_m2(const gen_model *model);
void gen_model_files_free(gen_model_files *files);

/* Receives a file, valid for the call. Returns false to stop. */
typedef bool (*gen_file_visitor)(void *user, const char *path, const gen_bytes *bytes);

/* Writes the model and visits each of its files, named as the companions of `path` ("a/b.m2") are.
 * Returns false if the visitor did. */
bool gen_m2_visit(const gen_model *model, const char *path, gen_file_visitor visit, void *user);

/* Writes the model and its companions under `folder`. Sets errno on failure. */
bool gen_m2_save(const gen_model *model, const char *folder, const char *path);

/* Ready-made descriptions, which the caller may change before writing. `texture` must outlive them. */

/* A tetrahedron with corners at the origin and `size` along each axis: 4 vertices, 4 triangles, one
 * batch, one bone without keys and one sequence. Its area is (3 + sqrt 3) / 2 * size * size. */
gen_model gen_static_model(uint32_t version, const char *texture, float size);

/* The same, with two bones. In its one sequence of 1000 ms, bone 1 lifts the top corner by a yard at
 * 500 ms and turns a quarter about Z, then returns. */
gen_model gen_animated_model(uint32_t version, const char *texture, float size);

/* A few kilobytes that use every feature: see formats/samples.c. From version 272 it is chunked. */
gen_model gen_full_model(uint32_t version);

/* No triangles, and emitters that use every feature between them: see formats/effect_samples.c. From version
 * 272 it is chunked. */
gen_model gen_effects_model(uint32_t version);

#endif
