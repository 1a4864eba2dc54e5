/* One running instance of a generated model. */
#ifndef TEST_EFFECTS_FIXTURE_H
#define TEST_EFFECTS_FIXTURE_H

#include "../model/subject.h"

#include <roost/effects.h>

#define STAGE_VERTICES 8192
#define STAGE_DRAWS 8

/* Offsets in a particle record of version 264, and its size. */
enum {
    AT_EMITTER_FLAGS = 0x04,
    AT_EMITTER_TEXTURE = 0x16,
    AT_EMITTER_BLEND = 0x28,
    AT_EMITTER_CELLS = 0x30,
    AT_EMITTER_COLOR = 0x104,
    EMITTER_SIZE = 476
};

/* It must not move once open. The camera looks along +Y from 10 yards away: +X is right and +Z is up. */
typedef struct stage {
    subject model;
    roost_effects *effects;
    const roost_effects_status *status;
    roost_transform place, view;
    roost_effects_step step; /* with `place` and `view` */
    roost_effects_output output;
    roost_effect_vertex vertices[STAGE_VERTICES];
    roost_effect_extra extras[STAGE_VERTICES];
    roost_effect_draw draws[STAGE_DRAWS];
} stage;

/* A model of one sequence of a second, one still bone, and this emitter, which must outlive it. */
gen_model model_of_particles(const gen_particles *emitter);
gen_model model_of_ribbon(const gen_ribbon *ribbon);

/* subject_write, asking for emitters. */
void write_with_emitters(subject *self, gen_model description);

/* The size of `desc` is set here. */
stage *stage_open(gen_model description, roost_effects_desc desc, roost_up_axis up_axis);
#define stage_of(emitter) stage_open(model_of_particles(emitter), (roost_effects_desc){0}, ROOST_UP_Z)

/* Advances in equal steps, then writes, and returns the number of vertices. */
uint32_t stage_run(stage *self, float seconds, uint32_t steps);

/* The middle of a quad. The result lasts until the next call. */
const float *stage_center(const stage *self, uint32_t quad);

void stage_close(stage *self);

/* Fields for a gen_particles that bears one particle, at the end of a first step that is next to no time. */
#define ONE_AT_THE_START                                                                                     \
    .rate = {.keys = GEN_KEYS({.value = {1}}, {.time = 1, .value = {0}})}, .lifespan = GEN_CONSTANT(1)
#define BURSTS ROOST_PARTICLES_BURSTS

/* Opens a stage for such an emitter, and takes that step. */
stage *stage_of_one(const gen_particles *emitter);

#endif
