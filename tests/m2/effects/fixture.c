#include "fixture.h"

#include <stdlib.h>

static const gen_model bare_model = {
    .materials = GEN_ITEMS(gen_material, {0x1, 4}),
    .sequences = GEN_ITEMS(gen_sequence, {.duration = 1000}),
    .bones = GEN_ITEMS(gen_bone, {.flags = 0}),
};

gen_model model_of_particles(const gen_particles *emitter)
{
    gen_model model = bare_model;
    SET_LIST(model.particles, {emitter, 1});
    return model;
}

gen_model model_of_ribbon(const gen_ribbon *ribbon)
{
    gen_model model = bare_model;
    SET_LIST(model.ribbons, {ribbon, 1});
    return model;
}

void write_with_emitters(subject *self, gen_model description)
{
    subject_write(self, description);
    self->options.read_emitters = true;
}

stage *stage_open(gen_model description, roost_effects_desc desc, roost_up_axis up_axis)
{
    stage *self = calloc(1, sizeof *self);
    cr_assert_not_null(self);
    write_with_emitters(&self->model, description);
    self->model.options.up_axis = up_axis;
    const roost_model *model = subject_model(&self->model);
    cr_assert_eq(self->model.test.warning_count, 0, "%s", self->model.test.warnings[0].message);
    desc.size = sizeof desc;
    size_t size = roost_effects_size(model, &desc);
    self->effects = roost_effects_start(malloc(size), size, model, &desc);
    cr_assert_not_null(self->effects);
    self->status = roost_effects_get_status(self->effects);
    self->place = (roost_transform){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    self->view = up_axis == ROOST_UP_Y ? (roost_transform){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -10}}
                                       : (roost_transform){{1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, -10}};
    self->step = (roost_effects_step){sizeof self->step, &self->place, .world_to_view = &self->view};
    self->output = (roost_effects_output){
        sizeof self->output,         &self->view, self->vertices, self->extras, self->draws, STAGE_VERTICES,
        .draw_capacity = STAGE_DRAWS};
    return self;
}

stage *stage_of_one(const gen_particles *emitter)
{
    stage *self = stage_of(emitter);
    stage_run(self, 1e-5F, 1);
    cr_assert_eq(self->status->particle_count, 1);
    return self;
}

uint32_t stage_run(stage *self, float seconds, uint32_t steps)
{
    self->step.elapsed_ms = seconds * 1000 / (float)steps;
    bool is_refused = false;
    for (uint32_t i = 0; i < steps; i++)
        is_refused |= roost_effects_advance(self->effects, &self->step) != ROOST_OK;
    self->output.vertex_count = self->output.draw_count = 0;
    if (is_refused || roost_effects_write(self->effects, &self->output) != ROOST_OK)
        cr_assert_fail("a step or the write was refused");
    return self->output.vertex_count;
}

const float *stage_center(const stage *self, uint32_t quad)
{
    static float center[3];
    const roost_effect_vertex *corners = self->vertices + (size_t)4 * quad;
    for (size_t axis = 0; axis < 3; axis++)
        center[axis] = (corners[0].position[axis] + corners[3].position[axis]) / 2;
    return center;
}

void stage_close(stage *self)
{
    free(self->effects);
    subject_close(&self->model);
    free(self);
}
