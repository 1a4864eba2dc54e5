#include "site.h"

#include "generate/world.h"
#include "load/busy_host.h"
#include "process.h"

#include <roost/compiler.h>
#include <roost/jobs/program.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OWN_FLAGS = 32,
    NOT_GIVEN = -1,
    FORM_MPQ = 1,
    REFINE_BY_SWAP = 1
};

static const char *const weight_names[] = {WORLD_WEIGHT_NAMES, NULL};
static const char *const form_names[] = {"folder", "mpq", NULL};
static const char *const refine_names[] = {"base-level", "swap", NULL};

typedef struct site_flags {
    flags shared;
    host_options host;
    int weight, form, refine_by;
} site_flags;

/* Static, so that an exit for want of memory removes it too. */
static char generated_folder[RST_OS_MAX_PATH];
static char generated_archive[RST_OS_MAX_PATH + sizeof "/world.mpq"];

/* Failures are left to the storm's first request, whose message also lists what is there. */
static void find_tiles(site *where)
{
    const roost_load_desc defaults = {.size = sizeof defaults};
    roost_error error;
    map_tiles map = {0};
    game_data *data = game_data_open(where->data_paths, where->data_path_count, &defaults, &error);
    if (data)
        map_tiles_add_files(&map, data, where->map);
    game_data_close(data);
    where->tile_count = map_tiles_list(&map, where->tiles);
    if (!where->tile_count)
        where->tiles[where->tile_count++] = (tile_coord){ROOST_NO_TILE, ROOST_NO_TILE};
}

static void remove_generated(void)
{
    if (generated_folder[0])
        world_remove_folder(generated_folder);
    generated_folder[0] = '\0';
}

static bool generate(const site_flags *given)
{
    if (!world_make_temporary_folder(generated_folder, sizeof generated_folder)) {
        generated_folder[0] = '\0';
        complain(EXIT_BAD_DATA, "TMPDIR: no folder for the generated world: %s", strerror(errno));
        return false;
    }
    atexit(remove_generated);
    progress_show("generating", 0);
    char error[1024] = "";
    world_options options = {.seed = given->shared.seed,
                             .scale = given->shared.scale,
                             .weight = given->weight == WORLD_REAL ? WORLD_REAL : WORLD_LIGHT};
    snprintf(generated_archive, sizeof generated_archive, "%s/world.mpq", generated_folder);
    bool is_done = given->form == FORM_MPQ
                       ? world_generate_archive(generated_archive, &options, error, sizeof error)
                       : world_generate(generated_folder, &options, error, sizeof error);
    progress_clear();
    if (!is_done)
        complain(EXIT_BAD_DATA, "%s", error);
    return is_done;
}

static int check_flags(const site_flags *given)
{
    const flags *parsed = &given->shared;
    if (parsed->data_path_count && !parsed->map)
        return complain(EXIT_BAD_USAGE, "--map: needed with --data; it names a folder in World/Maps");
    if (!parsed->data_path_count && parsed->map && strcasecmp(parsed->map, WORLD_MAP) != 0)
        return complain(EXIT_BAD_USAGE, "--data: needed with --map; the generated world has only \"%s\"",
                        WORLD_MAP);
    const char *of_world = parsed->scale != 1 ? "scale" : given->weight != NOT_GIVEN ? "weight" : NULL;
    if (parsed->data_path_count && (of_world || given->form != NOT_GIVEN))
        return complain(EXIT_BAD_USAGE, "--%s: applies to the generated world, not to --data",
                        of_world ? of_world : "form");
    return FLAGS_GO_ON;
}

static int open_and_work(const site_task *task, const site_flags *given)
{
    const flags *parsed = &given->shared;
    const char *const generated_paths[] = {given->form == FORM_MPQ ? generated_archive : generated_folder};
    site where = {.host = given->host,
                  .is_light = !parsed->data_path_count && given->weight != WORLD_REAL,
                  .data_paths = parsed->data_paths,
                  .data_path_count = parsed->data_path_count,
                  .map = parsed->map ? parsed->map : WORLD_MAP,
                  .listfile = parsed->listfile,
                  .tile_count = parsed->tile_count};
    memcpy(where.tiles, parsed->tiles, parsed->tile_count * sizeof(tile_coord));
    if (!where.data_path_count) {
        catch_interrupts();
        if (!generate(given))
            return EXIT_BAD_DATA;
        where.data_paths = generated_paths;
        where.data_path_count = 1;
    }
    if (!where.tile_count)
        find_tiles(&where);
    where.host.swaps_textures = given->refine_by == REFINE_BY_SWAP;
    if (where.host.busy_threads == FLAG_OFF)
        where.host.busy_threads = usable_cores();
    bool is_ready = !is_interrupted() && busy_host_start(where.host.busy_threads);
    int status = is_ready ? task->work(task->user, parsed, &where) : EXIT_BAD_DATA;
    busy_host_stop();
    return status;
}

static int parse(site_flags *given, const flags_usage *task_usage, int argc, const char **argv)
{
    *given = (site_flags){.weight = NOT_GIVEN, .form = NOT_GIVEN};
    const flag_spec added[] = {
        {"read-ms", "N", "a slow source: each file takes this much longer (default: 0)",
         .number = &given->host.read_ms, .max = 10000},
        {"hang-read", "TEXT", "the first read of a path with this text hangs until the rest is done",
         .text = &given->host.hanging_part},
        {"busy-threads", "N|all", "a busy host: threads that spin, or one for each core (default: 0)",
         .whole = &given->host.busy_threads, .max = MOST_BUSY_THREADS, .unlimited = "all"},
        {"refine-by", "NAME", "how the renderer changes a streamed texture (default: base-level)",
         .choice = &given->refine_by, .choices = refine_names},
        {"weight", "NAME", "of the generated world (default: light)", .choice = &given->weight,
         .choices = weight_names},
        {"form", "NAME", "of the generated world (default: folder)", .choice = &given->form,
         .choices = form_names},
        {0},
    };
    flag_spec own[MAX_OWN_FLAGS + sizeof added / sizeof *added];
    size_t count = 0;
    for (; count < MAX_OWN_FLAGS && task_usage->own[count].name; count++)
        own[count] = task_usage->own[count];
    memcpy(own + count, added, sizeof added);
    flags_usage usage = *task_usage;
    usage.own = own;
    return flags_parse(&given->shared, &usage, argc, argv);
}

int site_run(const site_task *task, int argc, const char **argv)
{
    site_flags given;
    int status = parse(&given, task->usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    status = check_flags(&given);
    if (status == FLAGS_GO_ON && task->prepare)
        status = task->prepare(task->user, &given.shared);
    if (status == FLAGS_GO_ON)
        status = open_and_work(task, &given);
    remove_generated();
    flags_free(&given.shared);
    pass_on_interrupt();
    return status;
}
