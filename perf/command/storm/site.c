#include "site.h"

#include "generate/world.h"
#include "process.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Static, so that an exit for want of memory removes it too. */
static char generated_folder[PATH_MAX];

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

static bool generate(const flags *parsed)
{
    if (!world_make_temporary_folder(generated_folder, sizeof generated_folder)) {
        generated_folder[0] = '\0';
        complain(EXIT_BAD_DATA, "TMPDIR: no folder for the generated world: %s", strerror(errno));
        return false;
    }
    atexit(remove_generated);
    progress_show("generating", 0);
    char error[1024] = "";
    world_options options = {.seed = parsed->seed, .scale = parsed->scale};
    bool is_done = world_generate(generated_folder, &options, error, sizeof error);
    progress_clear();
    if (!is_done)
        complain(EXIT_BAD_DATA, "%s", error);
    return is_done;
}

static int check_flags(const flags *parsed)
{
    if (parsed->data_path_count && !parsed->map)
        return complain(EXIT_BAD_USAGE, "--map: needed with --data; it names a folder in World/Maps");
    if (!parsed->data_path_count && parsed->map && strcasecmp(parsed->map, WORLD_MAP) != 0)
        return complain(EXIT_BAD_USAGE, "--data: needed with --map; the generated world has only \"%s\"",
                        WORLD_MAP);
    if (parsed->data_path_count && parsed->scale != 1)
        return complain(EXIT_BAD_USAGE, "--scale: applies to the generated world, not to --data");
    return FLAGS_GO_ON;
}

static int open_and_work(const site_task *task, const flags *parsed)
{
    static const char *const generated_paths[] = {generated_folder};
    site where = {.data_paths = parsed->data_paths,
                  .data_path_count = parsed->data_path_count,
                  .map = parsed->map ? parsed->map : WORLD_MAP,
                  .listfile = parsed->listfile,
                  .tile_count = parsed->tile_count};
    memcpy(where.tiles, parsed->tiles, parsed->tile_count * sizeof(tile_coord));
    if (!where.data_path_count) {
        catch_interrupts();
        if (!generate(parsed))
            return EXIT_BAD_DATA;
        where.data_paths = generated_paths;
        where.data_path_count = 1;
    }
    if (!where.tile_count)
        find_tiles(&where);
    return is_interrupted() ? EXIT_BAD_DATA : task->work(task->user, parsed, &where);
}

int site_run(const site_task *task, int argc, const char **argv)
{
    flags parsed;
    int status = flags_parse(&parsed, task->usage, argc, argv);
    if (status != FLAGS_GO_ON)
        return status;
    status = check_flags(&parsed);
    if (status == FLAGS_GO_ON && task->prepare)
        status = task->prepare(task->user, &parsed);
    if (status == FLAGS_GO_ON)
        status = open_and_work(task, &parsed);
    remove_generated();
    flags_free(&parsed);
    pass_on_interrupt();
    return status;
}
