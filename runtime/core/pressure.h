/* Living within `memory_mb`. Nothing blocks on memory: what is refused waits here, holding nothing, and goes
 * on when there is room. When nothing in flight or in the cache can make room, it fails. */
#ifndef RST_PRESSURE_H
#define RST_PRESSURE_H

#include "core/resource.h"

typedef struct rst_pressure {
    rst_queue tasks; /* main-thread steps, which need little and may free much, so they go first */
    rst_queue jobs;
    rst_task relief;
    size_t refused_bytes; /* of the last main-thread allocation that failed; 0 if the allocator refused it */
} rst_pressure;

void rst_pressure_init(rst_pressure *pressure);

/* Main thread. NULL when refused. */
void *rst_main_alloc(roost_streamer *s, size_t size);
void *rst_main_alloc_zeroed(roost_streamer *s, size_t size);

/* After a refusal: has the task wait, to run its step again. False when it must fail instead. */
bool rst_pressure_hold_task(roost_streamer *s, rst_task *task);
void rst_pressure_hold_job(roost_streamer *s, rst_resource *resource, size_t need);

/* Fills `error`, which may be NULL, for a main-thread refusal. Returns ROOST_NO_MEMORY. */
roost_code rst_pressure_describe(const roost_streamer *s, const char *path, roost_error *error);

static inline bool rst_pressure_has_waiters(const rst_pressure *pressure)
{
    return pressure->tasks.count || pressure->jobs.count;
}

/* Whether the room that jobs leave to the main thread is being eaten into. */
bool rst_pressure_is_high(const roost_streamer *s);
/* Queues a step if something can be done for the first waiter. */
void rst_pressure_review(roost_streamer *s);

#endif
