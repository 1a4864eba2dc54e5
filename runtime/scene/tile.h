/* A tile: its file, its buildings' doodads, its placements grouped on a worker, then one build job for
 * each model and each building. tiles/ loads and unloads it. */
#ifndef RST_TILE_H
#define RST_TILE_H

#include "scene/scene.h"

#include <roost/m2/world.h>

#include <string.h>

#define RST_MAX_MAP_NAME 200 /* bytes; it stands twice in a tile's path */

typedef struct rst_build_job rst_build_job;
typedef struct rst_claim rst_claim;

/* See reload/refresh.c. Zeroed, it is idle. */
typedef struct rst_refresh {
    rst_task task;
    rst_build_job *subject; /* has moved on to a newer asset */
    rst_use old;            /* the one that it had */
    rst_build_job *job;     /* whose batches are being walked, or NULL */
    /* The link to the next of those. New batches are put there, so that none is missed. */
    struct rst_batch **cursor;
    rst_use awaited; /* the provider's answer, or new colliders */
    uint32_t next_job, tries;
    uint32_t stamp;            /* counts subjects */
    uint32_t admissions;       /* that the last refresh has dealt with */
    uint32_t outdated_content; /* roost_content bits whose colliders are old */
    bool is_under_way, is_stopped, has_changed;
} rst_refresh;

typedef struct rst_tile {
    rst_resource resource; /* its dependencies are its file, and then its buildings */
    roost_tile info;
    char map[RST_MAX_MAP_NAME + 1];
    uint64_t map_key;
    rst_link in_scene;
    /* Set in a tile that the host never hears of: it draws what edits have brought to the one whose `info` it
     * has. */
    struct rst_overlay *overlay;
    rst_use file;          /* until it is grouped; with terrain or water, to the end */
    roost_listing listing; /* borrowed, until it is grouped */
    void *copy;            /* holds the host's placements until then */

    /* The worker makes these. */
    rst_grouping *grouping;
    rst_build_job *jobs;  /* one block with the next three */
    rst_claim *claims;    /* one for each placement; NULL in a tile that shares none */
    uint64_t *claim_keys; /* likewise: each one's in the shared table, or 0 for one that is never shared */
    const char **absent_models;
    struct rst_tile_index *index; /* NULL unless the streamer is editable */
    bool is_listing_lost;
    uint32_t doodad_shortage; /* for the resource's `shortage` */

    /* By content, a job for the whole tile that follows the others: its terrain, its water, or what queries
     * need. One without a kind is none. NULL for a host that needs none of them. */
    rst_build_job *whole_jobs;
    rst_group whole; /* what those have in place of placements */

    bool has_ground; /* its file is an rst_tile_file */
    bool has_file, is_grouped;
    bool has_terrain; /* the renderer has it */
    uint32_t jobs_left[RST_CONTENTS];
    uint32_t complete_content; /* roost_content bits */
    uint32_t job_count;        /* queued so far; while unloading, still to go */
    rst_link unfinished;       /* build jobs, oldest first */
    uint32_t handled;          /* placements */
    uint32_t detail_cursor;    /* jobs that the pass has measured */
    uint32_t handover_tries;
    uint32_t frames_stayed; /* since it was released, for edits */
    rst_link at_barrier;    /* this and the next two: see sharing/unload_barrier.h */
    uint32_t turns_left;
    bool has_reached_barrier;
    bool is_unloading;
    uint64_t placements[RST_CONTENTS][RST_OUTCOMES];
    roost_tile_report report;

    rst_refresh refresh;
    struct rst_tile *predecessor, *successor; /* in a reload, until either has been unloaded; or NULL */
} rst_tile;

/* Whether a reload is about to put another in its place. */
static inline bool rst_tile_is_outgoing(const rst_tile *tile)
{
    return tile->successor && !rst_resource_is_dying(&tile->successor->resource);
}

static inline uint64_t rst_map_key(const rst_scene *scene, const char *map)
{
    return rst_hash(map, strlen(map), scene->base->seed);
}

static inline bool rst_are_same_transform(const roost_transform *a, const roost_transform *b)
{
    bool is_same = true;
    for (unsigned i = 0; i < 12; i++)
        is_same &= a->m[i] == b->m[i];
    return is_same;
}

/* After a job has ended or all have been queued: goes on to what comes next, and sends content events. */
void rst_tile_review(rst_tile *tile);

#endif
