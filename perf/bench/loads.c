/* The direct calls, and reads by game path, beside reading the same files from the page cache into one
 * aligned buffer. It measures a generated world, and the shadowmoon map when ROOST_CORPUS is set. */
#include "data_files.h"

#include <generate/world.h>
#include <roost/roost.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

#define ROUNDS 40 /* reading and loading take turns, and the best round of each counts */

typedef struct bench {
    const char *title;
    file_list files;
    rst_files *stack;
    char *buffer; /* of BUFFER_BYTES */
} bench;

typedef struct contest {
    const char *name;
    const char *loaded, *also_read; /* how the names of the files end */
    void (*load)(const bench *self, const char *path);
} contest;

static char scratch[PATH_MAX / 2];

static void remove_scratch(void)
{
    world_remove_folder(scratch);
}

static void load_texture(const bench *self, const char *path)
{
    (void)self;
    const roost_texture *texture;
    roost_error error;
    if (roost_load_texture(path, NULL, &texture, &error))
        errx(1, "%s", error.message);
    roost_free_texture(texture);
}

static void load_model(const bench *self, const char *path)
{
    (void)self;
    const roost_model *model;
    roost_error error;
    if (roost_load_model(path, NULL, &model, &error))
        errx(1, "%s", error.message);
    roost_model_release(model);
}

/* As a streamer's workers find their files, whatever the letter case on disk. */
static void read_by_game_path(const bench *self, const char *path)
{
    read_from_stack(self->stack, path + self->files.root_length, self->buffer);
}

static bool ends_with(const char *path, const char *end)
{
    return end && strlen(path) >= strlen(end) && strcasecmp(path + strlen(path) - strlen(end), end) == 0;
}

/* Nothing here waits, so this is the elapsed time less what other programs take. */
static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run(const bench *self, contest rules)
{
    const file_list *files = &self->files;
    double read_ms = INFINITY;
    double load_ms = INFINITY;
    size_t bytes = 0;
    size_t count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        bytes = count = 0;
        double start = cpu_ms();
        for (size_t i = 0; i < files->count; i++)
            if (ends_with(files->paths[i], rules.loaded) || ends_with(files->paths[i], rules.also_read))
                bytes += read_whole(files->paths[i], self->buffer);
        read_ms = fmin(read_ms, cpu_ms() - start);
        start = cpu_ms();
        for (size_t i = 0; i < files->count; i++) {
            if (ends_with(files->paths[i], rules.loaded)) {
                rules.load(self, files->paths[i]);
                count++;
            }
        }
        load_ms = fmin(load_ms, cpu_ms() - start);
    }
    printf("| %s, %s | %zu | %.1f | %.2f | %.2f | %.2f x |\n", rules.name, self->title, count,
           (double)bytes / 1048576, read_ms, load_ms, load_ms / read_ms);
}

static void measure(const char *title, const char *folder)
{
    bench self = {title, list_files(folder), open_stack(folder), aligned_alloc(PAGE, BUFFER_BYTES)};
    if (!self.buffer)
        errx(1, "out of memory");
    run(&self, (contest){"roost_load_texture", ".blp", NULL, load_texture});
    run(&self, (contest){"roost_load_model", ".m2", "00.skin", load_model});
    run(&self, (contest){"Reading by game path", "", NULL, read_by_game_path});
    rst_files_destroy(self.stack);
    free(self.buffer);
    free_file_list(self.files);
}

int main(void)
{
    char error[512];
    if (!world_make_temporary_folder(scratch, sizeof scratch) || atexit(remove_scratch) != 0)
        err(1, "a temporary folder");
    if (!world_generate(scratch, &(world_options){.cols = 2, .rows = 2}, error, sizeof error))
        errx(1, "%s", error);
    puts("| Loading plain files | Files | MB | Page-cache read, ms | Roost, ms | Ratio |");
    puts("|---|---|---|---|---|---|");
    measure("generated", scratch);
    const char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%s/shadowmoon", corpus);
        measure("shadowmoon", folder);
    }
    return 0;
}
