/* The emitters of real models, running. */
#include "support/corpus.h"
#include "support/effects_check.h"
#include "support/temp_dir.h"

#include <roost/load.h>

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_EMITTERS 128
#define MOMENTS 200 /* at which the tracks are looked at */

TestSuite(effects_corpus, .timeout = 240);

/* Writes rate times lifespan for each emitter that is steady in the default sequence, and 0 for the others.
 * Returns a time by which all have settled. */
static float find_steady(const roost_model *model, const roost_emitters *emitters, float *products)
{
    roost_particle_pose first[MOST_EMITTERS];
    roost_particle_pose now[MOST_EMITTERS];
    roost_playback playback;
    roost_playback_start(&playback, model, roost_model_default_sequence(model), 0, 0);
    roost_model_pose_emitters(model, &playback, NULL, first, NULL);
    float longest = 0;
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        bool is_exempt = emitters->particles[i].flags & (ROOST_PARTICLES_INWARD | ROOST_PARTICLES_BURSTS);
        products[i] = is_exempt ? 0 : first[i].rate * first[i].lifespan;
        longest = fmaxf(longest, first[i].lifespan + emitters->particles[i].lifespan_variation);
    }
    for (int moment = 0; moment < MOMENTS; moment++) {
        roost_playback_advance(&playback, model, (longest + 1) * 1000 / MOMENTS);
        roost_model_pose_emitters(model, &playback, NULL, now, NULL);
        for (uint32_t i = 0; i < emitters->particle_count; i++)
            if (!now[i].is_enabled || now[i].rate != first[i].rate || now[i].lifespan != first[i].lifespan)
                products[i] = 0;
    }
    return longest;
}

/* Returns how many emitters it held to the rule. */
static uint32_t expect_steady(const roost_model *model, uint32_t hz)
{
    const roost_emitters *emitters = roost_model_emitters(model);
    cr_assert(emitters && emitters->particle_count <= MOST_EMITTERS, "%s", model->path);
    float products[MOST_EMITTERS];
    double means[MOST_EMITTERS] = {0};
    uint32_t steps = (uint32_t)((find_steady(model, emitters, products) + 1) * (float)hz);
    size_t size = roost_effects_size(model, NULL);
    roost_effects *effects = roost_effects_start(malloc(size), size, model, NULL);
    const roost_effects_step step = {.size = sizeof step, .elapsed_ms = 1000.0F / (float)hz};
    for (; steps > 0; steps--) {
        roost_effects_advance(effects, &step);
        for (uint32_t i = 0; steps <= hz && i < emitters->particle_count; i++)
            means[i] += (double)roost_effects_particle_count(effects, i) / hz;
    }
    free(effects);
    uint32_t steady = 0;
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        if (products[i] < 10)
            continue;
        cr_expect_float_eq(means[i], products[i], 0.15 * products[i], "%s: emitter %u at %u: %g, not %g",
                           model->path, i, hz, means[i], products[i]);
        steady++;
    }
    return steady;
}

Test(effects_corpus, steady_emitters_settle_at_rate_times_lifespan)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/expected_world.jsonl", corpus_or_skip());
    char *answers = test_read_file(path, NULL);
    const roost_load_desc desc = {.size = sizeof desc, .read_emitters = true};
    uint32_t steady = 0;
    const char *rest = answers;
    for (cJSON *line; (line = cJSON_ParseWithOpts(rest, &rest, false)); cJSON_Delete(line)) {
        if (strcmp(cJSON_GetObjectItem(line, "kind")->valuestring, "emitters") != 0)
            continue;
        (void)snprintf(path, sizeof path, "%s/%s", corpus_or_skip(),
                       cJSON_GetObjectItem(line, "file")->valuestring);
        const roost_model *model;
        cr_assert_eq(roost_load_model(path, &desc, &model, NULL), ROOST_OK, "%s", path);
        const char *fault = effects_check(model);
        cr_expect_null(fault, "%s: %s", path, fault);
        steady += expect_steady(model, 30) + expect_steady(model, 240);
        roost_model_release(model);
    }
    cr_log_info("%u steady emitters", steady / 2);
    cr_expect_gt(steady, 80);
    free(answers);
}
