/* What a streamer is doing. These calls run on the main thread. Each result belongs to the streamer and is
 * valid until the next call into it; later releases may add fields at the end. */
#ifndef ROOST_STATUS_H
#define ROOST_STATUS_H

#include <roost/request.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of main-thread step, each with permits of its own. */
typedef enum roost_lane {
    ROOST_LANE_MAILBOX = 0,
    ROOST_LANE_UPLOAD = 1,
    ROOST_LANE_BUILD = 2,
    ROOST_LANE_RELEASE = 3
} roost_lane;

#define ROOST_LANE_COUNT 4 /* the values of roost_lane */

/* What holds work up. */
typedef enum roost_wait {
    ROOST_WAIT_NOTHING = 0,
    ROOST_WAIT_FRAME = 1,        /* it is ready, for the next roost_frame */
    ROOST_WAIT_TIME = 2,         /* `budget_ms` */
    ROOST_WAIT_PERMITS = 3,      /* the lane's permits */
    ROOST_WAIT_UPLOAD_BYTES = 4, /* `upload_mb` */
    ROOST_WAIT_RENDERER = 5,     /* a callback answered ROOST_NOT_NOW */
    ROOST_WAIT_WORKER = 6,       /* its job is queued */
    ROOST_WAIT_FILE = 7,         /* a worker is reading or building the named file, or will try it again */
    ROOST_WAIT_MEMORY = 8,       /* `memory_mb` */
    ROOST_WAIT_PROVIDER = 9      /* the animation provider */
} roost_wait;

/* What one frame did. */
typedef struct roost_frame_report {
    double elapsed_ms;                /* by the streamer's clock; 0 for a frame with nothing to do */
    uint32_t steps[ROOST_LANE_COUNT]; /* permits spent, by lane */
    uint64_t uploaded_bytes;
    uint32_t instances; /* placements materialized */
    /* The limit that left ready work undone: time, permits, upload bytes or the renderer; else nothing. */
    roost_wait limit;
    roost_lane limited_lane; /* where that limit was met */
    bool is_settled;         /* nothing is left to load or unload, on any thread */
} roost_frame_report;

/* How far a request has come. */
typedef enum roost_stage {
    ROOST_STAGE_QUEUED = 0,
    ROOST_STAGE_READING = 1,   /* its own file, or its job */
    ROOST_STAGE_UPLOADING = 2, /* a mesh or textures */
    ROOST_STAGE_BUILDING = 3,  /* a tile's models and batches, or a job's finish */
    ROOST_STAGE_COMPLETE = 4,
    ROOST_STAGE_FAILED = 5
} roost_stage;

/* Why a request is not visible yet. */
typedef struct roost_status {
    roost_stage stage;
    float progress;            /* 0 to 1 */
    double waited_ms;          /* from the request until now, or until its event */
    roost_wait waits_for;      /* for a tile: what its oldest unfinished model waits for */
    roost_lane lane;           /* where a ready step waits */
    const char *path;          /* the file that waits, or "" */
    uint32_t complete_content; /* for a tile: the roost_content bits that are complete */
} roost_status;

/* Totals. Those marked "so far" count from roost_create. */
typedef struct roost_stats {
    float progress;            /* 0 to 1, over the requests made since none was pending */
    uint32_t pending_requests; /* without their event yet, the focus's included */
    uint32_t pending_jobs;     /* queued, running, or in the mailbox */
    /* Threads, with ROOST_AUTO resolved. For a host with span callbacks this includes the spare ones, so that
     * no span's `thread` is above it. */
    uint32_t workers;
    uint32_t tiles, models, textures;  /* held now: loading, in use, cached or remembered as failed */
    uint32_t batches;                  /* of every kind, terrain and water too, now */
    roost_placement_counts placements; /* in the scene now; one that tiles share counts once */
    uint64_t memory_bytes;             /* counted against `memory_mb` */
    uint64_t peak_memory_bytes;        /* so far */
    uint64_t cache_bytes;              /* counted against `cache_mb` */
    uint64_t allocations;              /* so far */
    uint64_t loads;                    /* so far: jobs that read a tile, building, model or texture */
    uint64_t cache_hits;               /* so far: wishes that something already held met */
    uint64_t uploaded_bytes;           /* so far */
    roost_placement_counts buildings;  /* in the scene now, for a host that asks for buildings */
    uint64_t texture_bytes;            /* of streamed textures, in the renderer now */
    uint32_t pending_textures;         /* streamed ones that are still to gain or lose detail */
    uint32_t spare_workers; /* those that start only while reads are slow, with ROOST_AUTO resolved */
} roost_stats;

/* NULL for a stale handle. */
ROOST_API const roost_status *roost_get_status(roost_streamer *streamer, roost_request request);

/* Takes constant time. */
ROOST_API const roost_stats *roost_get_stats(roost_streamer *streamer);

/* A wait in words, such as "a worker". Any thread; the string is static. */
ROOST_API const char *roost_wait_name(roost_wait wait);

#ifdef __cplusplus
}
#endif

#endif
