/* The two loops that visit every particle in every frame. */
#ifndef RST_EFFECTS_LOOPS_H
#define RST_EFFECTS_LOOPS_H

#include "../emitters.h"

#define RST_TURN 6.2831853F /* radians */

/* Four particles. One is alive while its age is below its life, so zeros are dead. */
typedef struct rst_particle_block {
    /* From the emitter's present origin, because a small step would be lost in a world coordinate. Along the
     * world's axes, or with ROOST_PARTICLES_LOCAL the emitter's. */
    float position[3][4], velocity[3][4];
    float age[4], life[4];
    float size[2][4];        /* factors */
    float angle[4], spin[4]; /* in turns */
    float seed[4];           /* from 0 up to 1 */
} rst_particle_block;

/* One step: position += velocity * seconds + shift, and then velocity = velocity * retention + gain. */
typedef struct rst_particle_move {
    float seconds, retention;
    float shift[3], gain[3];
    float follow[3]; /* is added to `shift` for those that are older than two steps */
    bool follows, dies_outward;
} rst_particle_move;

/* What all of an emitter's quads have in common. */
typedef struct rst_quad_setup {
    const roost_particle_emitter *emitter;
    const rst_particle_tables *tables;
    const roost_transform *to_world;   /* its axes apply only with ROOST_PARTICLES_LOCAL */
    const float *right, *up;           /* the camera's, of unit length */
    const float *head_right, *head_up; /* the same, unless heads lie flat */
    float scale, opacity, cell_offset;
} rst_quad_setup;

typedef struct rst_quad_output {
    roost_effect_vertex *vertices;
    roost_effect_extra *extras; /* or NULL */
} rst_quad_output;

/* A table, so that the tests and the benchmark can put a plain scalar pair in the place of these. */
typedef struct rst_particle_loops {
    /* Returns how many are still alive. One that leaves the tame numbers dies. */
    uint32_t (*move)(const rst_particle_move *move, rst_particle_block *blocks, size_t count);
    /* Returns how many vertices it wrote: for each block the heads, and then the tails. */
    uint32_t (*write)(const rst_quad_setup *setup, const rst_particle_block *blocks, size_t count,
                      rst_quad_output output);
} rst_particle_loops;

#define RST_LEAST_SPEED 1e-4F /* below it, a head has no direction to follow */
#define RST_LEAST_TAIL 0.01F  /* on the screen; a shorter one is drawn as a billboard */

uint32_t rst_move_particles(const rst_particle_move *move, rst_particle_block *blocks, size_t count);
uint32_t rst_write_quads(const rst_quad_setup *setup, const rst_particle_block *blocks, size_t count,
                         rst_quad_output output);

static inline rst_quad_output rst_output_after(rst_quad_output output, uint32_t vertex_count)
{
    return (rst_quad_output){output.vertices + vertex_count,
                             output.extras ? output.extras + vertex_count : NULL};
}

static inline uint32_t rst_count_lanes(unsigned bits)
{
    return (uint32_t)(0x4332322132212110U >> 4 * bits & 0xF);
}

/* The same number from 0 up to 1 whenever a particle asks with the same `salt`. */
static inline float rst_particle_share(float seed, uint32_t salt)
{
    uint32_t bits = ((uint32_t)(seed * 16777216.0F) + salt * 0x632BE5ABU) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    return (float)(int32_t)(bits >> 8) / 16777216.0F;
}

/* Whether the twinkle differs between particles or over time. */
static inline bool rst_twinkles(const roost_particle_emitter *emitter)
{
    return emitter->twinkle_share < 1 || emitter->twinkle_factors[0] != emitter->twinkle_factors[1];
}

static inline bool rst_spins(const roost_particle_emitter *emitter)
{
    return emitter->spin != 0 || emitter->spin_variation != 0 || emitter->angle != 0 ||
           emitter->angle_variation != 0;
}

static inline size_t rst_find_segment(const rst_particle_tables *tables, float time)
{
    size_t found = 0;
    for (size_t left = tables->segment_count; left > 1; left -= left / 2)
        found = tables->segment_starts[found + left / 2] <= time ? found + left / 2 : found;
    return found;
}

#endif
