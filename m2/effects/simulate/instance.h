/* The state of one instance. Its arrays follow it in the caller's memory. */
#ifndef RST_EFFECTS_INSTANCE_H
#define RST_EFFECTS_INSTANCE_H

#include "../emitters.h"
#include "loops.h"

/* Where an emitter was at the end of the last step. */
typedef struct rst_emitter_frame {
    roost_transform to_world;
    bool is_continuous; /* false: it did not get from there to the next place by moving */
} rst_emitter_frame;

/* One emitter's particles: a ring of slots in the order of birth. A dead particle keeps its slot until all
 * older ones are dead too, so nothing is ever moved, and blended particles never change their order. Every
 * slot outside the ring holds a dead particle. */
typedef struct rst_particle_system {
    rst_particle_block *blocks;
    uint32_t capacity; /* slots, a multiple of 4; with 0 it is not simulated */
    uint32_t first, used, live;
    uint32_t changing_tracks;
    float due; /* the part of a particle that the rate has not paid out yet */
    float cell_offset;
    uint64_t random;
    uint32_t rate_phase, life_phase; /* of their variations */
    rst_emitter_frame frame;
    roost_particle_pose pose;
} rst_particle_system;

typedef struct rst_edge {
    double birth;     /* on its ribbon's clock */
    float ends[2][3]; /* below and above, in world space */
    uint8_t color[4];
} rst_edge;

/* One emitter's ribbon: a ring of edges, from the oldest on. */
typedef struct rst_ribbon {
    rst_edge *edges;
    uint32_t capacity; /* with 0 it is not simulated */
    uint32_t first, count;
    uint32_t changing_tracks;
    float due;
    double clock;
    bool is_emitting;
    rst_edge newest; /* at the emitter, while it emits */
    rst_emitter_frame frame;
    roost_ribbon_pose pose;
} rst_ribbon;

struct roost_effects {
    roost_effects_status status;
    const rst_model *model;
    const rst_particle_loops *loops;
    rst_particle_system *systems;
    rst_ribbon *ribbons;
    roost_transform *bones; /* NULL unless bones move some emitter */
    uint32_t *sort_keys;    /* twice the capacity of the largest sorted emitter */
    void *user;
    roost_transform model_to_world;
    float thinning_distance;
    float center[3], radius; /* of the emitters' bounds */
    float opacity;
    /* While this sequence plays without a fade, only `changing_tracks` are sampled. */
    uint32_t sampled_sequence;
    bool has_sampled_sequence, has_changing_tracks;
    bool has_started, awaits_warming;
    bool had_bones; /* in the last step */
};

/* One step of all emitters. */
typedef struct rst_step_context {
    const rst_model *model;
    const rst_particle_loops *loops;
    const roost_playback *before, *after;
    float seconds;
    float seconds_left; /* from its end to that of the frame */
    float density;      /* 1 unless it is thinned */
    bool emits;
} rst_step_context;

static inline bool rst_is_sorted(const roost_particle_emitter *emitter)
{
    /* The other modes give the same picture in any order. */
    return emitter->flags & ROOST_PARTICLES_SORTED && (emitter->material.blend == ROOST_BLEND_ALPHA ||
                                                       emitter->material.blend == ROOST_BLEND_PREMULTIPLIED);
}

static inline uint32_t rst_quads_per_particle(const roost_particle_emitter *emitter)
{
    return emitter->flags & ROOST_PARTICLES_HEADS && emitter->flags & ROOST_PARTICLES_TAILS ? 2 : 1;
}

/* The ring's blocks as one run, or two where it wraps; the second starts at block 0. */
typedef struct rst_block_runs {
    uint32_t first, first_count, second_count;
} rst_block_runs;

static inline rst_block_runs rst_find_runs(const rst_particle_system *system)
{
    uint32_t blocks = system->capacity / 4;
    uint32_t first = system->first / 4;
    uint32_t count = rst_min((system->first % 4 + system->used + 3) / 4, blocks);
    uint32_t first_count = rst_min(count, blocks - first);
    return (rst_block_runs){first, first_count, count - first_count};
}

/* From 0 up to 1: the top of a linear congruential generator, with Knuth's constants. */
static inline float rst_random_share(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(int32_t)(*state >> 40) / 16777216.0F;
}

static inline uint32_t rst_ribbon_vertex_count(const rst_ribbon *ribbon)
{
    uint32_t edges = ribbon->count + ribbon->is_emitting;
    return edges < 2 ? 0 : 2 * edges;
}

/* rewind.c */

/* Where `now` played from in this frame. That is `last`, the playback of the frame before, unless there was
 * none or the host has since changed the animation. */
roost_playback rst_played_from(const roost_model *model, const roost_playback *last,
                               const roost_playback *now, float elapsed_ms);

/* `after`, with the time of a sequence that has ended running on past its length. */
roost_playback rst_unheld(const roost_model *model, const roost_playback *before, roost_playback after);

/* Where an unheld playback was, had its sequence always been playing. */
roost_playback rst_rewound(const roost_model *model, roost_playback playback, float seconds);

/* particles.c and ribbons.c. `pose` holds the values for the step. `to_world` is where the emitter is at its
 * end, or NULL if it has not moved. */
void rst_step_particles(rst_particle_system *system, uint32_t index, const roost_transform *to_world,
                        const rst_step_context *step);
void rst_step_ribbon(rst_ribbon *ribbon, uint32_t index, const roost_transform *to_world,
                     const rst_step_context *step);

/* Edges that a ribbon needs, unless it is thinned to fit a limit. */
uint32_t rst_edges_wanted(const roost_ribbon_emitter *emitter);

/* Writes rst_ribbon_vertex_count vertices. */
void rst_write_strip(const roost_effects *effects, uint32_t index, roost_effect_vertex *vertices);

/* sort.c. Writes a system's quads from far to near, as the loops' `write` does. */
uint32_t rst_write_sorted(const roost_effects *effects, const rst_particle_system *system,
                          const rst_quad_setup *setup, const float back[3], rst_quad_output output);

#endif
