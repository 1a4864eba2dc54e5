/* A task is main-thread work that goes on in bounded steps. It lives inside what it works on, and takes
 * turns in its lane until a step parks it. */
#ifndef RST_TASK_H
#define RST_TASK_H

#include "base/base.h"

#include <roost/scheduler/budget.h>
#include <roost/scheduler/queue.h>

/* Steps whose cost is learned together. Its address is its identity, so any file can define one. */
typedef struct rst_cost_kind {
    const char *name;
} rst_cost_kind;

#define RST_COST_KIND(name) (&(const rst_cost_kind){name}) /* for tables at file scope */

extern const rst_cost_kind rst_bookkeeping_cost;

/* A level is a priority inside Roost, most urgent first. Requests lie round RST_LEVEL_DEFAULT; the rest order
 * the release lane. */
enum {
    RST_LEVEL_URGENT = 0,
    RST_LEVEL_UNLOAD = 1,
    RST_LEVEL_DESTROY = 2,
    RST_LEVEL_EVICT = 3, /* after the others, so that it sees what they free */
    RST_LEVEL_DEFAULT = 128,
    RST_LEVEL_BACKGROUND = 229, /* from here on: after every request, and after other lanes' work too */
    RST_LEVEL_LAST = 255
};

#define RST_ITEMS_A_STEP 16U /* of bookkeeping */
#define RST_COST_SLOTS 128U  /* well over the cost kinds there are */

typedef struct rst_task rst_task;

typedef struct rst_step {
    void (*run)(rst_task *task);
    roost_lane lane;
    const rst_cost_kind *cost; /* NULL for a step that admits itself */
} rst_step;

struct rst_task {
    rst_entry entry;
    const rst_step *step;
    const char *path; /* for spans and status; may be NULL */
    size_t need;      /* bytes, while it waits for memory */
    uint32_t awaited; /* resources that have still to settle */
    bool is_refused;  /* it waited for memory, and none can be had */
};

/* A job for the pool, and the task whose step runs when the job is back. */
typedef struct rst_async_task {
    rst_job job;
    rst_task task;
} rst_async_task;

/* Large blocks on their way to a worker: see deferred_free.h. */
typedef struct rst_deferred_free {
    rst_async_task async;
    struct rst_garbage *waiting;
    struct rst_garbage *taken; /* the worker's while `taken_bytes` is not 0 */
    size_t waiting_bytes, taken_bytes;
} rst_deferred_free;

/* The state of this layer. */
typedef struct rst_tasks {
    rst_base *base;
    rst_pool *pool;
    uint32_t worker_count, spare_count;
    bool is_in_frame; /* so any call comes from a callback */
    bool has_yielded; /* the renderer answered ROOST_NOT_NOW in this frame */
    bool wakes_host;  /* it has `on_wake`, or asked for the descriptor */
    rst_budget budget;
    roost_frame_report report; /* of the last frame */
    rst_deferred_free deferred_free;
    const rst_cost_kind *cost_kinds[RST_COST_SLOTS];
    rst_cost costs[RST_COST_SLOTS];
    rst_queue lanes[ROOST_LANE_COUNT];
    rst_queue postponed[2]; /* one fills, while the other, from earlier frames, goes back into the lanes */
    unsigned filling;
} rst_tasks;

/* Starts the workers. */
roost_code rst_tasks_init(rst_tasks *tasks, rst_base *base, roost_error *error);

/* Queues the task's next step, at the back of its level. */
void rst_schedule(rst_tasks *tasks, rst_task *task, const rst_step *step);
/* The same, unless it is queued already. */
void rst_schedule_once(rst_tasks *tasks, rst_task *task, const rst_step *step);
/* The same, but only once nothing is awaited any more. */
void rst_await(rst_tasks *tasks, rst_task *task, const rst_step *step);

static inline void rst_park(rst_task *task)
{
    rst_queue_park(&task->entry);
}

/* Hands the job to the pool at the task's level. `arrival` runs when it is back, cancelled or not. */
void rst_async_start(rst_tasks *tasks, rst_async_task *async, const rst_step *arrival);
/* Queues a few tasks whose jobs are back, and a few that were postponed to this frame. */
void rst_collect_results(rst_tasks *tasks);

/* What has been learned about a kind of step. */
rst_cost *rst_cost_of(rst_tasks *tasks, const rst_cost_kind *kind);
/* For a step that admits itself: the units it may do. After 0 it must return, and is tried again later. */
uint32_t rst_admit(rst_tasks *tasks, const rst_cost_kind *cost, uint32_t least, uint32_t most);
/* The same for bytes, which count against `upload_mb`. */
uint32_t rst_admit_bytes(rst_tasks *tasks, const rst_cost_kind *cost, uint32_t least, uint32_t most);
bool rst_admit_bookkeeping(rst_tasks *tasks);
/* After ROOST_NOT_NOW: the task goes to the back of its level. In its lane, that level and the more urgent
 * ones pause until the next frame. Less urgent work goes on, since only this one thing may be refused. */
void rst_yield_to_renderer(rst_tasks *tasks, rst_task *task);

/* Has the task take its step again in a later frame, and holds up no other. */
void rst_postpone(rst_tasks *tasks, rst_task *task);
/* As a frame begins. */
void rst_tasks_begin_frame(rst_tasks *tasks);

static inline bool rst_has_postponed(const rst_tasks *tasks)
{
    return tasks->postponed[0].count || tasks->postponed[1].count;
}

/* Between frames: tells a host that sleeps that the next frame has work. */
void rst_announce_work(rst_tasks *tasks);

/* A bit for each lane that has a step to take. */
static inline unsigned rst_ready_lanes(const rst_tasks *tasks)
{
    _Static_assert(ROOST_LANE_COUNT == 4, "written out, since a loop was a third of an idle frame");
    const rst_queue *lanes = tasks->lanes;
    return (lanes[0].count ? 1U : 0) | (lanes[1].count ? 2U : 0) | (lanes[2].count ? 4U : 0) |
           (lanes[3].count ? 8U : 0);
}

/* Whether any job or step is still to come by itself. */
static inline bool rst_is_busy(const rst_tasks *tasks)
{
    return rst_pool_pending(tasks->pool) || rst_ready_lanes(tasks) || rst_has_postponed(tasks);
}

#endif
