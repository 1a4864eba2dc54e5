/* A resource is anything that loads, is shared by its users, and is destroyed in steps after the last one
 * goes: a model, a texture, a tile, a job of the host's. All of this belongs to the main thread.
 *
 * No call here frees a resource; only its own later step does. So a step may run a host's callback that
 * releases the very resource it works on, and need only check afterwards whether that is dying. */
#ifndef RST_RESOURCE_H
#define RST_RESOURCE_H

#include "core/log.h"
#include "core/task.h"

typedef struct rst_resource rst_resource;
typedef struct rst_work rst_work;

/* One hold on a resource. Zeroed, it holds none. */
typedef struct rst_use {
    rst_link waiting; /* among the resource's waiters, until it is woken */
    rst_resource *resource;
    rst_task *waiter; /* is woken when the resource settles, and lends it its level */
    bool is_dormant;  /* its holder is unused itself, and in the cache */
} rst_use;

/* Which figure of roost_stats counts it. */
typedef enum rst_tally {
    RST_TALLY_OTHER,
    RST_TALLY_TILES,
    RST_TALLY_MODELS,
    RST_TALLY_TEXTURES,
    RST_TALLIES
} rst_tally;

/* What differs between resources. Only `name` and `size` are required. */
typedef struct rst_kind {
    const char *name; /* of its job, in spans; no two are alike */
    size_t size;      /* of the struct that starts with the resource */
    rst_tally tally;
    bool is_file;   /* its job reads the file at its path */
    bool is_cached; /* it stays after its last user, until it is evicted */
    /* Begins the load; without it, the job is submitted. */
    void (*start)(roost_streamer *s, rst_resource *resource);
    /* The job, on a worker. After a failure it holds nothing. */
    roost_code (*load)(rst_work *work, rst_resource *resource);
    /* Goes on after a job that succeeded; without it, the resource settles. */
    void (*loaded)(roost_streamer *s, rst_resource *resource);
    /* Passes its level on to a slice of its own tasks, from `cursor`. True when that was the last. */
    bool (*reorder)(roost_streamer *s, rst_resource *resource, uint32_t *cursor);
    /* Says what it waits for, when that is neither its job, its task nor a dependency. */
    void (*explain)(const roost_streamer *s, const rst_resource *resource, roost_status *status);
    /* Bytes beside its payload, the renderer's included. */
    size_t (*weigh)(const rst_resource *resource);
    /* One step, which admits itself, of destroying what it made. True when that was the last. */
    bool (*dismantle)(roost_streamer *s, rst_resource *resource);
} rst_kind;

typedef enum rst_state {
    RST_LOADING,
    RST_SETTLED,
    RST_DYING,
    RST_DISMANTLED, /* only its dependencies and its memory are left */
    RST_DESTROYED   /* only its pins keep the record */
} rst_state;

struct rst_resource {
    rst_errand errand; /* its task also runs the steps of its loading and of its end */
    rst_task relay;    /* passes news on, in slices: its level to dependencies, its settling to waiters */
    roost_streamer *streamer;
    const rst_kind *kind;
    const char *path;
    rst_state state;
    roost_stage stage;
    roost_code code;   /* once settled */
    uint32_t progress; /* in RST_PROGRESS_WHOLE parts */

    rst_link waiters;
    uint32_t waiter_count;
    uint32_t users, awake_users;
    uint32_t pins; /* keep this record readable, and nothing else */
    rst_use *dependencies;
    uint32_t dependency_count;
    uint32_t relay_cursor, reorder_cursor;

    rst_link idle; /* in one of the cache's lists */
    uint64_t key;
    size_t cached_bytes;
    uint32_t epoch;
    bool is_listed; /* the cache finds it by path */

    bool is_in_flight;
    bool borrows;        /* its job reads the host's memory */
    bool is_in_progress; /* its progress counts towards the streamer's */
    rst_task *mourner;   /* is woken when a cancelled job is back */

    /* The worker's while in flight. */
    void *payload; /* one block, freed last */
    rst_note *failure, *warnings;
    size_t credit; /* bytes reserved for the job's next run */
    size_t need;   /* bytes that it was refused at, or 0 */
    roost_code job_code;
};

#define RST_PROGRESS_WHOLE 65536U

static inline rst_resource *rst_resource_of(rst_task *task)
{
    return RST_OWNER(task, rst_resource, errand.task);
}

static inline uint8_t rst_resource_level(const rst_resource *resource)
{
    return resource->errand.task.entry.level;
}

static inline bool rst_resource_is_dying(const rst_resource *resource)
{
    return resource->state >= RST_DYING;
}

/* Zeroed, loading, unlisted and without users; NULL when memory is refused. */
rst_resource *rst_resource_create(roost_streamer *s, const rst_kind *kind, const char *path);
/* Gives a new resource its first user, and begins to load it. */
void rst_resource_start(roost_streamer *s, rst_resource *resource, rst_use *use, rst_task *waiter);

/* These do nothing to a resource that is dying. */
void rst_resource_continue(roost_streamer *s, rst_resource *resource, const rst_step *step);
void rst_resource_await(roost_streamer *s, rst_resource *resource, const rst_step *step);
void rst_resource_settle(roost_streamer *s, rst_resource *resource, roost_code code);
/* Settles with the error, and logs it. */
void rst_resource_fail(roost_streamer *s, rst_resource *resource, const roost_error *error);
/* After a refusal on the main thread: has its task wait for memory, or fails it. */
void rst_resource_hold_or_fail(roost_streamer *s, rst_resource *resource);
/* For one that fails: what it still waits for would wake it again. */
void rst_resource_drop_dependencies(roost_streamer *s, rst_resource *resource);
void rst_resource_advance(roost_streamer *s, rst_resource *resource, uint64_t done, uint64_t total);

/* Takes its progress out of the streamer's, for good. */
void rst_resource_retire_progress(roost_streamer *s, rst_resource *resource);
/* The failure in words, even when there was no memory to keep them. */
void rst_resource_describe(const rst_resource *resource, roost_error *error);

/* Ends one without users: cancels its job, and queues its destruction. */
void rst_resource_kill(roost_streamer *s, rst_resource *resource);
void rst_resource_unpin(rst_resource *resource);

/* Without a waiter, a use neither waits nor lends a level. */
void rst_use_begin(roost_streamer *s, rst_use *use, rst_resource *resource, rst_task *waiter);
/* Takes one that holds nothing, too. */
void rst_use_end(roost_streamer *s, rst_use *use);
/* After its waiter's level has changed. */
void rst_use_reorder(roost_streamer *s, rst_use *use);
/* Wakes a slice of a settled resource's waiters, and sees to the rest. */
void rst_wake_waiters(roost_streamer *s, rst_resource *resource);

#endif
