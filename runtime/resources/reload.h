/* Reloading what is in use. A wish names a file, and a scan then visits every resource that can be reloaded.
 * One that is outdated gets a successor: a new resource of its kind and path, which no find returns while it
 * loads. If that turns out well it takes the old one's place in the cache, and the old one is *replaced*: it
 * stays whole for its users, and leads them to the newer one. Resources that depend on it are outdated in
 * turn. */
#ifndef RST_RELOAD_H
#define RST_RELOAD_H

#include "resources/resource.h"

#define RST_WISHES_REMEMBERED 64U /* what has missed more has its files compared instead */
#define RST_EVERY_FILE 0U         /* as a key */

/* What a resource needs, by rising effort. */
typedef enum rst_reload_need {
    RST_NEEDS_NOTHING,
    RST_NEEDS_CHECK, /* a worker compares the versions of its files */
    RST_NEEDS_SUCCESSOR
} rst_reload_need;

/* One resource's reload. It lives while that is under way, and from a replacement to the resource's end. */
struct rst_reload {
    rst_task task;
    rst_resource *old;
    rst_use awaited;     /* the check or the successor; once replaced, the newer one */
    rst_use extra;       /* for `approve` */
    uint32_t wish_count; /* when it began */
    bool is_checking;
};

/* How a kind of resource is reloaded. All of it is optional. */
struct rst_reloader {
    bool is_announced; /* the host knows such resources, and hears of each new one */
    /* Has the last word on what a settled resource needs. It may put the answer off by returning nothing, if
     * it sets `*is_put_off` and calls rst_reload_revisit later. */
    rst_reload_need (*review)(rst_resource *resource, rst_reload_need need, bool *is_put_off);
    /* Gives a successor what its path does not say, before it starts. */
    void (*inherit)(rst_resource *successor, rst_resource *old);
    /* For a successor that has loaded: a failure keeps the old. ROOST_NOT_NOW after it has begun `extra`. */
    roost_code (*approve)(rst_reload *reload, roost_error *error);
    /* For one that is approved. True if the old one has taken over its content, and stays. It may end with a
     * callback of the host's. */
    bool (*swap)(rst_resource *successor, rst_resource *old);
};

/* For a kind that needs nothing special. */
extern const rst_reloader rst_plain_reloader, rst_announced_reloader;

typedef struct rst_reloads {
    rst_link visited, unvisited; /* between them, every living resource with a reloader */
    rst_task scan;
    struct {
        uint64_t key;
        bool is_forced;
    } wishes[RST_WISHES_REMEMBERED];
    uint32_t wish_count;
    uint32_t admissions;  /* of successors, so far */
    uint32_t check_count; /* under way */
    /* Hears that some resource was replaced. It only queues steps. */
    void (*on_replaced)(void *user);
    void *user;
} rst_reloads;

/* Reloads what was made from a file: in any case if `is_forced`, and otherwise if that has changed. */
void rst_reload_wish(rst_resources *resources, uint64_t key, bool is_forced);
/* What the wishes that it has not seen yet ask of it. */
rst_reload_need rst_reload_need_of(const rst_resource *resource);
/* Has the scan come by again, unless there has never been a wish. */
void rst_reload_revisit(rst_resource *resource);
void rst_reload_revisit_all(rst_resources *resources);

/* Begins a check or a successor. False when memory is refused. */
bool rst_reload_begin(rst_resource *resource, rst_reload_need need);
/* For one that can have no successor: it stays as it is, and its users are told to ask for it again. */
void rst_reload_leave_to_users(rst_resource *resource);
/* Gives up what is under way, and lets go of the newer one. */
void rst_reload_cancel(rst_resource *resource);
/* Sends ROOST_EVENT_RELOADED. `failure` is NULL unless the old one stays. */
void rst_reload_announce(const rst_resource *resource, const roost_error *failure);

/* The last of those that have replaced it, or itself. */
static inline rst_resource *rst_newest(rst_resource *resource)
{
    while (resource->is_replaced && resource->reload && resource->reload->awaited.resource)
        resource = resource->reload->awaited.resource;
    return resource;
}

/* Whether what it was made from, which may be NULL, has been replaced since it was last tried anew. */
static inline bool rst_is_outdated_by(const rst_resource *resource, rst_resource *source)
{
    return source && source->is_replaced && rst_newest(source)->admitted_at > resource->tried_at;
}

/* From now on, the files of `reader` count as the resource's own, at the versions that it met. */
void rst_reload_set_reader(rst_resource *resource, rst_resource *reader);

/* The first of the files that it was last read from, or NULL for one that has none. */
static inline const rst_file_link *rst_files_of(const rst_resource *resource)
{
    const rst_resource *reader = resource->reader ? resource->reader : resource;
    return reader->kind->is_file ? &reader->file : NULL;
}

/* Starts a job that compares the versions of its files. False when memory is refused. */
bool rst_version_check_start(rst_resource *subject, rst_use *use, rst_task *waiter);
/* Once that has settled. A check that has failed counts as a change. */
bool rst_version_check_found_change(const rst_resource *check);

#endif
