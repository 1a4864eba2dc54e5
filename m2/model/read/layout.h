/* Everything that differs between versions of the format. */
#ifndef RST_MODEL_LAYOUT_H
#define RST_MODEL_LAYOUT_H

#include <roost/base.h>

#define RST_FIRST_VERSION 256
#define RST_LAST_VERSION 274

typedef enum rst_era {
    RST_CLASSIC, /* 256 to 259 */
    RST_TBC,     /* 260 to 263 */
    RST_WOTLK,   /* 264 */
    RST_CATA,    /* 265 to 271 */
    RST_LEGION,  /* 272 to 274 */
    RST_ERA_COUNT
} rst_era;

/* The arrays of the header that Roost reads. */
typedef enum rst_part {
    RST_SEQUENCES,
    RST_BONES,
    RST_VERTICES,
    RST_PROFILES,
    RST_TEXTURES,
    RST_MATERIALS,
    RST_TEXTURE_LOOKUP,
    RST_GLOBAL_SEQUENCES,
    RST_COLORS,
    RST_WEIGHTS,
    RST_TRANSFORMS,
    RST_BONE_LOOKUP,
    RST_UV_LOOKUP,
    RST_WEIGHT_LOOKUP,
    RST_TRANSFORM_LOOKUP,
    RST_COLLISION_INDICES,
    RST_COLLISION_POSITIONS,
    RST_COLLISION_NORMALS,
    RST_ATTACHMENTS,
    RST_EVENTS,
    RST_LIGHTS,
    RST_CAMERAS,
    RST_RIBBONS,
    RST_PARTICLES,
    RST_COMBINERS,
    RST_PART_COUNT
} rst_part;

typedef struct rst_part_layout {
    const char *name;
    uint16_t field[RST_ERA_COUNT];  /* its offset in the header; 0 where there is none */
    uint16_t stride[RST_ERA_COUNT]; /* bytes a record */
    uint32_t limit;                 /* 0: as many as the file holds */
    bool is_required;               /* a fault in it costs the model */
} rst_part_layout;

typedef struct rst_layout {
    rst_era era;
    uint16_t header_size;
    uint16_t bounds_field;
    uint8_t track_size;
    uint8_t bone_tracks;   /* where a bone's tracks start */
    uint8_t sequence_tail; /* where the fields after a sequence's times start */
    uint8_t submesh_size;
    uint8_t alpha_key;        /* out of 255 */
    bool has_shared_timeline; /* and no .anim files */
    bool has_embedded_skin;
    bool has_packed_rotations;
    bool has_shader_bits; /* a batch's shader word holds its combiners */
    bool has_zoom_track;  /* a camera's field of view is a track */
} rst_layout;

/* NULL for a version that Roost does not know. */
const rst_layout *rst_layout_of(uint32_t version);

const rst_part_layout *rst_part_layout_of(rst_part part);

#endif
