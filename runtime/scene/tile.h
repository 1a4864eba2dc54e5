/* A tile: its file, its buildings' doodads, its placements grouped on a worker, then one build job for
 * each model. tiles/ loads and unloads it. */
#ifndef RST_TILE_H
#define RST_TILE_H

#include "scene/scene.h"

#include <roost/m2/world.h>

#define RST_MAX_MAP_NAME 200 /* bytes; it stands twice in a tile's path */

typedef struct rst_build_job rst_build_job;
typedef struct rst_claim rst_claim;

typedef struct rst_tile {
    rst_resource resource; /* its dependencies are its file, and then its buildings */
    roost_tile info;
    char map[RST_MAX_MAP_NAME + 1];
    uint64_t map_key;
    rst_use file;
    roost_listing listing; /* borrowed, until it is grouped */
    void *copy;            /* holds the host's placements until then */

    /* The worker makes these. */
    rst_grouping *grouping;
    rst_build_job *jobs;  /* one block with the next three */
    rst_claim *claims;    /* one for each placement; NULL in a tile that shares none */
    uint64_t *claim_keys; /* likewise: each one's in the shared table, or 0 for one that is never shared */
    const char **absent_models;
    uint32_t doodad_shortage; /* for the resource's `shortage` */

    uint32_t job_count;  /* queued so far; while unloading, still to go */
    rst_link unfinished; /* build jobs, oldest first */
    uint32_t handled;    /* placements */
    uint32_t handover_tries;
    rst_link at_barrier; /* this and the next two: see sharing/unload_barrier.h */
    uint32_t turns_left;
    bool has_reached_barrier;
    bool is_unloading;
    uint64_t placements[RST_OUTCOMES];
    roost_tile_report report;
} rst_tile;

#endif
