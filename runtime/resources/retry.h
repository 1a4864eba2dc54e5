/* A failure that may pass, such as a failed read, is tried again a few times before anyone hears of it. */
#ifndef RST_RETRY_H
#define RST_RETRY_H

#include "resources/resource.h"

#define RST_RETRIES 3U

/* One list for each attempt. All in it wait equally long, so its first is due first. */
typedef struct rst_retries {
    rst_link waiting[RST_RETRIES];
    uint32_t count;
    rst_task task;
} rst_retries;

/* Any thread, for the resource whose job it runs. */
static inline bool rst_retry_is_left(const rst_resource *resource)
{
    return resource->retry_count < RST_RETRIES && !resource->kind->runs_once;
}

/* For a job that has failed. False when the failure must stand. */
bool rst_retry_later(rst_resource *resource);
/* Takes one that is not waiting, too. */
void rst_retry_cancel(rst_resource *resource);

uint64_t rst_retries_ns_to_next(const rst_resources *resources);
/* Queues a step if a retry is due. As the streamer closes, all are. */
void rst_retries_review(rst_resources *resources);
/* Makes the next one due at once. */
void rst_retries_hurry(rst_resources *resources);

#endif
