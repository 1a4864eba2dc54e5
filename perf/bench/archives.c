/* Loading a map from one MPQ archive with two workers against one, while the main thread only waits.
 * It measures a generated world, and the jadeforest map when ROOST_CORPUS is set. */
#include <generate/world.h>
#include <roost/roost.h>

#include <err.h>

#ifdef RST_MPQ

#include <fts.h>
#include <limits.h>
#include <math.h>
#include <uv.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

#define ROUNDS 15 /* the two take turns, and the best round of each counts */
#define GENERATED_SIDE 3

typedef struct subject {
    const char *title, *folder, *map;
    int32_t first_col, first_row, cols, rows;
} subject;

typedef struct outcome {
    double ms;
    uint64_t placements, uploaded_bytes;
} outcome;

static char scratch[PATH_MAX / 2];

static void remove_scratch(void)
{
    world_remove_folder(scratch);
}

/* As the game's archives are: zlib, in sectors of 4 KiB. */
static void pack(const char *folder, const char *file)
{
    HANDLE archive;
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    (void)remove(file);
    if (!walk || !SFileCreateArchive(file, MPQ_CREATE_ARCHIVE_V2, 16384, &archive))
        errx(1, "%s: cannot make it", file);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F)
            continue;
        char name[PATH_MAX];
        (void)snprintf(name, sizeof name, "%s", entry->fts_path + strlen(folder) + 1);
        for (char *slash = name; (slash = strchr(slash, '/'));)
            *slash = '\\';
        if (!SFileAddFileEx(archive, entry->fts_path, name, MPQ_FILE_COMPRESS, MPQ_COMPRESSION_ZLIB,
                            MPQ_COMPRESSION_ZLIB))
            errx(1, "%s: cannot pack it", entry->fts_path);
    }
    fts_close(walk);
    if (!SFileCloseArchive(archive))
        errx(1, "%s: cannot finish it", file);
}

static roost_code accept_mesh(void *user, const roost_mesh_info *info, roost_object *mesh)
{
    (void)user, (void)info;
    *mesh = 1;
    return ROOST_OK;
}

static roost_code accept_texture(void *user, const roost_texture_info *info, roost_object *texture)
{
    (void)user, (void)info;
    *texture = 1;
    return ROOST_OK;
}

static void stop_on_failure(void *user, const roost_event *event)
{
    (void)user;
    if (event->type == ROOST_EVENT_FAILED)
        errx(1, "%s", event->message);
}

/* From the first request, so opening the archive counts. */
static outcome load(const subject *world, const char *archive, int32_t workers)
{
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = workers;
    roost_renderer renderer = {
        .size = sizeof renderer, .create_mesh = accept_mesh, .create_texture = accept_texture};
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &archive,
                       .data_path_count = 1,
                       .settings = &settings,
                       .renderer = &renderer,
                       .on_event = stop_on_failure};
    roost_streamer *streamer;
    roost_error error;
    if (roost_create(&desc, &streamer, &error))
        errx(1, "%s", error.message);
    uint64_t start = uv_hrtime();
    for (int32_t i = 0; i < world->cols * world->rows; i++) {
        roost_tile_desc tile = {.size = sizeof tile,
                                .map = world->map,
                                .col = world->first_col + i % world->cols,
                                .row = world->first_row + i / world->cols};
        if (roost_request_tile(streamer, &tile, NULL, &error))
            errx(1, "%s", error.message);
    }
    if (roost_finish(streamer, ROOST_OFF))
        errx(1, "%s: it did not finish loading", world->title);
    const roost_stats *stats = roost_get_stats(streamer);
    outcome result = {(double)(uv_hrtime() - start) / 1e6, stats->placements.materialized,
                      stats->uploaded_bytes};
    roost_destroy(streamer);
    return result;
}

static void measure(const subject *world)
{
    char archive[PATH_MAX];
    (void)snprintf(archive, sizeof archive, "%s/packed.MPQ", scratch);
    pack(world->folder, archive);
    outcome first = load(world, archive, 1);
    double best[2] = {INFINITY, INFINITY};
    for (int32_t i = 0; i < 2 * ROUNDS; i++) {
        outcome run = load(world, archive, 1 + i % 2);
        if (!run.placements || run.placements != first.placements ||
            run.uploaded_bytes != first.uploaded_bytes)
            errx(1, "%s: the runs did not do the same work", world->title);
        best[i % 2] = fmin(best[i % 2], run.ms);
    }
    printf("| %s, %d tiles | %.1f | %.1f | %.1f | %.2f x |\n", world->title, world->cols * world->rows,
           (double)first.uploaded_bytes / 1048576, best[0], best[1], best[0] / best[1]);
}

int main(void)
{
    if (!world_make_temporary_folder(scratch, sizeof scratch) || atexit(remove_scratch) != 0)
        err(1, "a temporary folder");
    char folder[PATH_MAX];
    char error[512];
    (void)snprintf(folder, sizeof folder, "%s/world", scratch);
    if (!world_generate(folder, &(world_options){.cols = GENERATED_SIDE, .rows = GENERATED_SIDE}, error,
                        sizeof error))
        errx(1, "%s", error);
    puts("| Loading from MPQ | Meshes and textures, MB | One worker, ms | Two workers, ms | Speed-up |");
    puts("|---|---|---|---|---|");
    int32_t first = WORLD_FIRST_TILE(GENERATED_SIDE);
    measure(&(subject){"generated", folder, WORLD_MAP, first, first, GENERATED_SIDE, GENERATED_SIDE});
    const char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus) {
        (void)snprintf(folder, sizeof folder, "%s/jadeforest", corpus);
        measure(&(subject){"jadeforest", folder, "jadeforest", 34, 27, 1, 2});
    }
    return 0;
}

#else

int main(void)
{
    errx(1, "Roost was built without ROOST_MPQ");
}

#endif
