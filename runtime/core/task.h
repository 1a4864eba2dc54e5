/* A task is main-thread work that goes on in bounded steps. It lives inside what it works on, and takes
 * turns in its lane until a step parks it. */
#ifndef RST_TASK_H
#define RST_TASK_H

#include <roost/jobs/pool.h>
#include <roost/scheduler/queue.h>
#include <roost/status.h>

/* Steps whose cost is learned together. */
typedef enum rst_cost_kind {
    RST_COST_CHORE, /* Roost's own bookkeeping */
    RST_COST_EVENT,
    RST_COST_FOCUS,
    RST_COST_PROVIDER,
    RST_COST_JOB_FINISH,
    RST_COST_CREATE_MESH,
    RST_COST_FILL_MESH,
    RST_COST_DESTROY_MESH,
    RST_COST_CREATE_TEXTURE,
    RST_COST_FILL_TEXTURE,
    RST_COST_DESTROY_TEXTURE,
    RST_COST_CREATE_BATCH,
    RST_COST_DESTROY_BATCH,
    RST_COST_CREATE_GROUP,
    RST_COST_DESTROY_GROUP,
    RST_COST_CREATE_MARKERS, /* placeholders and buildings */
    RST_COST_DESTROY_MARKERS,
    RST_COST_HANDOVER, /* destroying a batch, with creating those that carry its objects on */
    RST_COST_WAKE,     /* handing jobs to the workers, as a frame ends */
    RST_COST_KINDS,
    RST_ADMITS_ITSELF = RST_COST_KINDS
} rst_cost_kind;

/* Levels, most urgent first. Requests lie round RST_LEVEL_DEFAULT; the rest order the release lane. */
enum {
    RST_LEVEL_URGENT = 0,
    RST_LEVEL_UNLOAD = 1,
    RST_LEVEL_DESTROY = 2,
    RST_LEVEL_EVICT = 3, /* after the others, so that it sees what they free */
    RST_LEVEL_DEFAULT = 128,
    RST_LEVEL_LAST = 255
};

/* Items of bookkeeping in one step. */
#define RST_CHORE_SLICE 16U

typedef struct rst_task rst_task;

typedef struct rst_step {
    void (*run)(roost_streamer *s, rst_task *task);
    roost_lane lane;
    rst_cost_kind cost;
} rst_step;

struct rst_task {
    rst_entry entry;
    const rst_step *step;
    const char *path; /* for spans and status; may be NULL */
    size_t need;      /* bytes, while it waits for memory */
    uint32_t awaited; /* resources that have still to settle */
    bool is_refused;  /* it waited for memory, and none can be had */
};

/* A job, and the task whose step runs when the job is back. */
typedef struct rst_errand {
    rst_job job;
    rst_task task;
} rst_errand;

/* Queues the task's next step, at the back of its level. */
void rst_schedule(roost_streamer *s, rst_task *task, const rst_step *step);
/* The same, but only once nothing is awaited any more. */
void rst_await(roost_streamer *s, rst_task *task, const rst_step *step);
void rst_park(rst_task *task);
bool rst_task_is_queued(const rst_task *task);

/* Hands the job to the pool at the task's level. `arrival` runs when it is back, cancelled or not. */
void rst_errand_start(roost_streamer *s, rst_errand *errand, const rst_step *arrival);
/* Queues the tasks of a few errands that are back. */
void rst_errands_collect(roost_streamer *s);

/* For a step that admits itself: the units it may do. After 0 it must return, and is tried again later. */
uint32_t rst_admit(roost_streamer *s, rst_cost_kind cost, uint32_t least, uint32_t most);
/* The same for bytes, which count against `upload_mb`. */
uint32_t rst_admit_bytes(roost_streamer *s, rst_cost_kind cost, uint32_t least, uint32_t most);
/* After ROOST_NOT_NOW: the task goes to the back of its level, which rests until the next frame with those
 * before it. Less urgent work goes on, since the renderer may have refused only this one thing. */
void rst_yield_to_renderer(roost_streamer *s, rst_task *task);

/* Between frames: tells a host that sleeps that the next frame has work. */
void rst_announce_work(roost_streamer *s);

#endif
