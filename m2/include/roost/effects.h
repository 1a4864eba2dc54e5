/* A model's particle and ribbon emitters, and a simulator that turns them into quads and strips. Nothing here
 * allocates, locks or reads a file, and any thread may call it. Units are yards, seconds and radians, unless
 * a name says otherwise.
 *
 *     size_t size = roost_effects_size(model, &desc);                  once for each instance
 *     roost_effects *effects = roost_effects_start(malloc(size), size, model, &desc);
 *     roost_effects_advance(effects, &step);                           each frame
 *     roost_effects_write(effects, &output);
 *     free(effects);
 */
#ifndef ROOST_EFFECTS_H
#define ROOST_EFFECTS_H

#include <roost/pose.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An instance that would need more than these emits more slowly. Later releases may raise them. */
#define ROOST_MAX_PARTICLES 32768U   /* alive in one instance */
#define ROOST_MAX_RIBBON_EDGES 8192U /* in all ribbons of one instance */
/* An emitter with a longer curve or spline, or that takes its model past the total, is left out. */
#define ROOST_MAX_CURVE_KEYS 1024U
#define ROOST_MAX_MODEL_CURVE_KEYS 65536U
#define ROOST_MAX_RIBBON_PASSES 4U /* further ones are not drawn */

#define ROOST_EFFECT_TEXTURES 3 /* most textures in one material */

/* How particles or a ribbon are drawn. A fragment is the vertex colour times the first texture. A second
 * texture multiplies that, and a third multiplies its alpha, and with `third_has_color` its RGB too. */
typedef struct roost_effect_material {
    roost_blend blend;
    uint32_t flags;     /* ROOST_DRAW_ bits; always two-sided */
    float alpha_cutoff; /* discard a fragment whose alpha is below this */
    int32_t priority;   /* lower first, among the model's blended draws */
    /* Into the model's `textures`. The second and third repeat, whatever their slots say. */
    uint16_t textures[ROOST_EFFECT_TEXTURES];
    uint8_t texture_count; /* 1 or 3; 0 only in an emitter that is not drawn */
    bool third_has_color;
    uint32_t reserved[2]; /* zero */
} roost_effect_material;

/* A value over a particle's life: linear between keys, and held before the first and after the last. */
typedef struct roost_curve {
    const float *times;  /* from 0 at birth to 1 at death, in order; a repeated time makes a jump */
    const float *values; /* `width` floats a key */
    uint32_t count;      /* at least 1 */
    uint32_t width;      /* 1 to 3 */
} roost_curve;

/* Where particles are born, in the emitter's space. That space has the same axes whatever `up_axis` says. */
typedef enum roost_emitter_shape {
    ROOST_EMITTER_PLANE = 1,  /* on a rectangle of area[0] by area[1]; they leave along +Z */
    ROOST_EMITTER_SPHERE = 2, /* between the radii area[0] and area[1]; they leave outward */
    ROOST_EMITTER_SPLINE = 3, /* on the spline, between the shares area[0] and area[1] of its length */
    ROOST_EMITTER_BONE = 4    /* simulated as a plane */
} roost_emitter_shape;

/* Bits of a particle emitter's `flags`. */
enum {
    ROOST_PARTICLES_SORTED = 0x2,         /* drawn from far to near */
    ROOST_PARTICLES_ALONG_VELOCITY = 0x4, /* a head's -X points where it is going */
    ROOST_PARTICLES_LOCAL = 0x10,         /* they move with the emitter; otherwise they stay in the world */
    ROOST_PARTICLES_INHERIT_SCALE = 0x20, /* their size grows with the bone's and the instance's scale */
    ROOST_PARTICLES_INHERIT_VELOCITY = 0x40, /* not simulated */
    ROOST_PARTICLES_INWARD = 0x80,           /* a sphere's die once they move outward */
    ROOST_PARTICLES_UPWARD = 0x100,          /* a sphere's leave along +Z */
    ROOST_PARTICLES_SPIN_BOTH_WAYS = 0x200,
    ROOST_PARTICLES_GROWING_TAIL = 0x400,  /* `tail_seconds` is at most the age */
    ROOST_PARTICLES_FLAT = 0x1000,         /* heads lie level, or if local in the emitter's XY plane */
    ROOST_PARTICLES_ON_GROUND = 0x2000,    /* not simulated: born on the ground below */
    ROOST_PARTICLES_FOLLOW = 0x4000,       /* see `follow_speeds` */
    ROOST_PARTICLES_BURSTS = 0x8000,       /* each positive key of the rate emits that many at once */
    ROOST_PARTICLES_RANDOM_CELL = 0x10000, /* each has its own head cell */
    ROOST_PARTICLES_HEADS = 0x20000,
    ROOST_PARTICLES_TAILS = 0x40000,
    ROOST_PARTICLES_UNEVEN_SIZE = 0x80000, /* width and height vary separately */
    ROOST_PARTICLES_REFRACTION = 0x100000, /* not drawn: the texture bends what is behind */
    ROOST_PARTICLES_CELL_OFFSET = 0x200000 /* one random offset is added to an instance's cells */
};

/* What does not change of a particle emitter. A variation is the most that chance adds or takes away. */
typedef struct roost_particle_emitter {
    uint32_t bone;     /* or ROOST_NONE */
    float position[3]; /* model space */
    uint32_t flags;    /* ROOST_PARTICLES_ bits */
    roost_emitter_shape shape;
    roost_effect_material material;
    uint32_t rows, columns; /* of cells in the first texture, numbered along each row from the top left */
    uint32_t max_live;      /* particles to make room for; 0 if it is damaged or never emits */

    roost_curve color; /* RGB, in which 1 is full; clamp it after `color_scale` */
    roost_curve alpha;
    roost_curve size;                 /* half the width and half the height */
    roost_curve head_cell, tail_cell; /* round down, and take the remainder by rows * columns */
    roost_curve alpha_cutoff;         /* raises the material's */
    float color_scale, alpha_scale;

    float lifespan_variation, rate_variation;
    float size_variation[2]; /* as a share of the size */
    float angle, angle_variation, spin, spin_variation;
    float drag;    /* the share of its velocity that a particle loses in a second; may be negative */
    float wind[3]; /* an acceleration, in the same axes as the pose's `gravity` */
    float tail_seconds;
    float inherited_velocity;
    /* Particles share the emitter's movement, by the line through these two points, from 0 to 1. */
    float follow_speeds[2], follow_shares[2];
    /* So many times a second a particle draws r from 0 to 1. It shows while r is at most `twinkle_share`,
     * and its size is multiplied by the factor that lies r of the way between the two. */
    float twinkle_rate, twinkle_share, twinkle_factors[2];
    /* For the second and third texture: how often it repeats across a particle, and its speed in U and V. */
    float uv_scale[2], uv_scroll[2][2], uv_scroll_variation[2][2];

    const float *spline; /* three floats a point; 3 n + 1 points make n cubic Bezier curves */
    uint32_t spline_count;
    bool is_drawn;        /* false: damaged, refracting, or meant to draw a model for each particle */
    uint8_t reserved[19]; /* zero */
} roost_particle_emitter;

/* What does not change of a ribbon emitter, which leaves a trail of edges along its Y axis. */
typedef struct roost_ribbon_emitter {
    uint32_t bone;                       /* or ROOST_NONE */
    float position[3];                   /* model space */
    const roost_effect_material *passes; /* the strip is drawn once with each */
    uint32_t pass_count;                 /* 0 for a damaged emitter */
    uint32_t rows, columns;
    float edges_per_second, lifespan; /* as stored; the simulator takes at least 0.25 for the second */
    float gravity;                    /* an edge rises by this times its age squared */
    uint32_t reserved[4];             /* zero */
} roost_ribbon_emitter;

/* A model's emitters, in the order of its file. Made by Roost, and lives as long as the model; later releases
 * may add fields at the end. Every index in it has been checked, and every float is finite. */
typedef struct roost_emitters {
    const roost_particle_emitter *particles;
    const roost_ribbon_emitter *ribbons;
    uint32_t particle_count, ribbon_count;
    roost_box
        bounds; /* an estimate, for culling: holds the model, and the effects of one that stands still */
} roost_emitters;

/* NULL for a model that has none, or that was loaded without asking for them. Takes NULL. */
ROOST_API const roost_emitters *roost_model_emitters(const roost_model *model);

/* Writes the curve's `width` floats at a share of a particle's life. */
ROOST_API void roost_curve_sample(const roost_curve *curve, float time, float *value);

/* A particle emitter's animated values, as stored: a rate or a speed may be negative. */
typedef struct roost_particle_pose {
    roost_transform transform;              /* the emitter's space to the model's */
    float speed, speed_variation;           /* the variation is a share of the speed */
    float vertical_range, horizontal_range; /* how far the direction may turn from the shape's, each way */
    float lifespan;
    float rate; /* particles a second */
    float area[2];
    float z_source;   /* above 0.001, particles instead leave straight away from (0, 0, z_source) */
    float gravity[3]; /* in the emitter's space with ROOST_PARTICLES_LOCAL, otherwise in the world's */
    bool is_enabled;
    uint8_t reserved[15]; /* zero */
} roost_particle_pose;

/* A ribbon emitter's animated values. */
typedef struct roost_ribbon_pose {
    roost_transform transform; /* the emitter's space to the model's */
    float color[4];            /* RGBA, from 0 to 1 */
    float above, below;        /* an edge runs from -below to above on the Y axis */
    uint32_t cell;
    bool is_visible;
    uint8_t reserved[11]; /* zero */
} roost_ribbon_pose;

/* For a host with a simulator of its own: writes one pose for each emitter. `playback` and `bones` are those
 * of roost_model_pose, whose result this shares. NULL for either is the rest pose, and for an output skips
 * it. */
ROOST_API roost_code roost_model_pose_emitters(const roost_model *model, const roost_playback *playback,
                                               const roost_transform *bones, roost_particle_pose *particles,
                                               roost_ribbon_pose *ribbons);

/* The particles and ribbons of one instance, in memory of the caller's. One thread at a time may use it. */
typedef struct roost_effects roost_effects;

/* Optional, as is each field but `size`. Later releases may add fields at the end. */
typedef struct roost_effects_desc {
    size_t size;            /* sizeof(roost_effects_desc) */
    uint64_t seed;          /* one seed and the same steps always give the same vertices */
    void *user;             /* is copied into each draw */
    uint32_t max_particles; /* 0: ROOST_MAX_PARTICLES */
    /* Past this distance from the camera, emitters slow down in proportion, to an eighth at the least. 0
     * means 100, and INFINITY never. */
    float thinning_distance;
    bool starts_warm; /* the first advance runs through a whole lifespan, so that a fire already burns */
    bool reserved[7]; /* false */
} roost_effects_desc;

/* The bytes that an instance needs, which follow what its emitters can keep alive. 0 for a wrong `desc`, or
 * if roost_model_emitters is NULL. */
ROOST_API size_t roost_effects_size(const roost_model *model, const roost_effects_desc *desc);

/* Starts an instance in `memory`, which is aligned like malloc's, and returns that address; or NULL if it is
 * NULL or too small, or the size above is 0. There is nothing to destroy: free the memory, or start again in
 * it. Meanwhile keep the model alive, and do not move or copy the memory. */
ROOST_API roost_effects *roost_effects_start(void *memory, size_t size, const roost_model *model,
                                             const roost_effects_desc *desc);

/* One frame of one instance. Each pointer is optional. Later releases may add fields at the end. */
typedef struct roost_effects_step {
    size_t size;                           /* sizeof(roost_effects_step) */
    const roost_transform *model_to_world; /* NULL: the identity */
    const roost_transform *world_to_view;  /* the camera, for thinning and for billboard bones */
    const roost_playback *playback;        /* after its advance; NULL: the default sequence plays by itself */
    const roost_transform *bones;          /* from roost_model_pose; NULL: they are posed here if need be */
    float elapsed_ms;                      /* any gap takes bounded time, so a hidden instance may wait */
    float transparency;                    /* from 0 to 1: fades the whole instance */
    bool stops_emitting;                   /* what is alive plays out */
    bool reserved[7];                      /* false */
} roost_effects_step;

/* Moves an instance on. ROOST_INVALID, and no change, for a wrong `step` or a transform that is not finite.
 */
ROOST_API roost_code roost_effects_advance(roost_effects *effects, const roost_effects_step *step);

/* An instance after its last advance. Made by Roost; later releases may add fields at the end. */
typedef struct roost_effects_status {
    uint32_t particle_count, edge_count; /* alive */
    uint32_t vertex_count, draw_count;   /* the room that roost_effects_write needs */
    roost_playback playback;             /* the one that it followed, with which to pose the model's lights */
} roost_effects_status;

/* Points into the instance, so it stays current. */
ROOST_API const roost_effects_status *roost_effects_get_status(const roost_effects *effects);

/* The live particles of one emitter; 0 if there is no such emitter. */
ROOST_API uint32_t roost_effects_particle_count(const roost_effects *effects, uint32_t emitter);

/* One corner. Every float is finite. */
typedef struct roost_effect_vertex {
    float position[3]; /* world space */
    uint8_t color[4];  /* RGBA, out of 255 */
    float uv[2];
} roost_effect_vertex;

/* What a few late emitters add to a vertex. */
typedef struct roost_effect_extra {
    float uv[2][2];     /* for the second and third texture */
    float alpha_cutoff; /* in place of the material's */
} roost_effect_extra;

/* One draw call. Sort it among other blended draws by the material's priority, and then from far to near. */
typedef struct roost_effect_draw {
    roost_effect_material material;
    void *user; /* from the instance's desc */
    /* Quads: each four vertices make the triangles 0 1 2 and 2 1 3. A ribbon's are one triangle strip. */
    uint32_t first_vertex, vertex_count;
    uint32_t emitter; /* into `particles`, or for a strip into `ribbons` */
    float origin[3];  /* the emitter's, in world space */
    float depth;      /* of `origin`, in front of the camera */
    bool is_strip;
    bool has_extras;      /* `extras` has an element for each of these vertices */
    uint8_t reserved[10]; /* zero */
} roost_effect_draw;

/* Where instances write, one after another. Zero the two counts to begin a frame. The arrays are only
 * written, never read, so they may be mapped GPU memory. Later releases may add fields at the end. */
typedef struct roost_effects_output {
    size_t size; /* sizeof(roost_effects_output) */
    /* The camera, which is required. In view space +X is right, +Y is up and +Z points at the viewer. */
    const roost_transform *world_to_view;
    roost_effect_vertex *vertices;
    roost_effect_extra *extras; /* as many as `vertices`; NULL: every material has just its first texture */
    roost_effect_draw *draws;
    uint32_t vertex_capacity, draw_capacity;
    uint32_t vertex_count, draw_count; /* raised by each write */
} roost_effects_output;

/* Appends an instance's vertices and draws, and may be repeated for other cameras. Writes nothing and gives
 * ROOST_OVER_LIMIT when `output` has less room left than the status asks for, or ROOST_INVALID when it is
 * wrong. */
ROOST_API roost_code roost_effects_write(roost_effects *effects, roost_effects_output *output);

/* Writes a draw of either kind as a triangle list in which its first vertex is `base`, and returns the number
 * of indices, which is at most 3 * `vertex_count`. With NULL it only counts. */
ROOST_API uint32_t roost_effect_draw_indices(const roost_effect_draw *draw, uint32_t base, uint32_t *indices);

#ifdef __cplusplus
}
#endif

#endif
