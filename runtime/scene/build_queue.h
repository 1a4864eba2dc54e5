/* The build queue: the build jobs, their order and their cursors. Jobs wait in the `build` lane by level, and
 * then first in, first out. One that must wait for an asset is parked until that has settled. */
#ifndef RST_BUILD_QUEUE_H
#define RST_BUILD_QUEUE_H

#include "scene/batch.h"

/* What a build job makes batches of. */
typedef struct rst_build_job_kind {
    rst_content content;
    bool has_placements; /* otherwise it is one job for the whole tile */
    bool is_counted;     /* in roost_placement_counts */
    /* Decides about the next slice, and then builds it or has the job wait. */
    void (*dispatch)(rst_build_job *job);
    /* For a kind that holds a model or a building: what its batches are to be, after that has been exchanged.
     * ROOST_NOT_NOW while `imported` is pending, or ROOST_NO_MEMORY. */
    roost_code (*replan)(rst_build_job *job, rst_batch_plan *plan);
} rst_build_job_kind;

/* One model or one building in one tile, or the tile's terrain or water. */
struct rst_build_job {
    rst_task task;
    rst_link unfinished;
    const rst_build_job_kind *kind;
    rst_scene *scene;
    rst_tile *tile;
    const rst_group *group;
    rst_claim *claims; /* one for each of its placements, or NULL */
    rst_use asset, imported;
    rst_use building;    /* only while its next doodads wait for that */
    rst_batch_plan plan; /* of its last slice */
    rst_batch *batches;
    rst_batch *late_batches; /* handed over, and still to be created */
    uint32_t cursor;         /* placements handled; while unloading, those that may still stand by */
    uint32_t serial;         /* of its next batch */
    uint32_t standby_count;
    uint32_t lost_count; /* failed for want of memory, and in no batch */
    bool is_classified;  /* the next two are set */
    bool is_native_candidate, is_imported_candidate;
    bool has_had_turn; /* see sharing/unload_barrier.h */
    bool has_given_up; /* for want of memory, perhaps while its asset is still loading */
    bool has_losses;   /* some placement is missing or failed */
};

static inline bool rst_build_job_is_done(const rst_build_job *job)
{
    return job->cursor == job->group->count;
}

/* The job of the building that a placement is a doodad of. NULL for any other, and unless the host asks for
 * buildings. */
static inline rst_build_job *rst_parent_job(const rst_build_job *job, uint32_t index)
{
    const uint32_t *parents = job->tile->grouping->parents;
    uint32_t parent = parents ? parents[job->group->first + index] : RST_NO_PARENT;
    return parent == RST_NO_PARENT ? NULL : &job->tile->jobs[parent];
}

/* What a building's job has loaded. NULL for any other job, and for none. */
const roost_building_asset *rst_building_asset_of(const rst_build_job *job);

/* Queues the job at its tile's level, for the step that its task has. */
void rst_build_queue_add(rst_build_job *job);
/* Sends it to the back, parked until what it waits for has settled. */
void rst_build_queue_rotate(rst_build_job *job);
/* After its tile's level has changed. */
void rst_build_queue_reorder(rst_build_job *job);
/* Moves its cursor. Past its last placement the job leaves the queue, and its tile is reviewed. */
void rst_build_queue_advance(rst_build_job *job, uint32_t count);
/* For a job without batches, as its tile goes. */
void rst_build_queue_drop(rst_build_job *job);

/* Has the job create a batch of claims that it owns, as soon as the renderer takes it. */
void rst_build_job_add_late(rst_build_job *job, rst_batch *batch);

/* Counts placements in the tile's report. */
void rst_build_job_count(rst_build_job *job, rst_outcome outcome, uint32_t count);
/* Counts placements that no batch holds as failed in the scene, until the job is dropped. */
void rst_build_job_lose(rst_build_job *job, uint32_t count);

#endif
