/* Appends an instance's quads and strips to the caller's arrays, with a draw for each emitter. */
#include "instance.h"

#include "../../pose/bones.h"

/* The camera's axes in world space. */
typedef struct camera {
    float right[3], up[3];
    const float *depth_row;
} camera;

static void unit_axis(rst_f4 axis, size_t fallback, float out[3])
{
    rst_store3(out, rst_direction(axis, rst_transform_column(&RST_IDENTITY, fallback)));
}

static void add_draw(const roost_effects *effects, const camera *view, const roost_transform *to_world,
                     roost_effect_draw draw, roost_effects_output *output)
{
    const float *row = view->depth_row;
    draw.user = effects->user;
    draw.first_vertex = output->vertex_count;
    rst_store3(draw.origin, rst_transform_column(to_world, 3));
    draw.depth = -(row[0] * draw.origin[0] + row[1] * draw.origin[1] + row[2] * draw.origin[2] + row[3]);
    output->draws[output->draw_count++] = draw;
}

static uint32_t write_in_order(const roost_effects *effects, const rst_particle_system *system,
                               const rst_quad_setup *setup, rst_quad_output output)
{
    rst_block_runs runs = rst_find_runs(system);
    uint32_t count = effects->loops->write(setup, system->blocks + runs.first, runs.first_count, output);
    if (runs.second_count)
        count +=
            effects->loops->write(setup, system->blocks, runs.second_count, rst_output_after(output, count));
    return count;
}

static void write_particles(const roost_effects *effects, uint32_t index, const camera *view,
                            roost_effects_output *output)
{
    static const float world_axes[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
    const rst_emitters *emitters = effects->model->emitters;
    const roost_particle_emitter *emitter = &emitters->shown.particles[index];
    const rst_particle_system *system = &effects->systems[index];
    const roost_transform *to_world = &system->frame.to_world;
    rst_quad_setup setup = {
        .emitter = emitter,
        .tables = &emitters->tables[index],
        .to_world = to_world,
        .right = view->right,
        .up = view->up,
        .head_right = view->right,
        .head_up = view->up,
        .scale = emitter->flags & ROOST_PARTICLES_INHERIT_SCALE
                     ? rst_length(rst_transform_column(to_world, 0))
                     : 1,
        .opacity = effects->opacity,
        .cell_offset = system->cell_offset,
    };
    float own_axes[2][3];
    if (emitter->flags & ROOST_PARTICLES_FLAT) {
        bool is_local = emitter->flags & ROOST_PARTICLES_LOCAL;
        for (size_t axis = 0; axis < 2; axis++)
            unit_axis(rst_transform_column(to_world, axis), axis, own_axes[axis]);
        setup.head_right = is_local ? own_axes[0] : world_axes[0];
        setup.head_up = is_local ? own_axes[1] : world_axes[effects->model->is_y_up ? 2 : 1];
    }

    const roost_curve *cutoff = &emitter->alpha_cutoff;
    bool has_extras =
        output->extras && (emitter->material.texture_count > 1 || cutoff->count > 1 || cutoff->values[0] > 0);
    rst_quad_output to = {output->vertices + output->vertex_count,
                          has_extras ? output->extras + output->vertex_count : NULL};
    uint32_t count = rst_is_sorted(emitter) ? rst_write_sorted(effects, system, &setup, view->depth_row, to)
                                            : write_in_order(effects, system, &setup, to);
    if (count == 0)
        return;
    roost_effect_draw draw = {
        .material = emitter->material, .vertex_count = count, .emitter = index, .has_extras = has_extras};
    if (!has_extras)
        draw.material.texture_count = 1;
    add_draw(effects, view, to_world, draw, output);
    output->vertex_count += count;
}

static void write_ribbon(const roost_effects *effects, uint32_t index, const camera *view,
                         roost_effects_output *output)
{
    const roost_ribbon_emitter *emitter = &effects->model->emitters->shown.ribbons[index];
    const rst_ribbon *ribbon = &effects->ribbons[index];
    roost_effect_draw draw = {
        .vertex_count = rst_ribbon_vertex_count(ribbon), .emitter = index, .is_strip = true};
    if (draw.vertex_count == 0)
        return;
    rst_write_strip(effects, index, output->vertices + output->vertex_count);
    for (uint32_t pass = 0; pass < emitter->pass_count; pass++) {
        draw.material = emitter->passes[pass];
        add_draw(effects, view, &ribbon->frame.to_world, draw, output);
    }
    output->vertex_count += draw.vertex_count;
}

static bool is_tame(const roost_transform *transform)
{
    return rst_is_tame4(rst_load4(transform->m)) && rst_is_tame4(rst_load4(transform->m + 4)) &&
           rst_is_tame4(rst_load4(transform->m + 8));
}

roost_code roost_effects_write(roost_effects *effects, roost_effects_output *output)
{
    if (!effects || !output || output->size < sizeof *output || !output->world_to_view ||
        !is_tame(output->world_to_view))
        return ROOST_INVALID;
    if (effects->status.draw_count == 0)
        return ROOST_OK;
    if ((uint64_t)output->vertex_count + effects->status.vertex_count > output->vertex_capacity ||
        (uint64_t)output->draw_count + effects->status.draw_count > output->draw_capacity)
        return ROOST_OVER_LIMIT;
    if (!output->vertices || !output->draws)
        return ROOST_INVALID;

    const float *m = output->world_to_view->m;
    camera view = {.depth_row = m + 8};
    unit_axis(rst_load3(m), 0, view.right);
    unit_axis(rst_load3(m + 4), 1, view.up);
    const roost_emitters *emitters = &effects->model->emitters->shown;
    for (uint32_t i = 0; i < emitters->particle_count; i++)
        if (effects->systems[i].live && emitters->particles[i].is_drawn)
            write_particles(effects, i, &view, output);
    for (uint32_t i = 0; i < emitters->ribbon_count; i++)
        write_ribbon(effects, i, &view, output);
    return ROOST_OK;
}

uint32_t roost_effect_draw_indices(const roost_effect_draw *draw, uint32_t base, uint32_t *indices)
{
    static const uint8_t corners[] = {0, 1, 2, 2, 1, 3};
    if (!draw || draw->vertex_count < 4)
        return 0;
    uint32_t stride = draw->is_strip ? 2 : 4;
    uint32_t quads = (draw->vertex_count - 4) / stride + 1;
    for (uint32_t quad = 0; indices && quad < quads; quad++)
        for (size_t i = 0; i < sizeof corners; i++)
            *indices++ = base + quad * stride + corners[i];
    return quads * (uint32_t)sizeof corners;
}
