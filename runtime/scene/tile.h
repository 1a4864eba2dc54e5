/* A tile: its file, its buildings' doodads, its placements grouped on a worker, then one build job for
 * each model. */
#ifndef RST_TILE_H
#define RST_TILE_H

#include "core/resource.h"
#include "scene/scene.h"

#include <roost/m2/world.h>

#define RST_MAX_MAP_NAME 200 /* bytes; it stands twice in a tile's path */

typedef struct rst_tile rst_tile;
typedef struct rst_batch rst_batch;
typedef struct rst_claim rst_claim;

/* How a build job's placements are shown. */
typedef enum rst_look {
    RST_LOOK_STATIC,
    RST_LOOK_NATIVE,
    RST_LOOK_IMPORTED,
    RST_LOOK_PLACEHOLDERS,
    RST_LOOK_BUILDINGS
} rst_look;

/* One model, or one building, in one tile. */
typedef struct rst_build {
    rst_task task;
    rst_link unfinished;
    rst_tile *tile;
    const rst_group *group;
    rst_use model, import;
    rst_batch *batches;
    rst_batch *owed; /* inherited, and still to be shown */
    uint32_t cursor; /* placements handled; while unloading, those that may still stand by */
    uint32_t serial; /* of its next batch */
    uint32_t standby_count;
    uint32_t lost_count; /* failed for want of memory, and in no batch */
    rst_look look;       /* of its last slice */
    bool is_judged;      /* the next two are set */
    bool is_native_candidate, is_import_candidate;
    bool has_had_turn; /* see line.h */
    bool has_losses;   /* some placement is missing or failed */
} rst_build;

struct rst_tile {
    rst_resource resource; /* its dependencies are its file, and then its buildings */
    roost_tile shown;
    char map[RST_MAX_MAP_NAME + 1];
    uint64_t map_key;
    rst_use file;
    roost_listing listing; /* borrowed, until it is grouped */
    void *copy;            /* holds the host's placements until then */

    /* The worker makes these. */
    rst_grouping *grouping;
    rst_build *builds; /* one block with the next three */
    rst_claim *claims; /* one for each placement; NULL in a tile that shares none */
    uint64_t *keys;    /* likewise: each claim's in the shared table, or 0 for one that is never shared */
    const char **absent_models;

    uint32_t build_count; /* adopted so far; while unloading, still to go */
    rst_link unfinished;  /* build jobs, oldest first */
    uint32_t handled;     /* placements */
    uint32_t handover_tries;
    rst_link in_line; /* see line.h */
    uint32_t turns_left;
    bool has_queued_to_go, is_unloading;
    uint64_t placements[RST_OUTCOMES];
    roost_tile_report report;
};

extern const rst_kind rst_tile_kind;

/* Checks a map's name and writes it in lower case. */
roost_code rst_map_name_read(char name[RST_MAX_MAP_NAME + 1], const char *given, roost_error *error);
/* The tile's file; with ROOST_NO_TILE, the map's. */
void rst_tile_path(char path[ROOST_MAX_PATH], const char *map, int32_t col, int32_t row);

/* Uses the tile, and starts it if it is new. False when memory is refused. */
bool rst_tile_acquire(roost_streamer *s, const roost_tile *wanted, rst_use *use, rst_task *waiter);
/* A new tile of the host's placements. It takes `copy`, which may be NULL, unless it fails. */
bool rst_tile_place(roost_streamer *s, const roost_tile *wanted, const roost_listing *listing, void *copy,
                    rst_use *use, rst_task *waiter);

/* For a build job that has handled its last placement. */
void rst_tile_finish_build(roost_streamer *s, rst_build *build);

/* The tile kind's job, and its steps of unloading. */
roost_code rst_tile_group(rst_work *work, rst_resource *resource);
bool rst_tile_unload(roost_streamer *s, rst_resource *resource);

/* The step of a build job. */
extern const rst_step rst_build_step;

#endif
