/* Where a storm happens: the user's map, or a world generated for the occasion. */
#ifndef STORM_SITE_H
#define STORM_SITE_H

#include "data/map_tiles.h"
#include "flags/flags.h"

#include <roost/streamer.h>

/* What the flags put on the host: the same for every run. */
typedef struct host_options {
    double read_ms;           /* for each file */
    const char *hanging_part; /* see slow_source */
    uint32_t busy_threads;
    bool swaps_textures;
} host_options;

typedef struct site {
    host_options host;
    bool is_light; /* the generated world, at its light weight */
    const char *const *data_paths;
    size_t data_path_count;
    const char *map;
    listfile *listfile;
    /* Those of --tile; or all of the map's; or, where none is found, the one of a map without terrain. */
    tile_coord tiles[MAP_TILES];
    size_t tile_count;
} site;

static inline bool site_has_terrain(const site *where)
{
    return where->tiles[0].col != ROOST_NO_TILE;
}

/* A subcommand that needs a site. */
typedef struct site_task {
    const flags_usage *usage;
    int (*prepare)(void *user, const flags *parsed); /* optional; FLAGS_GO_ON, or an exit status */
    int (*work)(void *user, const flags *parsed, const site *where);
    void *user;
} site_task;

/* Parses the command line, prepares, opens the site and does the work. What was generated is removed, also
 * after Ctrl-C. Returns the exit status. */
int site_run(const site_task *task, int argc, const char **argv);

#endif
