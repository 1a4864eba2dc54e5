/* Roost's own main-thread cost, with a renderer that does nothing. Each figure is the median of its rounds.
 */
#include <generate/world.h>
#include <roost/roost.h>

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define ROUNDS 9
#define SIDE 5 /* tiles */
#define RESIDENT_TILES 10U
#define PLACEMENTS_IN_A_RESIDENT_TILE 100000U
#define IDLE_FRAMES 1000000U
#define QUEUED_JOBS 10000U
#define ANIMATED_MODEL "World/Storm/Common/GryphonRoost60.m2"

static char folder[PATH_MAX];

static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *mesh)
{
    (void)user;
    *mesh = (uintptr_t)info->model;
    return ROOST_OK;
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *texture)
{
    (void)user;
    *texture = (uintptr_t)info->path;
    return ROOST_OK;
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *batch)
{
    (void)user;
    *batch = info->count;
    return ROOST_OK;
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *instance)
{
    (void)user;
    *instance = group + info->index;
    return ROOST_OK;
}

static roost_streamer *open_streamer(int32_t workers)
{
    static const roost_renderer renderer = {.size = sizeof renderer,
                                            .create_mesh = create_mesh,
                                            .create_texture = create_texture,
                                            .create_batch = create_batch,
                                            .create_group = create_batch,
                                            .create_instance = create_instance};
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = workers;
    settings.cache_mb = 1024;
    const char *path = folder;
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &path,
                       .data_path_count = 1,
                       .settings = &settings,
                       .renderer = &renderer};
    roost_streamer *streamer;
    roost_error error;
    if (roost_create(&desc, &streamer, &error) != ROOST_OK)
        errx(1, "%s", error.message);
    return streamer;
}

/* Nanoseconds in roost_frame until all has settled. The jobs run between frames, and are not counted. */
static double settle(roost_streamer *streamer)
{
    uint64_t total = 0;
    for (bool is_settled = false; !is_settled; roost_run_jobs(streamer, UINT32_MAX)) {
        uint64_t began = uv_hrtime();
        is_settled = roost_frame(streamer)->is_settled;
        total += uv_hrtime() - began;
    }
    return (double)total;
}

static double placements_shown(roost_streamer *streamer)
{
    uint64_t count = roost_get_stats(streamer)->placements.materialized;
    if (!count)
        errx(1, "nothing was materialized");
    return (double)count;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_row(const char *what, double rounds[ROUNDS], const char *unit)
{
    qsort(rounds, ROUNDS, sizeof *rounds, by_value);
    printf("| %s | %.3g %s |\n", what, rounds[ROUNDS / 2], unit);
}

/* Loads the world's tiles and unloads them, and gives the nanoseconds a placement of each. */
static void visit_tiles(roost_streamer *streamer, double *loading, double *unloading)
{
    roost_request requests[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        roost_tile_desc desc = {.size = sizeof desc,
                                .map = WORLD_MAP,
                                .col = WORLD_FIRST_TILE(SIDE) + i % SIDE,
                                .row = WORLD_FIRST_TILE(SIDE) + i / SIDE};
        roost_request_tile(streamer, &desc, &requests[i], NULL);
    }
    *loading = settle(streamer);
    double count = placements_shown(streamer);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        roost_release(streamer, requests[i]);
    *loading /= count;
    *unloading = settle(streamer) / count;
}

static void measure_static(void)
{
    double first[ROUNDS];
    double again[ROUNDS];
    double unloading[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        roost_streamer *streamer = open_streamer(0);
        visit_tiles(streamer, &first[round], &unloading[round]);
        visit_tiles(streamer, &again[round], &unloading[round]);
        roost_destroy(streamer);
    }
    print_row("A placement of 5 x 5 map tiles, whose models are cached", again, "ns");
    print_row("The same, with its share of adopting every model and texture", first, "ns");
    print_row("Unloading it", unloading, "ns");
}

static void place(roost_streamer *streamer, const char *model, uint32_t count)
{
    roost_placement *placements = calloc(count, sizeof *placements);
    if (!placements)
        err(1, "placements");
    for (uint32_t i = 0; i < count; i++)
        placements[i].transform = (roost_transform){{1, 0, 0, (float)i, 0, 1, 0, 0, 0, 0, 1, 0}};
    roost_placements_desc desc = {.size = sizeof desc,
                                  .model_paths = &model,
                                  .placements = placements,
                                  .model_path_count = 1,
                                  .placement_count = count};
    roost_request_placements(streamer, &desc, NULL, NULL);
    free(placements);
}

static void measure_animated_and_idle(void)
{
    double animated[ROUNDS];
    double idle[ROUNDS];
    uint64_t allocations = 0;
    for (int round = 0; round < ROUNDS; round++) {
        roost_streamer *streamer = open_streamer(0);
        for (uint32_t i = 0; i < RESIDENT_TILES; i++)
            place(streamer, ANIMATED_MODEL, PLACEMENTS_IN_A_RESIDENT_TILE);
        animated[round] = settle(streamer);
        animated[round] /= placements_shown(streamer);

        allocations -= roost_get_stats(streamer)->allocations;
        uint64_t began = uv_hrtime();
        for (uint32_t i = 0; i < IDLE_FRAMES; i++)
            roost_frame(streamer);
        idle[round] = (double)(uv_hrtime() - began) / IDLE_FRAMES;
        allocations += roost_get_stats(streamer)->allocations;
        roost_destroy(streamer);
    }
    print_row("An animated instance", animated, "ns");
    print_row("A frame with nothing to do and 1,000,000 instances resident", idle, "ns");
    printf("| Allocations in those frames | %llu |\n", (unsigned long long)allocations);
}

static roost_code run_until_cancelled(void *user, roost_job *job, roost_error *error)
{
    (void)user;
    (void)error;
    while (roost_job_proceed(job)) {
    }
    return ROOST_CANCELLED;
}

static void measure_destroy(void)
{
    double rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        roost_streamer *streamer = open_streamer(1);
        for (uint32_t i = 0; i < QUEUED_JOBS; i++)
            roost_request_job(streamer,
                              &(roost_job_desc){.size = sizeof(roost_job_desc), .run = run_until_cancelled},
                              NULL, NULL);
        roost_frame(streamer);
        if (roost_get_stats(streamer)->pending_jobs != QUEUED_JOBS)
            errx(1, "the jobs were not queued");
        uint64_t began = uv_hrtime();
        roost_destroy(streamer);
        rounds[round] = (double)(uv_hrtime() - began) / 1e6;
    }
    print_row("`roost_destroy` with 10,000 jobs queued", rounds, "ms");
}

static void remove_world(void)
{
    world_remove_folder(folder);
}

int main(void)
{
    char error[512];
    if (!world_make_temporary_folder(folder, sizeof folder) || atexit(remove_world) != 0)
        err(1, "a temporary folder");
    if (!world_generate(folder, &(world_options){.seed = 1, .cols = SIDE, .rows = SIDE}, error, sizeof error))
        errx(1, "%s", error);
    puts("| Main thread, with a renderer that does nothing | Cost |\n|---|---|");
    measure_static();
    measure_animated_and_idle();
    measure_destroy();
    return 0;
}
