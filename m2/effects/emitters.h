/* The private side of a model's emitters. */
#ifndef RST_EFFECTS_EMITTERS_H
#define RST_EFFECTS_EMITTERS_H

#include "../pose/sample.h"

#include <roost/effects.h>

/* Numbers are clamped to these, far past any real one, so that everything made from them stays finite. */
#define RST_LARGEST_VALUE 1e6F
#define RST_LONGEST_LIFE 3600.0F
#define RST_SHORTEST_LIFE 0.001F

#define RST_SPLINE_PIECES 8U /* in which each Bezier curve is measured */

/* The tracks of each emitter, in file order. */
enum {
    RST_SPEED,
    RST_SPEED_VARIATION,
    RST_VERTICAL_RANGE,
    RST_HORIZONTAL_RANGE,
    RST_GRAVITY,
    RST_LIFESPAN,
    RST_RATE,
    RST_AREA_A,
    RST_AREA_B,
    RST_Z_SOURCE,
    RST_ENABLED,
    RST_PARTICLE_TRACKS
};
enum {
    RST_RIBBON_COLOR,
    RST_RIBBON_ALPHA,
    RST_RIBBON_ABOVE,
    RST_RIBBON_BELOW,
    RST_RIBBON_CELL,
    RST_RIBBON_VISIBLE,
    RST_RIBBON_TRACKS
};
#define RST_ALL_TRACKS UINT32_MAX /* as a set of bits */

/* A stretch of a particle's life in which no curve has a key: each value is base + slope * share of life. */
typedef struct rst_life_segment {
    float color[4], color_slope[4]; /* RGBA out of 255, scaled */
    float shape[4], shape_slope[4]; /* half width, half height, head cell, tail cell */
} rst_life_segment;

/* What the simulator needs beside a roost_particle_emitter. */
typedef struct rst_particle_tables {
    const rst_life_segment *segments;
    const float *segment_starts; /* the first is 0 */
    uint32_t segment_count;
    const float *spline_lengths; /* from its start to the end of each piece */
    float z_source;              /* where the track has no keys */
    float longest_life;
} rst_particle_tables;

/* The start of one block, which holds the arrays too. */
typedef struct rst_emitters {
    roost_emitters shown;
    rst_particle_tables *tables;
    void *segment_block;
    float longest_life;    /* of any particle or edge */
    bool has_moving_bones; /* under some emitter */
} rst_emitters;

static inline const rst_track *rst_particle_tracks(const rst_model *model, uint32_t emitter)
{
    return model->particle_tracks + (size_t)emitter * RST_PARTICLE_TRACKS;
}

static inline const rst_track *rst_ribbon_tracks(const rst_model *model, uint32_t emitter)
{
    return model->ribbon_tracks + (size_t)emitter * RST_RIBBON_TRACKS;
}

/* NaN gives `low`. Unlike fminf and fmaxf, this is never a call. */
static inline float rst_clamp(float value, float low, float high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline float rst_bounded(float value)
{
    return rst_clamp(value, -RST_LARGEST_VALUE, RST_LARGEST_VALUE);
}

static inline float rst_longest_life(const roost_particle_emitter *emitter, float lifespan)
{
    return rst_clamp(lifespan + fabsf(emitter->lifespan_variation), RST_SHORTEST_LIFE, RST_LONGEST_LIFE);
}

static inline float rst_edge_life(const roost_ribbon_emitter *ribbon)
{
    return rst_clamp(ribbon->lifespan, 0.25F, RST_LONGEST_LIFE);
}

/* In place: the game's (x, y, z) as (x, z, -y). */
static inline void rst_turn_y_up(float vector[3])
{
    float y = vector[1];
    vector[1] = vector[2];
    vector[2] = -y;
}

/* curve.c */

/* A place on a spline of at least four points, from 0 to its number of curves. */
void rst_spline_point(const roost_particle_emitter *emitter, float place, float point[3], float tangent[3]);

/* Returns how many segments the emitter's curves make, and writes them unless `segments` is NULL. */
uint32_t rst_merge_curves(const roost_particle_emitter *emitter, rst_life_segment *segments, float *starts);

/* pose.c */

/* These write the values of the tracks in a set, and not the transform. */
void rst_sample_particle_tracks(const rst_blend *blend, uint32_t emitter, uint32_t tracks,
                                roost_particle_pose *pose);
void rst_sample_ribbon_tracks(const rst_blend *blend, uint32_t emitter, uint32_t tracks,
                              roost_ribbon_pose *pose);

/* The set of those tracks that change while the blend's newest sequence plays. */
uint32_t rst_changing_tracks(const rst_blend *blend, const rst_track *tracks, uint32_t count);

/* An emitter's space to the model's. `bones` may be NULL. */
roost_transform rst_particle_transform(const rst_model *model, uint32_t emitter,
                                       const roost_transform *bones);
roost_transform rst_ribbon_transform(const rst_model *model, uint32_t emitter, const roost_transform *bones);

/* `outer` after `inner`. */
roost_transform rst_compose(const roost_transform *outer, const roost_transform *inner);

#endif
