/* The particle simulator beside a plain scalar one, and what asking for emitters adds to a build. With
 * ROOST_CORPUS it also runs the models of that folder's shadowmoon.
 * Usage: bench_effects [ROUNDS] */
#include "data_files.h"
#include "peer/scalar_particles.h"

#include <generate/m2.h>
#include <generate/world.h>
#include <roost/load.h>

#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

#define DEFAULT_ROUNDS 200 /* the two sides take turns, and the best round of each counts */
#define FRAMES_IN_A_ROUND 16
#define BUILDS_IN_A_ROUND 64
#define SCENE_INSTANCES 300U
#define MOST_MODELS 256U
#define MOST_VERTICES 1000000U
#define MOST_DRAWS 32768U

typedef struct scene {
    roost_effects *instances[SCENE_INSTANCES];
    uint32_t count;
    double best_ns;                /* of a frame */
    uint64_t quads, draws, frames; /* in all rounds */
} scene;

static double thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* As a host would: the instances pose themselves, and all write into one buffer that every frame reuses. */
static void run_frame(scene *shown)
{
    static roost_effect_vertex vertices[MOST_VERTICES];
    static roost_effect_draw draws[MOST_DRAWS];
    static const roost_transform view = {{0, 1, 0, 0, -0.6F, 0, 0.8F, 0, 0.8F, 0, 0.6F, -40}};
    roost_effects_output output = {sizeof output, &view,      vertices, NULL, draws,
                                   MOST_VERTICES, MOST_DRAWS, 0,        0};
    for (uint32_t i = 0; i < shown->count; i++) {
        const roost_transform place = {{1, 0, 0, (float)(i % 20), 0, 1, 0, (float)i / 20, 0, 0, 1, 0}};
        const roost_effects_step step = {sizeof step, &place, &view, .elapsed_ms = 1000.0F / 60};
        if (roost_effects_advance(shown->instances[i], &step) ||
            roost_effects_write(shown->instances[i], &output))
            errx(1, "an instance was refused");
    }
    shown->quads += output.vertex_count / 4;
    shown->draws += output.draw_count;
    shown->frames++;
}

static scene start_scene(const roost_model *const *models, uint32_t model_count, uint32_t count,
                         bool is_scalar)
{
    scene made = {.count = count, .best_ns = INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const roost_effects_desc desc = {.size = sizeof desc, .seed = i, .starts_warm = true};
        size_t size = roost_effects_size(models[i % model_count], &desc);
        made.instances[i] = roost_effects_start(allocate(NULL, size), size, models[i % model_count], &desc);
        if (is_scalar)
            use_scalar_loops(made.instances[i]);
    }
    run_frame(&made);
    return made;
}

static void compare(const char *name, const roost_model *const *models, uint32_t model_count, uint32_t count,
                    int rounds, double target)
{
    scene sides[] = {start_scene(models, model_count, count, true),
                     start_scene(models, model_count, count, false)};
    for (int round = 0; round < 2 * rounds; round++) {
        scene *side = &sides[round % 2];
        double start = thread_ns();
        for (int frame = 0; frame < FRAMES_IN_A_ROUND; frame++)
            run_frame(side);
        side->best_ns = fmin(side->best_ns, (thread_ns() - start) / FRAMES_IN_A_ROUND);
    }
    if (sides[0].quads != sides[1].quads)
        errx(1, "%s: the two sides wrote different numbers of quads", name);
    double quads = (double)sides[0].quads / (double)sides[0].frames;
    printf("| %s | %.0f | %.0f | %.1f | %.1f | %.2f x | at least %.1f x |\n", name,
           (double)sides[0].draws / (double)sides[0].frames, quads, sides[0].best_ns / quads,
           sides[1].best_ns / quads, sides[0].best_ns / sides[1].best_ns, target);
    for (uint32_t i = 0; i < 2 * count; i++)
        free(sides[i % 2].instances[i / 2]);
}

static roost_code lend_skin(void *files, const char *path, rst_bytes *file)
{
    (void)path;
    const gen_bytes *skin = &((const gen_model_files *)files)->skin;
    *file = (rst_bytes){memcpy(allocate(NULL, skin->size), skin->data, skin->size), skin->size};
    return ROOST_OK;
}

static const roost_model *build(gen_model_files *files, bool read_emitters)
{
    const rst_bytes file = {memcpy(allocate(NULL, files->m2.size), files->m2.data, files->m2.size),
                            files->m2.size};
    roost_model *model;
    roost_mesh *mesh;
    if (rst_model_build(&heap_context, "a.m2", file, &(rst_fetcher){files, lend_skin},
                        &(rst_model_options){.keep_mesh = true, .read_emitters = read_emitters}, &model,
                        &mesh))
        errx(1, "%s", heap_error.message);
    return model;
}

/* Puffs that spin, fall, slow down, change colour and size, and go through the cells of their texture. Each
 * emitter keeps so many alive. */
static const roost_model *make_puffs(const float *live, uint32_t count)
{
    // clang-format off
    const gen_particles puffs = {
        .flags = ROOST_PARTICLES_INHERIT_SCALE | ROOST_PARTICLES_SPIN_BOTH_WAYS, .blend = 4, .rows = 4, .columns = 4,
        .speed = GEN_CONSTANT(3), .speed_variation = GEN_CONSTANT(0.3F), .gravity = GEN_CONSTANT(1), .drag = 0.3F,
        .vertical_range = GEN_CONSTANT(0.4F), .horizontal_range = GEN_CONSTANT(3.14F), .lifespan = GEN_CONSTANT(2),
        .area_a = GEN_CONSTANT(1), .area_b = GEN_CONSTANT(1), .size_variation = {0.2F},
        .angle_variation = 3.14F, .spin = 2, .spin_variation = 1,
        .color = GEN_CURVE({0, {1, 0.8F, 0.3F}}, {0.4F, {1, 0.3F, 0}}, {1, {0.2F, 0.2F, 0.2F}}),
        .alpha = GEN_CURVE({0, {0}}, {0.4F, {1}}, {1, {0}}),
        .size = GEN_CURVE({0, {0.2F, 0.2F}}, {0.4F, {1, 1}}, {1, {2, 2}}),
        .head_cell = GEN_CURVE({0, {0}}, {0.4F, {7}}, {0.4F, {8}}, {1, {15}})};
    // clang-format on
    gen_particles emitters[4];
    gen_key rates[4];
    for (uint32_t i = 0; i < count; i++) {
        rates[i] = (gen_key){.value = {live[i] / 2}};
        emitters[i] = puffs;
        emitters[i].rate = (gen_track){{&rates[i], 1}, .one_slot = true};
    }
    gen_model_files files = gen_m2(&(gen_model){.sequences = GEN_ITEMS(gen_sequence, {.duration = 1000}),
                                                .bones = GEN_ITEMS(gen_bone, {.flags = 0}),
                                                .particles = {emitters, count}});
    const roost_model *model = build(&files, true);
    gen_model_files_free(&files);
    return model;
}

static void compare_real_models(const char *corpus, int rounds)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/shadowmoon", corpus);
    const roost_load_desc desc = {.size = sizeof desc, .read_emitters = true};
    const roost_model *models[MOST_MODELS];
    uint32_t count = 0;
    file_list files = list_files(folder);
    for (size_t i = 0; i < files.count && count < MOST_MODELS; i++) {
        const char *extension = strrchr(files.paths[i], '.');
        if (!extension || strcasecmp(extension, ".m2") != 0 ||
            roost_load_model(files.paths[i], &desc, &models[count], NULL))
            continue;
        if (roost_model_emitters(models[count]))
            count++;
        else
            roost_model_release(models[count]);
    }
    free_file_list(files);
    if (count)
        compare("300 instances of shadowmoon's models", models, count, SCENE_INSTANCES, rounds / 4 + 1, 1.5);
    while (count > 0)
        roost_model_release(models[--count]);
}

static void compare_builds(const char *name, gen_model description, int rounds, const char *target)
{
    gen_model_files files = gen_m2(&description);
    double best_ns[] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * rounds; round++) {
        double start = thread_ns();
        for (int i = 0; i < BUILDS_IN_A_ROUND; i++)
            roost_model_release(build(&files, round % 2));
        best_ns[round % 2] = fmin(best_ns[round % 2], (thread_ns() - start) / BUILDS_IN_A_ROUND);
    }
    printf("| %s | %.0f | %.0f | %.2f x | %s |\n", name, best_ns[0], best_ns[1], best_ns[1] / best_ns[0],
           target);
    gen_model_files_free(&files);
}

int main(int argc, char **argv)
{
    int rounds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : DEFAULT_ROUNDS;
    if (rounds < 1)
        errx(2, "usage: bench_effects [ROUNDS]");
    printf(
        "| Advancing and writing | Draws | Quads | Scalar, ns a quad | Vector, ns a quad | Ratio | Target |\n"
        "|---|---|---|---|---|---|---|\n");
    const roost_model *model = make_puffs((const float[]){1000}, 1);
    compare("1,000 spinning particles", &model, 1, 1, rounds * 10, 2);
    roost_model_release(model);
    /* The median real model has three emitters, and the median emitter 20 particles. */
    model = make_puffs((const float[]){8, 20, 32}, 3);
    compare("300 instances of three small emitters", &model, 1, SCENE_INSTANCES, rounds, 1.5);
    roost_model_release(model);
    const char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus)
        compare_real_models(corpus, rounds);

    printf("\n| Building a model | Not asking for emitters, ns | Asking, ns | Ratio | Target "
           "|\n|---|---|---|---|---|\n");
    compare_builds("Four triangles and no emitters", gen_static_model(264, "a.blp", 1), rounds, "1.0 x");
    compare_builds("Two particle emitters and a ribbon", gen_effects_model(264), rounds, "");
    return 0;
}
