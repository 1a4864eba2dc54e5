/* Living within `memory_mb`. Nothing blocks on memory: what is refused waits here, holding nothing, and goes
 * on when there is room. When nothing in flight or in the cache can make room, and nothing gives way, it
 * fails. */
#ifndef RST_PRESSURE_H
#define RST_PRESSURE_H

#include "resources/resource.h"

typedef struct rst_pressure {
    rst_queue tasks; /* main-thread steps, which need little and may free much, so they go first */
    rst_queue jobs;
    rst_task relief;
    uint32_t room_epoch; /* from 1; rises when there is more room than when things were last refused */
    /* The last resort before work of this level fails: has something less urgent give way, or returns false.
     */
    bool (*make_room)(void *user, uint8_t level);
    void *user;
} rst_pressure;

/* After a refusal: has the task wait, to run its step again. False when it must fail instead. */
bool rst_pressure_hold_task(rst_resources *resources, rst_task *task);
void rst_pressure_hold_job(rst_resource *resource, size_t need);

static inline bool rst_pressure_has_waiters(const rst_pressure *pressure)
{
    return pressure->tasks.count || pressure->jobs.count;
}

/* Whether it lacks something for want of memory, and there is more room by now. */
bool rst_pressure_may_fit_now(const rst_resource *resource);
/* Bytes that jobs may still take. */
size_t rst_pressure_room(const rst_resources *resources);
/* Whether the room that jobs leave to the main thread is being eaten into. */
bool rst_pressure_is_high(const rst_resources *resources);
/* Queues a step if something can be done for the first waiter. */
void rst_pressure_review(rst_resources *resources);

#endif
