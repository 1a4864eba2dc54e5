#include "effects_check.h"

#include <math.h>
#include <stdlib.h>

#define PROMISE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return #condition;                                                                               \
    } while (0)

#define MOST_PARTICLES 64U /* so that a damaged rate stays quick to check */

static bool all_finite(const void *floats, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        if (!isfinite(((const float *)floats)[i]))
            return false;
    return true;
}

static bool is_sound_material(const roost_model *model, const roost_effect_material *material)
{
    bool is_sound =
        material->blend <= ROOST_BLEND_PREMULTIPLIED && material->texture_count <= ROOST_EFFECT_TEXTURES;
    for (size_t i = 0; is_sound && i < material->texture_count; i++)
        is_sound = material->textures[i] < model->texture_count;
    return is_sound;
}

static bool is_sound_curve(const roost_curve *curve, uint32_t width)
{
    for (uint32_t i = 0; i < curve->count; i++)
        if (!(curve->times[i] >= (i ? curve->times[i - 1] : 0) && curve->times[i] <= 1))
            return false;
    return curve->count >= 1 && curve->count <= ROOST_MAX_CURVE_KEYS && curve->width == width &&
           all_finite(curve->values, sizeof(float) * curve->count * width);
}

static const char *check_particles(const roost_model *model, const roost_particle_emitter *emitter)
{
    PROMISE(emitter->bone == ROOST_NONE || emitter->bone < model->bone_count);
    PROMISE(emitter->shape >= ROOST_EMITTER_PLANE && emitter->shape <= ROOST_EMITTER_BONE);
    PROMISE(is_sound_material(model, &emitter->material) &&
            (emitter->material.texture_count || !emitter->is_drawn));
    PROMISE(emitter->rows >= 1 && emitter->columns >= 1 && emitter->max_live <= ROOST_MAX_PARTICLES);
    PROMISE(is_sound_curve(&emitter->color, 3) && is_sound_curve(&emitter->alpha, 1));
    PROMISE(is_sound_curve(&emitter->size, 2) && is_sound_curve(&emitter->alpha_cutoff, 1));
    PROMISE(is_sound_curve(&emitter->head_cell, 1) && is_sound_curve(&emitter->tail_cell, 1));
    PROMISE(all_finite(emitter->position, sizeof emitter->position));
    size_t first = offsetof(roost_particle_emitter, color_scale);
    size_t end = offsetof(roost_particle_emitter, uv_scroll_variation) + sizeof emitter->uv_scroll_variation;
    PROMISE(all_finite((const char *)emitter + first, end - first));
    PROMISE(emitter->spline_count == 0 || (emitter->spline_count >= 4 && emitter->spline_count % 3 == 1));
    PROMISE(all_finite(emitter->spline, sizeof(float[3]) * emitter->spline_count));
    return NULL;
}

static const char *check_ribbon(const roost_model *model, const roost_ribbon_emitter *ribbon)
{
    PROMISE(ribbon->bone == ROOST_NONE || ribbon->bone < model->bone_count);
    PROMISE(ribbon->rows >= 1 && ribbon->columns >= 1 && ribbon->pass_count <= ROOST_MAX_RIBBON_PASSES);
    PROMISE(isfinite(ribbon->edges_per_second + ribbon->lifespan + ribbon->gravity));
    for (uint32_t i = 0; i < ribbon->pass_count; i++)
        PROMISE(is_sound_material(model, &ribbon->passes[i]));
    return NULL;
}

static const char *check_draw(const roost_model *model, const roost_effects_output *output,
                              const roost_effect_draw *draw)
{
    PROMISE(draw->material.texture_count > 0 && is_sound_material(model, &draw->material));
    PROMISE(draw->emitter < (draw->is_strip ? model->ribbon_count : model->particle_count));
    PROMISE(draw->vertex_count >= 4 && draw->vertex_count % (draw->is_strip ? 2 : 4) == 0);
    PROMISE(draw->first_vertex + draw->vertex_count <= output->vertex_count);
    PROMISE(all_finite(draw->origin, sizeof draw->origin) && isfinite(draw->depth));
    for (uint32_t i = draw->first_vertex; i < draw->first_vertex + draw->vertex_count; i++) {
        const roost_effect_vertex *vertex = &output->vertices[i];
        PROMISE(all_finite(vertex->position, sizeof vertex->position) &&
                all_finite(vertex->uv, sizeof vertex->uv));
        PROMISE(!draw->has_extras || all_finite(&output->extras[i], sizeof *output->extras));
    }
    return NULL;
}

/* Of the exact size, so that a sanitizer sees a write past the end. */
static void *allocate_exactly(size_t size)
{
    void *block = malloc(size ? size : 1);
    if (!block)
        abort();
    return block;
}

static const char *check_output(const roost_model *model, roost_effects *effects, const roost_transform *view)
{
    const roost_effects_status *status = roost_effects_get_status(effects);
    PROMISE(status->particle_count <= MOST_PARTICLES && status->edge_count <= ROOST_MAX_RIBBON_EDGES);
    roost_effects_output output = {
        .size = sizeof output,
        .world_to_view = view,
        .vertices = allocate_exactly(status->vertex_count * sizeof *output.vertices),
        .extras = allocate_exactly(status->vertex_count * sizeof *output.extras),
        .draws = allocate_exactly(status->draw_count * sizeof *output.draws),
        .vertex_capacity = status->vertex_count,
        .draw_capacity = status->draw_count,
    };
    bool fits = roost_effects_write(effects, &output) == ROOST_OK &&
                output.vertex_count <= output.vertex_capacity && output.draw_count <= output.draw_capacity;
    const char *fault = fits ? NULL : "it needs more room than its status says";
    for (uint32_t i = 0; i < output.draw_count && !fault; i++)
        fault = check_draw(model, &output, &output.draws[i]);
    free(output.vertices);
    free(output.extras);
    free(output.draws);
    return fault;
}

static const char *check_poses(const roost_model *model, const roost_emitters *emitters)
{
    roost_particle_pose *particles = allocate_exactly(emitters->particle_count * sizeof *particles);
    roost_ribbon_pose *ribbons = allocate_exactly(emitters->ribbon_count * sizeof *ribbons);
    roost_model_pose_emitters(model, &(roost_playback){.time_ms = 50}, NULL, particles, ribbons);
    bool is_finite = true;
    for (uint32_t i = 0; i < emitters->particle_count; i++)
        is_finite &= all_finite(&particles[i], offsetof(roost_particle_pose, is_enabled));
    for (uint32_t i = 0; i < emitters->ribbon_count; i++)
        is_finite &= all_finite(&ribbons[i], offsetof(roost_ribbon_pose, cell));
    free(particles);
    free(ribbons);
    return is_finite ? NULL : "an emitter's pose is not finite";
}

/* Starts warm, moves, and changes to the last sequence. */
static const char *check_run(const roost_model *model)
{
    static const roost_transform view = {{0, 1, 0, 0, -0.6F, 0, 0.8F, 0, 0.8F, 0, 0.6F, -5}};
    const roost_effects_desc desc = {
        .size = sizeof desc, .max_particles = MOST_PARTICLES, .starts_warm = true};
    size_t size = roost_effects_size(model, &desc);
    roost_effects *effects = roost_effects_start(allocate_exactly(size), size, model, &desc);
    const roost_playback last = {.sequence = model->sequence_count - 1, .time_ms = 50, .clock_ms = 210};
    const char *fault = effects ? NULL : "it does not start";
    for (int frame = 0; frame < 3 && !fault; frame++) {
        const roost_transform place = {{2, 0, 0, (float)frame, 0, 2, 0, 9000, 0, 0, 2, 0}};
        const roost_effects_step step = {sizeof step, &place, &view, frame == 2 ? &last : NULL,
                                         .elapsed_ms = 40};
        if (roost_effects_advance(effects, &step) != ROOST_OK)
            fault = "it does not advance";
        else if (frame > 0)
            fault = check_output(model, effects, &view);
    }
    free(effects);
    return fault;
}

const char *effects_check(const roost_model *model)
{
    const roost_emitters *emitters = roost_model_emitters(model);
    if (!emitters)
        return NULL;
    PROMISE(emitters->particle_count <= model->particle_count &&
            emitters->ribbon_count <= model->ribbon_count);
    PROMISE(all_finite(&emitters->bounds, sizeof emitters->bounds));
    const char *fault = NULL;
    for (uint32_t i = 0; i < emitters->particle_count && !fault; i++)
        fault = check_particles(model, &emitters->particles[i]);
    for (uint32_t i = 0; i < emitters->ribbon_count && !fault; i++)
        fault = check_ribbon(model, &emitters->ribbons[i]);
    fault = fault ? fault : check_poses(model, emitters);
    return fault ? fault : check_run(model);
}
