/* Reading every file of an MPQ archive on one thread, against libdeflate alone on the same sectors in memory;
 * and loading a map from it with two workers against one, while the main thread only waits.
 * It measures a generated world, and the shadowmoon map when ROOST_CORPUS is set. */
#include "data_files.h"
#include "files/mpq/mpq.h"

#include <generate/world.h>
#include <roost/roost.h>

#ifdef RST_MPQ

#include <libdeflate.h>
#include <limits.h>
#include <math.h>

#pragma push_macro("bool") /* its header makes bool a char */
#include <StormLib.h>
#pragma pop_macro("bool")

#define ROUNDS 15 /* the two take turns, and the best round of each counts */
#define GENERATED_SIDE 3
#define SECTOR_SIZE 4096U

typedef struct subject {
    const char *title, *folder, *map;
    int32_t first_col, first_row, cols, rows;
    file_list files;
    char archive[PATH_MAX];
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
static void pack(subject *world)
{
    HANDLE archive;
    world->files = list_files(world->folder);
    (void)snprintf(world->archive, sizeof world->archive, "%s/%s.MPQ", scratch, world->title);
    /* Version 2 of the format gets sectors of that size. */
    if (!SFileCreateArchive(world->archive, MPQ_CREATE_ARCHIVE_V2, 16384, &archive))
        errx(1, "%s: cannot make it", world->archive);
    for (size_t i = 0; i < world->files.count; i++) {
        const char *path = world->files.paths[i];
        char name[PATH_MAX];
        (void)snprintf(name, sizeof name, "%s", path + world->files.root_length);
        for (char *slash = name; (slash = strchr(slash, '/'));)
            *slash = '\\';
        if (!SFileAddFileEx(archive, path, name, MPQ_FILE_COMPRESS, MPQ_COMPRESSION_ZLIB,
                            MPQ_COMPRESSION_ZLIB))
            errx(1, "%s: cannot pack it", path);
    }
    if (!SFileCloseArchive(archive))
        errx(1, "%s: cannot finish it", world->archive);
}

/* All of an archive in memory, and where each of the subject's files lies in it. */
typedef struct archive_image {
    rst_bytes bytes;
    rst_mpq_entry *entries;
} archive_image;

static archive_image read_image(const subject *world)
{
    archive_image image = {.entries = calloc(world->files.count, sizeof *image.entries)};
    rst_disk_file file = {.context = &heap_context, .reader.path = world->archive};
    rst_mpq_layout layout;
    rst_mpq_tables *tables;
    if (!image.entries || rst_disk_open(&file, world->archive) ||
        rst_mpq_check_header(&heap_context, &file.reader, &layout) || layout.sector_size != SECTOR_SIZE ||
        rst_mpq_tables_read(&heap_context, &file.reader, &layout, &tables) ||
        rst_reader_take_all(&heap_context, &file.reader, &image.bytes))
        errx(1, "%s: it is not as it was packed", world->archive);
    for (size_t i = 0; i < world->files.count; i++)
        if (rst_mpq_find(tables, world->files.paths[i] + world->files.root_length, &image.entries[i]) ||
            image.entries[i].size > BUFFER_BYTES)
            errx(1, "%s: it is not in the archive, or too large", world->files.paths[i]);
    free(tables);
    close(file.descriptor);
    return image;
}

/* Sectors that did not compress cost it nothing. */
static void inflate_file(struct libdeflate_decompressor *inflater, const uint8_t *stored, uint32_t size,
                         char *buffer)
{
    for (uint32_t done = 0; done < size; done += SECTOR_SIZE) {
        uint32_t bounds[2];
        memcpy(bounds, stored + done / SECTOR_SIZE * sizeof *bounds, sizeof bounds);
        uint32_t stored_size = bounds[1] - bounds[0];
        uint32_t sector_size = size - done < SECTOR_SIZE ? size - done : SECTOR_SIZE;
        if (stored_size < sector_size &&
            libdeflate_zlib_decompress(inflater, stored + bounds[0] + 1, stored_size - 1, buffer + done,
                                       sector_size, NULL))
            errx(1, "a sector does not inflate");
    }
}

/* The two take turns, and the best time of each for each file counts. */
static void measure_reading(const subject *world)
{
    archive_image image = read_image(world);
    rst_files *stack = open_stack(world->archive);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    char *buffer = aligned_alloc(PAGE, BUFFER_BYTES);
    double(*best)[2] = calloc(world->files.count, sizeof *best);
    if (!inflater || !buffer || !best)
        errx(1, "out of memory");
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        for (size_t i = 0; i < world->files.count; i++) {
            uint64_t start = uv_hrtime();
            if (turn % 2)
                read_from_stack(stack, world->files.paths[i] + world->files.root_length, buffer);
            else
                inflate_file(inflater, image.bytes.data + image.entries[i].offset, image.entries[i].size,
                             buffer);
            best[i][turn % 2] = fmin(ms_since(start), turn < 2 ? INFINITY : best[i][turn % 2]);
        }
    }
    double megabytes = 0;
    double seconds[2] = {0};
    for (size_t i = 0; i < world->files.count; i++) {
        megabytes += (double)image.entries[i].size / 1048576;
        seconds[0] += best[i][0] / 1000;
        seconds[1] += best[i][1] / 1000;
    }
    printf("| %s | %.1f | %.0f | %.0f | %.0f%% |\n", world->title, megabytes, megabytes / seconds[0],
           megabytes / seconds[1], 100 * seconds[0] / seconds[1]);
    free(best);
    free(buffer);
    libdeflate_free_decompressor(inflater);
    rst_files_destroy(stack);
    free(image.entries);
    free(image.bytes.data);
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
static outcome load(const subject *world, int32_t workers)
{
    const char *archive = world->archive;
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

static void measure_loading(const subject *world)
{
    outcome first = load(world, 1);
    double best[2] = {INFINITY, INFINITY};
    for (int32_t i = 0; i < 2 * ROUNDS; i++) {
        outcome run = load(world, 1 + i % 2);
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
    const char *corpus = getenv("ROOST_CORPUS");
    char real_folder[PATH_MAX];
    (void)snprintf(real_folder, sizeof real_folder, "%s/shadowmoon", corpus ? corpus : "");
    int32_t first = WORLD_FIRST_TILE(GENERATED_SIDE);
    subject worlds[] = {
        {"generated", folder, WORLD_MAP, first, first, GENERATED_SIDE, .rows = GENERATED_SIDE},
        {"shadowmoon", real_folder, "shadowmoonvalley2", 31, 28, 2, .rows = 2}};
    size_t count = corpus && *corpus ? 2 : 1;
    puts("| Reading an MPQ | MB | libdeflate alone, MB/s | Roost, MB/s | Share |");
    puts("|---|---|---|---|---|");
    for (size_t i = 0; i < count; i++) {
        pack(&worlds[i]);
        measure_reading(&worlds[i]);
    }
    puts("\n| Loading from MPQ | Meshes and textures, MB | One worker, ms | Two workers, ms | Speed-up |");
    puts("|---|---|---|---|---|");
    for (size_t i = 0; i < count; i++) {
        measure_loading(&worlds[i]);
        free_file_list(worlds[i].files);
    }
    return 0;
}

#else

int main(void)
{
    errx(1, "Roost was built without ROOST_MPQ");
}

#endif
