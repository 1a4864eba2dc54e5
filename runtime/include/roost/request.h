/* Asking for tiles, models, textures and jobs, and hearing how they ended. */
#ifndef ROOST_REQUEST_H
#define ROOST_REQUEST_H

#include <roost/map.h>
#include <roost/renderer.h>
#include <roost/source.h>

#ifdef __cplusplus
extern "C" {
#endif

/* See roost/streamer.h. */
typedef struct roost_streamer roost_streamer;

/* A generational handle: 0 is none, and a released one is refused for ever after. */
typedef struct roost_request {
    uint64_t id;
} roost_request;

/* Higher priorities go first; values outside this range are clamped. Requests default to 0, and the
 * focus gives its tiles -1 (nearest) to -100. */
#define ROOST_PRIORITY_MIN (-100)
#define ROOST_PRIORITY_MAX 100

#define ROOST_MAX_REQUESTS 1048576U /* not yet released, in one streamer */

/* What an event says. Ignore types that you do not know. */
typedef enum roost_event_type {
    /* Each request that the host made gets exactly one of these three. */
    ROOST_EVENT_COMPLETE = 0,
    ROOST_EVENT_FAILED = 1,
    ROOST_EVENT_CANCELLED = 2,
    /* A tile of the focus is wanted; then complete or failed, unless it is left first; then released. */
    ROOST_EVENT_TILE_WANTED = 3,
    ROOST_EVENT_TILE_COMPLETE = 4,
    ROOST_EVENT_TILE_FAILED = 5,
    ROOST_EVENT_TILE_RELEASED = 6,
    /* The focus's map did not load: the message lists the maps that there are. */
    ROOST_EVENT_FOCUS_FAILED = 7,
    /* Only for a host that sets `content`: one kind of a tile's content has all been handed over, or has
     * failed. It comes once for each tile and kind, before the tile completes, and has no request or `user`.
     */
    ROOST_EVENT_CONTENT_COMPLETE = 8,
    /* These two come only after roost_reload, or with `watch`. The model, texture or building at `path`, or
     * the `tile`, was made anew: whatever the host has retained of it is an older one, and a tile's `report`
     * takes the place of its last. With another code than ROOST_OK the old one stays, and `message` says why.
     * It has no request or `user`. */
    ROOST_EVENT_RELOADED = 9,
    /* There is a newer one of what this request asked for, which Roost cannot put in its place. What the
     * request was given stays valid until it is released: ask again, and release this one when the new one is
     * complete. It comes at most once for a request, after its COMPLETE or FAILED. */
    ROOST_EVENT_OUTDATED = 10,
    /* With `editable` and `keep_queries`: queries now see edits to this `tile`, so take a new world. It has
     * no request or `user`. */
    ROOST_EVENT_QUERIES_CHANGED = 11
} roost_event_type;

/* Placements by what became of them. Buildings are not counted, and their doodads are. */
typedef struct roost_placement_counts {
    uint64_t materialized;
    uint64_t missing; /* no such model */
    uint64_t empty;   /* a model without triangles */
    uint64_t failed;  /* any other cause */
} roost_placement_counts;

/* How a tile turned out. Later releases may add fields at the end. */
typedef struct roost_tile_report {
    roost_placement_counts placements; /* all that it lists, whichever tile draws them */
    const char *const *absent_models;  /* the paths of those that are missing or failed */
    uint32_t absent_model_count;
    uint32_t failed_content;          /* roost_content bits: kinds that the file or the renderer lost whole */
    roost_placement_counts buildings; /* for a host that asks for buildings; none counts as empty */
} roost_tile_report;

/* Valid for the call. The fields from `report` on are set on completion, according to what was asked for, and
 * stay valid until the request is released. Later releases may add fields at the end. */
typedef struct roost_event {
    roost_event_type type;
    roost_code code;        /* ROOST_OK, ROOST_CANCELLED, or the failure */
    const char *message;    /* the failure's file, field and cause; otherwise "" */
    roost_request request;  /* the focus's own requests serve for roost_get_status only */
    void *user;             /* the request's */
    const char *path;       /* what was asked for */
    const roost_tile *tile; /* in every event about a tile */
    const roost_tile_report *report;
    const roost_asset *asset;
    roost_object texture;
    const roost_texture *pixels;
    void *job_result; /* see roost_job_set_result */
    const roost_building_asset *building;
    const roost_map *map;
    const roost_map_list *map_list;
    roost_content content; /* of ROOST_EVENT_CONTENT_COMPLETE */
} roost_event;

/* In every *_desc, set `size` to the struct's sizeof; a field left zero has its default. Roost copies what
 * it needs before the call returns, except where a field says otherwise. */

/* A tile of a map. Requests for one tile, the focus's too, share it, and it stays until the last goes. */
typedef struct roost_tile_desc {
    size_t size;
    const char *map;  /* the name of its folder in World/Maps */
    int32_t col, row; /* 0 to 63; both ROOST_NO_TILE for the building of a map without terrain */
    int32_t priority;
    void *user;
} roost_tile_desc;

/* A tile of the host's own placements, in the game's axes as in a listing, whatever `up_axis` is. */
typedef struct roost_placements_desc {
    size_t size;
    const char *const *model_paths;
    const roost_placement *placements;
    uint32_t model_path_count;
    uint32_t placement_count;
    const char *map; /* optional: tiles of one map share placements whose origin is not the host */
    int32_t priority;
    /* The arrays and their strings stay valid until the request's event, so the call need not copy them
     * and takes constant time. Use it for large tiles. */
    bool borrow;
    void *user;
    /* Buildings, which bring their doodads. Those of one whose origin is the host have that origin too. */
    const char *const *building_paths;
    const roost_placement *buildings;
    uint32_t building_path_count;
    uint32_t building_count;
} roost_placements_desc;

/* A model, uploaded with its textures but not placed. */
typedef struct roost_model_desc {
    size_t size;
    const char *path;
    int32_t priority;
    bool all_sequences; /* also wait for its .anim files, which otherwise load on first use */
    void *user;
} roost_model_desc;

/* A building, uploaded as a tile's would be but not placed, and without its doodads' models. */
typedef struct roost_building_desc {
    size_t size;
    const char *path; /* of its root */
    int32_t priority;
    void *user;
} roost_building_desc;

/* A texture. */
typedef struct roost_texture_desc {
    size_t size;
    const char *path;
    int32_t priority;
    bool pixels; /* give RGBA pixels in memory, instead of uploading it */
    void *user;
} roost_texture_desc;

/* A job of the host's, as its `run` sees it. Valid for that call, on that thread. */
typedef struct roost_job roost_job;

/* Work of the host's own, such as sound, on Roost's pool and within its budget. Neither callback runs
 * after the request's event, so that is the place to free what `user` points to. */
typedef struct roost_job_desc {
    size_t size;
    const char *name; /* optional: for messages, status and traces */
    /* On a worker. Any code but ROOST_OK fails the request, with `error->message` if it was filled. After
     * Roost refused it memory, return ROOST_NO_MEMORY: its blocks are freed, and it runs again from the
     * start when there is room. */
    roost_code (*run)(void *user, roost_job *job, roost_error *error);
    /* Optional; on the main thread after `run`, as one `build` step. Keep it short, and return
     * ROOST_NOT_NOW for another step, which may come in the same frame. While you wait for something,
     * such as the GPU, return ROOST_NEXT_FRAME instead. Other codes end the request. */
    roost_code (*finish)(void *user, void *result);
    int32_t priority;
    void *user;
} roost_job_desc;

/* The request calls run on the main thread and only record the wish; roost_frame does the rest. Every
 * request must be released, however it ended. `request` may be NULL to keep it until roost_destroy. A call
 * that fails sets `*request` to none, and no event follows. */
ROOST_API roost_code roost_request_tile(roost_streamer *streamer, const roost_tile_desc *desc,
                                        roost_request *request, roost_error *error);
ROOST_API roost_code roost_request_placements(roost_streamer *streamer, const roost_placements_desc *desc,
                                              roost_request *request, roost_error *error);
ROOST_API roost_code roost_request_model(roost_streamer *streamer, const roost_model_desc *desc,
                                         roost_request *request, roost_error *error);
ROOST_API roost_code roost_request_building(roost_streamer *streamer, const roost_building_desc *desc,
                                            roost_request *request, roost_error *error);
ROOST_API roost_code roost_request_texture(roost_streamer *streamer, const roost_texture_desc *desc,
                                           roost_request *request, roost_error *error);
ROOST_API roost_code roost_request_job(roost_streamer *streamer, const roost_job_desc *desc,
                                       roost_request *request, roost_error *error);

/* Gives a request up, without waiting. If its event has not come yet, it is cancelled and the event will
 * say so. What it showed is unloaded in later steps. ROOST_INVALID for a stale handle. Main thread. */
ROOST_API roost_code roost_release(roost_streamer *streamer, roost_request request);

/* Reorders a request's remaining work. ROOST_INVALID for a stale handle. Main thread. */
ROOST_API roost_code roost_set_priority(roost_streamer *streamer, roost_request request, int32_t priority);

/* Call this every 100 us or so in a long job: it yields to the host's threads, and returns false once the
 * job is cancelled, which should then return ROOST_CANCELLED. */
ROOST_API bool roost_job_proceed(roost_job *job);

/* Memory counted against `memory_mb`, aligned to 16 bytes, or NULL. Roost frees it when the request is
 * released or fails. */
ROOST_API void *roost_job_alloc(roost_job *job, size_t size);

/* Frees early what roost_job_alloc or roost_job_read gave this job. Takes NULL. */
ROOST_API void roost_job_free(roost_job *job, void *block);

/* Reads a whole file from the streamer's sources, into memory like that of roost_job_alloc. */
ROOST_API roost_code roost_job_read(roost_job *job, const char *path, void **bytes, size_t *size,
                                    roost_error *error);

/* Visits every file under `folder` ("" for all). A file that several sources hold comes once for each. */
ROOST_API roost_code roost_job_list(roost_job *job, const char *folder, roost_path_visitor visit,
                                    void *visitor_user, roost_error *error);

/* Sets the pointer that `finish` and the completion event receive. */
ROOST_API void roost_job_set_result(roost_job *job, void *result);

#ifdef __cplusplus
}
#endif

#endif
