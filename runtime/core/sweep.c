#include "core/streamer.h"

#include <roost/m2/model_build.h>

#define LARGE_BYTES (1U << 20)

/* Written over the start of the block that is to go. */
struct rst_garbage {
    rst_garbage *next;
    const roost_model *model; /* a reference that goes with it, or NULL */
};

static void free_taken(rst_sweep *sweep)
{
    for (rst_garbage *next; sweep->taken; sweep->taken = next) {
        next = sweep->taken->next;
        roost_model_release(sweep->taken->model);
        rst_free(sweep->taken);
    }
}

static void run(rst_job *job, rst_worker *worker)
{
    (void)worker;
    free_taken(RST_OWNER(job, rst_sweep, errand.job));
}

static void send_waiting(roost_streamer *s);

static void arrive(roost_streamer *s, rst_task *task)
{
    rst_park(task);
    free_taken(&s->sweep); /* left only if the pool stopped first */
    s->sweep.taken_bytes = 0;
    send_waiting(s);
}

static void send_waiting(roost_streamer *s)
{
    static const rst_step arrival = {arrive, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_sweep *sweep = &s->sweep;
    if (sweep->taken_bytes || !sweep->waiting)
        return;
    sweep->taken = sweep->waiting;
    sweep->taken_bytes = sweep->waiting_bytes;
    sweep->waiting = NULL;
    sweep->waiting_bytes = 0;
    sweep->errand.job.run = run;
    rst_errand_start(s, &sweep->errand, &arrival);
}

static bool is_for_a_worker(const roost_streamer *s, size_t size)
{
    return size >= LARGE_BYTES && !s->is_closing;
}

static void add(roost_streamer *s, rst_garbage *garbage, const roost_model *model, size_t size)
{
    *garbage = (rst_garbage){s->sweep.waiting, model};
    s->sweep.waiting = garbage;
    s->sweep.waiting_bytes += size;
    send_waiting(s);
}

void rst_discard(roost_streamer *s, void *block)
{
    if (is_for_a_worker(s, rst_block_size(block)))
        add(s, block, NULL, rst_block_size(block));
    else
        rst_free(block);
}

void rst_discard_model(roost_streamer *s, const roost_model *model)
{
    size_t size = model ? rst_model_size(model) : 0;
    rst_garbage *garbage = is_for_a_worker(s, size) ? rst_main_alloc(s, sizeof *garbage) : NULL;
    if (garbage)
        add(s, garbage, model, size);
    else
        roost_model_release(model);
}
