/* The streamer: create one, ask it for things, and call roost_frame once a frame.
 *
 * "The main thread" is whichever one thread the host uses for a streamer, and a process may have several
 * streamers. Every call that takes one belongs to that thread unless it says otherwise, and only
 * roost_destroy takes NULL. */
#ifndef ROOST_STREAMER_H
#define ROOST_STREAMER_H

#include <roost/settings.h>
#include <roost/status.h>
#include <roost/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How much a message matters. */
typedef enum roost_log_level {
    ROOST_LOG_ERROR = 0,   /* a file or request failed */
    ROOST_LOG_WARNING = 1, /* a part of one was lost */
    ROOST_LOG_DEBUG = 2    /* a diagnostic record, with the `debug` setting */
} roost_log_level;

/* A line for the log, valid for the call. Later releases may add fields at the end. */
typedef struct roost_message {
    roost_log_level level;
    roost_code code;
    const char *path; /* what was being loaded, or "" */
    const char *text; /* "file: field: cause", one line of printable UTF-8 */
} roost_message;

/* A stretch of work, for a profiler; valid for the call. Later releases may add fields at the end. */
typedef struct roost_span {
    const char *name; /* static: "frame", a lane's name for a step, or the kind of a job */
    const char *path; /* what a job or step works on, or "" */
    uint32_t thread;  /* 0 on the main thread and in roost_run_jobs; workers count from 1 */
} roost_span;

/* Memory from the host instead of mimalloc. Called from any thread, several at once, and for as long as
 * the host retains a model. */
typedef struct roost_allocator {
    size_t size; /* sizeof(roost_allocator) */
    void *user;
    void *(*alloc)(void *user, size_t size); /* aligned to 16 bytes, or NULL */
    void (*free)(void *user, void *block, size_t size);
} roost_allocator;

/* Everything is optional but `size`, and is copied. Callbacks run on the main thread, under the rules of
 * roost_renderer, except where one says otherwise. */
typedef struct roost_desc {
    size_t size; /* sizeof(roost_desc) */
    /* Extracted folders, MPQ archives or a game's Data folder; a later one overrides an earlier one. */
    const char *const *data_paths;
    size_t data_path_count;
    const roost_source *source; /* asked before the data paths */
    const roost_settings *settings;
    const roost_renderer *renderer;
    const roost_animation_provider *provider;
    const roost_allocator *allocator;

    void *user; /* for the callbacks below */
    void (*on_event)(void *user, const roost_event *event);
    void (*on_log)(void *user, const roost_message *message);
    /* Overrules `animate` and `animate_deny`, whose verdict is `by_settings`. Asked per model and tile. */
    bool (*should_animate)(void *user, const char *path, bool by_settings);
    /* Asked before a model loads: true keeps its geometry in memory after upload, as its `mesh`. */
    bool (*keep_mesh)(void *user, const char *path);
    roost_file_resolver resolve_file_id;
    /* Nanoseconds that never run backwards, in place of the system's monotonic clock. */
    uint64_t (*clock_ns)(void *user);
    /* Called from any thread when roost_frame has something to do, once until that frame has run. Only
     * signal the main thread from it: do not call into Roost. See also roost_wake_fd. */
    void (*on_wake)(void *user);
    /* With `workers` 0: a frame has queued `count` more jobs for roost_run_jobs. */
    void (*on_jobs)(void *user, uint32_t count);
    /* Called in nested pairs on the thread that does the work, workers too. Give both or neither. */
    void (*span_begin)(void *user, const roost_span *span);
    void (*span_end)(void *user, const roost_span *span);

    /* What tiles bring, as roost_content bits. With 0 they bring models, and send no content events. */
    uint32_t content;
    /* Keeps heights, liquid levels and collision trees in memory, for roost_get_world and the queries of
     * terrain, liquids and buildings. */
    bool keep_queries;
    /* Has workers index every tile's placements by their identity, for roost/edit.h. */
    bool editable;
    bool reserved[2]; /* false */
} roost_desc;

/* Where the camera is, in the axes of `up_axis`. */
typedef struct roost_focus_desc {
    size_t size;       /* sizeof(roost_focus_desc) */
    const char *map;   /* the name of its folder in World/Maps */
    float position[3]; /* yards */
    float velocity[3]; /* yards a second */
} roost_focus_desc;

/* Starts the workers. It touches no file: a wrong data path fails the first request, with the cause. */
ROOST_API roost_code roost_create(const roost_desc *desc, roost_streamer **streamer, roost_error *error);

/* Cancels what is pending, with its events; waits for jobs that are running; destroys all that the
 * renderer was given. No other thread may be in roost_run_jobs. Takes NULL. Returns the bytes that Roost
 * still holds, which is 0 unless the host retains something. */
ROOST_API uint64_t roost_destroy(roost_streamer *streamer);

/* Does as much main-thread work as the budget allows, and at least one step if any is ready. It never
 * reads a file or waits. The report is valid until the next frame. */
ROOST_API const roost_frame_report *roost_frame(roost_streamer *streamer);

/* The same, with this frame's own `budget_ms`. At 0 or less it does one step, so a host may pass whatever
 * time is left; INFINITY is no limit. */
ROOST_API const roost_frame_report *roost_frame_within(roost_streamer *streamer, double budget_ms);

/* Blocks, ignoring the budget, until nothing is left to load or unload; with `workers` 0 it runs the jobs.
 * Returns ROOST_NOT_NOW after `timeout_ms` (ROOST_OFF for none), when the renderer says so or a job's
 * `finish` asks for the next frame, or when only the provider can let work go on: call it again then. */
ROOST_API roost_code roost_finish(roost_streamer *streamer, double timeout_ms);

/* Has Roost request and release the tiles round a camera, nearest first. Call it every frame; it takes
 * constant time. NULL ends the focus and releases its tiles. */
ROOST_API roost_code roost_focus(roost_streamer *streamer, const roost_focus_desc *focus, roost_error *error);

/* Replaces the settings. If one is out of range, or a fixed one differs, nothing changes. */
ROOST_API roost_code roost_configure(roost_streamer *streamer, const roost_settings *settings,
                                     roost_error *error);

/* Drops what Roost remembers of a file and all that was made from it, good or bad, so that the next request
 * reads it again; NULL stands for every file. Archives that have changed are opened anew. What is in use
 * stays as it is until it is released. The focus tries its failed tiles again, and follows a changed list of
 * tiles. */
ROOST_API roost_code roost_forget(roost_streamer *streamer, const char *path, roost_error *error);

/* Reads a file again, or with NULL every file that has changed, and replaces all that was made from it while
 * that is in use. The call only records the wish. The old stays on show until the new is complete, and for
 * good if the file is broken. Batches are replaced within one step, and tiles keep their requests. See
 * ROOST_EVENT_RELOADED and ROOST_EVENT_OUTDATED. After an archive has changed, pass NULL. */
ROOST_API roost_code roost_reload(roost_streamer *streamer, const char *path, roost_error *error);

/* What the tiles of `map`, and the host's own without a map, have completed so far, for queries on any
 * thread; NULL stands for every map. It needs `keep_queries`, and takes time in proportion to the tiles. The
 * world never changes, so take a new one after a content event or a release. Give it to roost_world_release.
 */
ROOST_API roost_code roost_get_world(roost_streamer *streamer, const char *map, const roost_world **world,
                                     roost_error *error);

/* Empties the cache, over the next frames. */
ROOST_API void roost_trim(roost_streamer *streamer);

/* Tells Roost that the animation provider has an answer for `path`. Main thread. */
ROOST_API void roost_notify_provider(roost_streamer *streamer, const char *path);

/* Runs up to `limit` queued jobs, most urgent first, and returns how many it ran. For `workers` 0.
 * Any thread, several at once. */
ROOST_API uint32_t roost_run_jobs(roost_streamer *streamer, uint32_t limit);

/* For a host without a frame loop: a descriptor that is readable whenever roost_frame has something to do.
 * Poll it, with uv_poll_t for one; never read or close it, and stop polling before roost_destroy. A pose
 * or prefetch that answers ROOST_NOT_NOW signals neither this nor `on_wake`: follow it with a frame. It
 * stays readable while the renderer answers ROOST_NOT_NOW, a job's `finish` ROOST_NEXT_FRAME, or a provider
 * has to be polled. On Windows it is -1. */
ROOST_API int roost_wake_fd(roost_streamer *streamer);

/* The same on Windows: the HANDLE of an event, for WaitForMultipleObjects and the like. Never set, reset or
 * close it. Elsewhere it is NULL. */
ROOST_API void *roost_wake_handle(roost_streamer *streamer);

/* Waits for that descriptor or handle, on any system, and does no work. Returns whether roost_frame has
 * something to do. A negative timeout is none; a signal may end the wait early. From a callback it returns
 * false at once. */
ROOST_API bool roost_await_work(roost_streamer *streamer, double timeout_ms);

#ifdef __cplusplus
}
#endif

#endif
