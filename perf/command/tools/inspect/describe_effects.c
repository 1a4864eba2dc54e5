#include "describe_effects.h"

#include "figures.h"
#include "flags/complain.h"

#include <math.h>
#include <roost/effects.h>
#include <stdlib.h>

/* Adds to `live` each emitter's mean over the last second. */
static void simulate(const roost_model *model, simulation run, double *live)
{
    size_t size = roost_effects_size(model, NULL);
    roost_effects *effects = roost_effects_start(or_exit(malloc(size)), size, model, NULL);
    const roost_effects_step step = {.size = sizeof step, .elapsed_ms = (float)(1000 / run.hz)};
    uint32_t steps = (uint32_t)fmax(1, round(run.seconds * run.hz));
    uint32_t counted = (uint32_t)fmin(steps, round(run.hz));
    uint32_t emitter_count = roost_model_emitters(model)->particle_count;
    for (uint32_t left = steps; left > 0; left--) {
        roost_effects_advance(effects, &step);
        for (uint32_t i = 0; left <= counted && i < emitter_count; i++)
            live[i] += roost_effects_particle_count(effects, i);
    }
    for (uint32_t i = 0; i < emitter_count; i++)
        live[i] /= counted;
    free(effects);
}

static void add_mid_color(cJSON *row, const roost_particle_emitter *emitter)
{
    float color[4];
    roost_curve_sample(&emitter->color, 0.5F, color);
    roost_curve_sample(&emitter->alpha, 0.5F, color + 3);
    cJSON *list = cJSON_AddArrayToObject(row, "mid_color");
    for (size_t i = 0; i < 4; i++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(round(fmin(fmax(color[i], 0), 1) * 1e4) / 1e4));
}

static void list_particles(cJSON *list, const roost_model *model, const roost_emitters *emitters,
                           simulation run)
{
    roost_particle_pose *poses = or_exit(calloc(emitters->particle_count, sizeof *poses));
    double *live = or_exit(calloc(emitters->particle_count, sizeof *live));
    roost_model_pose_emitters(model, &(roost_playback){.sequence = 0}, NULL, poses, NULL);
    if (run.seconds > 0)
        simulate(model, run, live);
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        const roost_particle_emitter *emitter = &emitters->particles[i];
        const figure figures[] = {
            {"bone", emitter->bone == ROOST_NONE ? -1.0 : emitter->bone},
            {"shape", emitter->shape},
            {"blend", emitter->material.blend},
            {"texture", emitter->material.texture_count ? emitter->material.textures[0] : -1},
            {"rows", emitter->rows},
            {"columns", emitter->columns},
            {"rate", poses[i].rate},
            {"lifespan", poses[i].lifespan},
            {"speed", poses[i].speed},
        };
        cJSON *row = add_row(list);
        add_figures(row, figures, sizeof figures / sizeof *figures);
        if (run.seconds > 0)
            cJSON_AddNumberToObject(row, "live", live[i]);
        cJSON_AddBoolToObject(row, "drawn", emitter->is_drawn);
        add_mid_color(row, emitter);
    }
    free(live);
    free(poses);
}

static void list_ribbons(cJSON *list, const roost_emitters *emitters)
{
    for (uint32_t i = 0; i < emitters->ribbon_count; i++) {
        const roost_ribbon_emitter *ribbon = &emitters->ribbons[i];
        const figure figures[] = {
            {"bone", ribbon->bone == ROOST_NONE ? -1.0 : ribbon->bone},
            {"texture", ribbon->pass_count ? ribbon->passes[0].textures[0] : -1},
            {"edges_per_second", ribbon->edges_per_second},
            {"lifespan", ribbon->lifespan},
        };
        cJSON *row = add_row(list);
        add_figures(row, figures, sizeof figures / sizeof *figures);
        cJSON_AddBoolToObject(row, "drawn", ribbon->pass_count > 0);
    }
}

void describe_effects(cJSON *out, const roost_model *model, simulation run)
{
    const roost_emitters *emitters = roost_model_emitters(model);
    cJSON *particles = cJSON_AddArrayToObject(out, "particles");
    cJSON *ribbons = cJSON_AddArrayToObject(out, "ribbons");
    if (emitters && emitters->particle_count)
        list_particles(particles, model, emitters, run);
    if (emitters)
        list_ribbons(ribbons, emitters);
}
