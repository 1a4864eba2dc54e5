/* The state of this layer, and all of its calls. */
#ifndef RST_RESOURCES_H
#define RST_RESOURCES_H

#include "files/files.h"
#include "resources/cache.h"
#include "resources/pressure.h"
#include "resources/reload.h"
#include "resources/retry.h"
#include "resources/work.h"
#include "tasks/deferred_free.h"

struct rst_resources {
    rst_base *base;
    rst_tasks *tasks;
    rst_files *files;
    rst_file_index index;
    rst_cache cache;
    rst_pressure pressure;
    rst_retries retries;
    rst_reloads reloads;
    uint32_t counts[RST_COUNTERS];
    uint32_t pending_jobs;
    uint64_t loads, cache_hits;
    uint64_t partial_progress; /* of the tiles that are loading, in RST_PROGRESS_WHOLE parts each */
};

/* Whether the host has ever asked for a reload. Until then, nothing is done about them. */
static inline bool rst_has_reloads(const rst_resources *resources)
{
    return resources->reloads.wish_count > 0;
}

void rst_resources_init(rst_resources *resources, rst_tasks *tasks, rst_files *files);

/* Fills in what a queued task waits for. False, with nothing changed, for one that is parked. */
bool rst_explain_task(const rst_resources *resources, const rst_task *task, roost_status *status);
/* Fills in what holds a resource up. Takes NULL. */
void rst_explain_resource(const rst_resource *resource, roost_status *status);

#endif
