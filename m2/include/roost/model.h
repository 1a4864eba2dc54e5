/* A model: one structure for every version of the M2 format. Every index in it has been checked, every
 * float is finite, and everything is in model space, in the axes that `up_axis` chose. */
#ifndef ROOST_MODEL_H
#define ROOST_MODEL_H

#include <roost/base.h>
#include <roost/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An index that selects nothing. Only fields that say so can hold it. */
#define ROOST_NONE 0xFFFFFFFFU

/* A model past one of these limits is refused with ROOST_OVER_LIMIT. Later releases may raise them. */
#define ROOST_MAX_VERTICES 1048576U
#define ROOST_MAX_INDICES 6291456U
#define ROOST_MAX_BONES 4096U
#define ROOST_MAX_SEQUENCES 4096U
#define ROOST_MAX_TEXTURE_SLOTS 1024U
#define ROOST_MAX_DRAWS 4096U /* also submeshes */
/* Past this many colours, texture weights, texture transforms, global sequences, attachments, events,
 * lights or cameras, a model loads without that part, and with a warning. */
#define ROOST_MAX_MODEL_PARTS 4096U

#define ROOST_DRAW_LAYERS 4 /* most textures in one draw */

/* Who supplies a texture. Every type but the first is the host's to bind; others occur too. */
typedef enum roost_texture_type {
    ROOST_TEXTURE_FILE = 0,
    ROOST_TEXTURE_BODY = 1,
    ROOST_TEXTURE_ITEM = 2,
    ROOST_TEXTURE_HAIR = 6,
    ROOST_TEXTURE_EXTRA_SKIN = 8,
    ROOST_TEXTURE_CREATURE_1 = 11,
    ROOST_TEXTURE_CREATURE_2 = 12,
    ROOST_TEXTURE_CREATURE_3 = 13,
    ROOST_TEXTURE_ICON = 14
} roost_texture_type;

/* A place for a texture. Bind plain white where there is none. */
typedef struct roost_texture_slot {
    const char *path;        /* lower-case with forward slashes; "" when there is none, or none usable */
    uint32_t file_id;        /* 0 unless the model names the file by number */
    uint32_t type;           /* a roost_texture_type */
    bool repeat_u, repeat_v; /* false: clamp */
    uint8_t reserved[6];     /* zero */
} roost_texture_slot;

/* How a draw meets what is behind it, with OpenGL's source and destination factors. */
typedef enum roost_blend {
    ROOST_BLEND_OPAQUE = 0,        /* no blending */
    ROOST_BLEND_ALPHA_KEY = 1,     /* no blending; cut out by `alpha_cutoff` */
    ROOST_BLEND_ALPHA = 2,         /* SRC_ALPHA, ONE_MINUS_SRC_ALPHA */
    ROOST_BLEND_ADD = 3,           /* ONE, ONE */
    ROOST_BLEND_ADD_ALPHA = 4,     /* SRC_ALPHA, ONE */
    ROOST_BLEND_MODULATE = 5,      /* DST_COLOR, ZERO */
    ROOST_BLEND_MODULATE_2X = 6,   /* DST_COLOR, SRC_COLOR */
    ROOST_BLEND_PREMULTIPLIED = 7, /* ONE, ONE_MINUS_SRC_ALPHA */
    ROOST_BLEND_MODULATE_ADD = 8   /* DST_COLOR, ONE; only in buildings */
} roost_blend;

/* How a layer's texel `t` changes the colour `c`. That starts as the lit material colour, except that a
 * model's c.rgb starts as 1 for ROOST_BLEND_MODULATE and as 0.5 for ROOST_BLEND_MODULATE_2X. */
typedef enum roost_combiner {
    ROOST_COMBINE_OPAQUE = 0,     /* c.rgb *= t.rgb */
    ROOST_COMBINE_MOD = 1,        /* c *= t */
    ROOST_COMBINE_DECAL = 2,      /* c.rgb = mix(t.rgb, c.rgb, c.a) */
    ROOST_COMBINE_ADD = 3,        /* c += t */
    ROOST_COMBINE_MOD_2X = 4,     /* c *= 2 t */
    ROOST_COMBINE_FADE = 5,       /* c.rgb = mix(c.rgb, t.rgb, c.a) */
    ROOST_COMBINE_MOD_2X_RGB = 6, /* c.rgb *= 2 t.rgb */
    ROOST_COMBINE_ADD_RGB = 7,    /* c.rgb += t.rgb */
    /* These are only in `late_layers`. `first` is the texel of the draw's first layer. */
    ROOST_COMBINE_ADD_BY_ALPHA = 8,  /* c.rgb += t.rgb * t.a */
    ROOST_COMBINE_ADD_MASKED = 9,    /* c.rgb += t.rgb * t.a * (1 - first.a) */
    ROOST_COMBINE_MOD_2X_MASKED = 10 /* c.rgb *= mix(2 t.rgb, 1, first.a) */
} roost_combiner;

/* Where a layer's texture coordinates come from. */
typedef enum roost_uv_source {
    ROOST_UV_FIRST = 0,
    ROOST_UV_SECOND = 1,
    ROOST_UV_SPHERE = 2, /* a sphere map of the reflected view direction; takes no UV transform */
    ROOST_UV_THIRD = 3   /* only in buildings */
} roost_uv_source;

/* One texture of a draw. */
typedef struct roost_layer {
    uint16_t texture;  /* into `textures` */
    uint8_t combiner;  /* a roost_combiner */
    uint8_t uv_source; /* a roost_uv_source */
} roost_layer;

/* Bits of a draw's `flags`. */
enum {
    ROOST_DRAW_UNLIT = 0x1,
    ROOST_DRAW_NO_FOG = 0x2,
    ROOST_DRAW_TWO_SIDED = 0x4,
    ROOST_DRAW_NO_DEPTH_TEST = 0x8,
    ROOST_DRAW_NO_DEPTH_WRITE = 0x10,
    ROOST_DRAW_PROJECTED = 0x20, /* meant to be projected onto the ground */
    /* These are only in the materials of buildings. */
    ROOST_DRAW_CLAMP_U = 0x100, /* otherwise textures repeat */
    ROOST_DRAW_CLAMP_V = 0x200,
    ROOST_DRAW_GLOWS_AT_NIGHT = 0x400, /* add `glow` to the light then */
    ROOST_DRAW_WINDOW = 0x800
};

/* One draw call: a range of the mesh's indices with its material. */
typedef struct roost_draw {
    uint32_t first_index, index_count; /* multiples of 3; the count may be 0 */
    uint32_t submesh;                  /* into `submeshes` */
    uint32_t flags;                    /* ROOST_DRAW_ bits */
    roost_blend blend;
    float alpha_cutoff;   /* discard a fragment whose alpha is below this; for an alpha key, times color[3] */
    float color[4];       /* RGBA at the start of the first stand, for drawing without a pose */
    int32_t priority;     /* lower first */
    uint32_t layer_count; /* 0: untextured */
    roost_layer layers[ROOST_DRAW_LAYERS];
    /* From Cataclysm on, some draws have a shader that `layers` can only come near to. Then these take the
     * place of the first two, even where `layer_count` is 1. roost_draw_layers puts the two lists together.
     */
    uint32_t late_layer_count; /* 0 or 2 */
    roost_layer late_layers[2];
    uint32_t reserved[1]; /* zero */
} roost_draw;

/* Writes a draw's layers, with its `late_layers` in their place, and returns how many there are. Any thread.
 */
ROOST_API uint32_t roost_draw_layers(const roost_draw *draw, roost_layer layers[ROOST_DRAW_LAYERS]);

/* A part of the mesh that is shown, hidden and sorted as one. */
typedef struct roost_submesh {
    uint32_t first_index, index_count; /* multiples of 3; the count may be 0 */
    uint32_t geoset;                   /* group * 100 + variant: a player model shows one variant a group */
    uint32_t center_bone;              /* moves `center`; or ROOST_NONE */
    float center[3];                   /* for sorting blended draws from far to near */
    float radius;                      /* 0 when the file has none */
    uint32_t reserved[2];              /* zero */
} roost_submesh;

/* Bits of a bone's `flags`. The pose function applies them all. */
enum {
    ROOST_BONE_OWN_TRANSLATION = 0x1, /* does not inherit its parent's */
    ROOST_BONE_OWN_SCALE = 0x2,
    ROOST_BONE_OWN_ROTATION = 0x4,
    ROOST_BONE_BILLBOARD = 0x8,    /* faces the viewer */
    ROOST_BONE_BILLBOARD_X = 0x10, /* spins about one of the game's axes to face the viewer */
    ROOST_BONE_BILLBOARD_Y = 0x20,
    ROOST_BONE_BILLBOARD_Z = 0x40
};

/* A joint. There are no bind matrices: at rest, every bone's transform is the identity. */
typedef struct roost_bone {
    uint32_t parent; /* or ROOST_NONE; following parents always ends */
    uint32_t key_id; /* the game's name for it (6 head, 26 root), or ROOST_NONE */
    uint32_t flags;  /* ROOST_BONE_ bits */
    float pivot[3];
    uint32_t reserved[2]; /* zero */
} roost_bone;

/* A few of the game's animation ids. */
enum {
    ROOST_ANIMATION_STAND = 0,
    ROOST_ANIMATION_DEATH = 1,
    ROOST_ANIMATION_WALK = 4,
    ROOST_ANIMATION_RUN = 5
};

/* One variation of one animation. An alias plays like any other. */
typedef struct roost_sequence {
    uint16_t animation_id, variation;
    uint32_t length_ms;                /* may be 0 */
    uint32_t fade_ms;                  /* how long a cross-fade into it takes */
    uint32_t next_variation;           /* into `sequences`, or ROOST_NONE; edited files may form a ring */
    uint32_t chance;                   /* its weight among the variations */
    uint32_t min_repeats, max_repeats; /* plays in a row before another variation is chosen; at least 1 */
    float speed;                       /* the ground speed that it was made for, in yards a second */
    roost_box bounds;                  /* as stored, or the model's when those make no sense */
    bool loops;                        /* false: plays once and holds its end */
    uint8_t reserved[7];               /* zero */
} roost_sequence;

/* A place for another model, such as a weapon. */
typedef struct roost_attachment {
    uint32_t id;   /* 0 shield, 1 right hand, 2 left hand, 5 and 6 shoulders, 11 helm, 12 back */
    uint32_t bone; /* or ROOST_NONE */
    float position[3];
    uint32_t reserved; /* zero */
} roost_attachment;

/* A cue in the animation, such as a footstep. */
typedef struct roost_model_event {
    char tag[8];   /* up to four printable ASCII characters and a NUL, such as "$FSD" */
    uint32_t data; /* depends on the tag: often a sound */
    uint32_t bone; /* or ROOST_NONE */
    float position[3];
    uint32_t reserved; /* zero */
} roost_model_event;

/* A light. A pose gives its colours. */
typedef struct roost_light {
    uint32_t bone; /* or ROOST_NONE */
    float position[3];
    bool is_point;       /* false: directional */
    uint8_t reserved[7]; /* zero */
} roost_light;

/* A camera. A pose gives where it is and what it sees. */
typedef struct roost_camera {
    uint32_t type;             /* 0 portrait, 1 character sheet, or ROOST_NONE for a fly-by */
    float near_clip, far_clip; /* yards */
    uint32_t reserved;         /* zero */
} roost_camera;

/* The simple mesh that the game collides with. Its winding follows the `winding` setting. */
typedef struct roost_collision {
    const float *positions;  /* three floats a vertex */
    const uint16_t *indices; /* three a triangle, each below `vertex_count` */
    const float *normals;    /* three floats a triangle, or NULL when the file's are unusable */
    uint32_t vertex_count, triangle_count;
    roost_box bounds;
} roost_collision;

/* Made by Roost and immutable, so any thread may read it; later releases may add fields at the end.
 * Everything that it points to lives as long as it does. */
typedef struct roost_model {
    const char *path;
    const roost_mesh *mesh; /* NULL unless it was kept, and for a model without triangles */
    uint32_t version;       /* of the file, 256 to 274; for display, never needed for drawing */
    uint32_t vertex_count;  /* as stored */
    uint32_t triangle_count;
    roost_box bounds; /* holds every vertex at rest, and the room that the file allows for animation */

    const roost_draw *draws; /* in drawing order: opaque and keyed first, then by priority and layer */
    const roost_submesh *submeshes;
    const roost_texture_slot *textures;
    const roost_bone *bones;
    const roost_sequence *sequences;
    const roost_attachment *attachments;
    const roost_model_event *events;
    const roost_light *lights;
    const roost_camera *cameras;
    uint32_t draw_count, submesh_count, texture_count, bone_count, sequence_count;
    uint32_t attachment_count, event_count, light_count, camera_count;
    uint32_t ribbon_count, particle_count; /* as stored; see roost_model_emitters */

    bool tilts_x, tilts_y; /* leans with the ground, about the game's X or Y axis */
    roost_collision collision;
} roost_model;

/* Keeps a model alive, even past its streamer, until a matching release. Returns it. Takes NULL. Any
 * thread. */
ROOST_API const roost_model *roost_model_retain(const roost_model *model);

/* Drops one reference; the last one frees the model. Takes NULL. Any thread. */
ROOST_API void roost_model_release(const roost_model *model);

#ifdef __cplusplus
}
#endif

#endif
