/* A resource is anything that loads, is shared by its users, and is destroyed in steps after the last one
 * goes: a model, a texture, a tile, a job of the host's. All of this belongs to the main thread.
 *
 * No call here frees a resource; only its own later step does. So a step may run a host's callback that
 * releases the very resource it works on, and need only check afterwards whether that is dying. */
#ifndef RST_RESOURCE_H
#define RST_RESOURCE_H

#include "base/log.h"
#include "resources/file_index.h"
#include "tasks/task.h"

typedef struct rst_resources rst_resources;
typedef struct rst_work rst_work;
typedef struct rst_reload rst_reload;
typedef struct rst_reloader rst_reloader;

/* One hold on a resource. Zeroed, it holds none. */
typedef struct rst_use {
    rst_link waiting; /* among the resource's waiters, until it is woken */
    rst_resource *resource;
    rst_task *waiter; /* is woken when the resource settles, and lends it its level */
    bool is_inactive; /* its holder is unused itself, and in the cache */
} rst_use;

/* Which figure of roost_stats counts it. */
typedef enum rst_counter {
    RST_COUNT_OTHER,
    RST_COUNT_TILES,
    RST_COUNT_MODELS,
    RST_COUNT_TEXTURES,
    RST_COUNTERS
} rst_counter;

/* All that differs between resources. Only `name` and `size` are required. */
typedef struct rst_resource_kind {
    const char *name; /* of its job, in spans */
    size_t size;      /* of the struct that starts with the resource */
    rst_counter counter;
    bool is_file;           /* its job reads the file at its path */
    bool is_cached;         /* it stays after its last user, until it is evicted */
    bool is_part;           /* it is found, cached and forgotten only with the whole that depends on it */
    bool is_drawn;          /* it is a texture, or has some */
    bool is_silent;         /* another resource reads the same file, and logs what is wrong with it */
    bool is_unloaded_first; /* its end cancels or frees many others */
    bool runs_once;         /* its job is not tried again after a failure that may pass */
    const rst_reloader *reloader; /* NULL for one that is never reloaded; see reload.h */
    /* Begins the load; without it, the job is submitted. */
    void (*start)(rst_resource *resource);
    /* The job, on a worker. After a failure it holds nothing. */
    roost_code (*load)(rst_work *work, rst_resource *resource);
    /* Goes on after a job that succeeded, with uploads for one; without it, the resource settles. */
    void (*adopt)(rst_resource *resource);
    /* Passes its level on to a slice of its own tasks, from `cursor`. True when that was the last. */
    bool (*reorder)(rst_resource *resource, uint32_t *cursor);
    /* Says what it waits for, when that is neither its job, its task nor a dependency. */
    void (*explain)(const rst_resource *resource, roost_status *status);
    /* Adds itself to an event about it. Unless `is_complete`, it may have been destroyed. */
    void (*fill_event)(const rst_resource *resource, bool is_complete, roost_event *event);
    /* Bytes beside its payload, the renderer's included. */
    size_t (*extra_bytes)(const rst_resource *resource);
    /* One step, which admits itself, of destroying what it made. True when that was the last. */
    bool (*destroy)(rst_resource *resource);
} rst_resource_kind;

typedef enum rst_state {
    RST_LOADING,
    RST_SETTLED, /* loaded or failed */
    RST_DYING,
    RST_EMPTIED,  /* only its dependencies and its memory are left */
    RST_DESTROYED /* only its pins keep the record */
} rst_state;

struct rst_resource {
    rst_async_task async; /* its task also runs the steps of its loading and of its end */
    rst_task notifier;    /* in slices, tells dependencies of its level and waiters of its settling */
    rst_resources *resources;
    void *layer; /* the state of the layer that defines its kind */
    const rst_resource_kind *kind;
    const char *path;
    rst_state state;
    roost_stage stage;
    roost_code code;   /* once settled */
    uint32_t progress; /* in RST_PROGRESS_WHOLE parts */

    rst_link waiters;
    uint32_t waiter_count;
    uint32_t users, active_users;
    uint32_t required_uses;  /* so far; without any, its absence is not logged */
    uint32_t named_requests; /* of the host's, counted while textures are streamed */
    uint32_t pins;           /* keep this record readable, and nothing else */
    rst_use *dependencies;
    uint32_t dependency_count;
    uint32_t notify_cursor, reorder_cursor;

    rst_link unused;    /* in one of the cache's lists */
    rst_file_link file; /* its own path, and then its other files; in the index while the cache finds it */
    size_t cached_bytes;
    uint32_t epoch;
    uint32_t forgets_at_launch;
    uint32_t shortage; /* the room epoch in which it, or a part of it, was refused memory; or 0 */

    rst_link retry; /* see retry.h */
    uint64_t retry_at_ns;
    uint32_t retry_count;

    rst_link in_scan; /* down to `has_lost_file`: see reload.h */
    rst_reload *reload;
    rst_resource *reader; /* pinned: has read its files for it, or since it did; or NULL */
    uint32_t seen_wishes;
    uint32_t admitted_at; /* by the count of admissions: when it took another's place, or 0 */
    uint32_t tried_at;    /* likewise: when its own last successor began */
    uint32_t cut_parts;   /* lost because its files end early; see rst_note_cut */
    bool is_successor;    /* and not yet in its predecessor's place */
    bool is_replaced;
    bool is_outdated;   /* and no successor can be made: its users must ask again */
    bool must_reload;   /* at the next wish, whatever file that names */
    bool has_lost_file; /* one of its files could not be recorded */

    bool is_in_flight;
    bool has_inactive_dependencies;
    bool borrows;            /* its job reads memory of the host's, or of its user's */
    bool is_in_progress;     /* its progress counts towards the streamer's */
    rst_resource *product;   /* what is made from the files that its job reads: itself, as a rule; or NULL */
    rst_task *cancel_waiter; /* is woken when a cancelled job is back */

    /* The worker's while in flight. */
    void *payload; /* one block, freed last */
    rst_saved_message *failure, *warnings;
    rst_file_link *new_files; /* other files that the job looked for */
    bool has_unrecorded_file; /* there was no memory to add one */
    uint32_t job_cut_parts;
    size_t credit; /* bytes reserved for the job's next run */
    size_t need;   /* bytes that it was refused at, or 0 */
    roost_code job_code;
};

#define RST_PROGRESS_WHOLE 65536U

static inline rst_resource *rst_resource_of(rst_task *task)
{
    return RST_OWNER(task, rst_resource, async.task);
}

/* A record spans several cache lines. Asking for all of them at once makes their misses overlap. */
static inline void rst_resource_prefetch(const rst_resource *resource)
{
    enum {
        CACHE_LINE = 64
    };
    for (size_t offset = 0; offset < sizeof *resource; offset += CACHE_LINE)
        rst_prefetch_to_write((const char *)resource + offset);
}

static inline uint8_t rst_resource_level(const rst_resource *resource)
{
    return resource->async.task.entry.level;
}

static inline bool rst_resource_is_dying(const rst_resource *resource)
{
    return resource->state >= RST_DYING;
}

/* Any other failure may pass, so it is not remembered. */
static inline bool rst_is_verdict(roost_code code)
{
    return code == ROOST_OK || (code >= ROOST_NOT_FOUND && code <= ROOST_OVER_LIMIT) || code == ROOST_INVALID;
}

/* A whole lacks what its part lacks. Takes NULL for the part. */
static inline uint32_t rst_shortage_with(uint32_t shortage, const rst_resource *part)
{
    return part && part->shortage && (!shortage || part->shortage < shortage) ? part->shortage : shortage;
}

/* Zeroed, loading, without users and not in the cache; NULL when memory is refused. */
rst_resource *rst_resource_create(rst_resources *resources, const rst_resource_kind *kind, void *layer,
                                  const char *path);
/* On a worker: a part of the job's resource, with its path. After NULL the job returns ROOST_NO_MEMORY. */
rst_resource *rst_part_alloc(rst_work *work, const rst_resource_kind *kind);
/* For one that was never started; frees its payload too. Takes NULL, and returns NULL. */
rst_resource *rst_part_free(rst_work *work, rst_resource *part);
/* Starts it at the level of the whole, which uses it without waiting for it. */
void rst_part_start(rst_resource *part, const rst_resource *whole, rst_use *use);

/* Gives a new resource its first user, and begins to load it. */
void rst_resource_start(rst_resource *resource, rst_use *use, rst_task *waiter);

/* These do nothing to a resource that is dying. */
void rst_resource_continue(rst_resource *resource, const rst_step *step);
void rst_resource_await(rst_resource *resource, const rst_step *step);
void rst_resource_settle(rst_resource *resource, roost_code code);
/* Settles with the error, and logs it. */
void rst_resource_fail(rst_resource *resource, const roost_error *error);
/* After a refusal on the main thread: has its task wait for memory, or fails it. */
void rst_resource_hold_or_fail(rst_resource *resource);
/* For one that fails: what it still waits for would wake it again. */
void rst_resource_drop_dependencies(rst_resource *resource);
void rst_resource_set_progress(rst_resource *resource, uint64_t done, uint64_t total);

/* Takes its progress out of the streamer's, for good. */
void rst_resource_retire_progress(rst_resource *resource);
/* The failure in words, even when there was no memory to keep them. */
void rst_resource_describe(const rst_resource *resource, roost_error *error);

/* Ends one without users: cancels its job, and queues its destruction. */
void rst_resource_kill(rst_resource *resource);
void rst_resource_unpin(rst_resource *resource);

/* Without a waiter, a use neither waits nor lends a level. */
void rst_use_begin(rst_use *use, rst_resource *resource, rst_task *waiter);
/* Takes one that holds nothing, too. */
void rst_use_end(rst_use *use);
/* Has a use without a waiter, or one that no longer waits, hold another resource. */
void rst_use_move(rst_use *use, rst_resource *resource);
/* Right after it began: the file need not exist, unless another user says otherwise. */
void rst_use_make_optional(const rst_use *use);
/* After its waiter's level has changed. */
void rst_use_reorder(rst_use *use);
/* Wakes a slice of a settled resource's waiters, and sees to the rest. */
void rst_wake_waiters(rst_resource *resource);

#endif
