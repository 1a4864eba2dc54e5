#include "tasks/deferred_free.h"

/* Written over the start of the block that is to go. */
typedef struct rst_garbage {
    struct rst_garbage *next;
    const void *object; /* a reference that goes with it, or NULL */
    void (*release)(const void *object);
} rst_garbage;

static void free_taken(rst_deferred_free *self)
{
    for (rst_garbage *next; self->taken; self->taken = next) {
        next = self->taken->next;
        if (self->taken->object)
            self->taken->release(self->taken->object);
        rst_free(self->taken);
    }
}

static void run(rst_job *job, rst_worker *worker)
{
    (void)worker;
    free_taken(RST_OWNER(job, rst_deferred_free, async.job));
}

static void send_waiting(rst_tasks *tasks);

static void arrive(rst_task *task)
{
    rst_tasks *tasks = RST_OWNER(task, rst_tasks, deferred_free.async.task);
    rst_park(task);
    free_taken(&tasks->deferred_free); /* left only if the pool stopped first */
    tasks->deferred_free.taken_bytes = 0;
    send_waiting(tasks);
}

static void send_waiting(rst_tasks *tasks)
{
    static const rst_step arrival = {arrive, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_deferred_free *self = &tasks->deferred_free;
    if (self->taken_bytes || !self->waiting)
        return;
    self->taken = self->waiting;
    self->taken_bytes = self->waiting_bytes;
    self->waiting = NULL;
    self->waiting_bytes = 0;
    self->async.job.run = run;
    rst_async_start(tasks, &self->async, &arrival);
}

static bool is_for_a_worker(const rst_tasks *tasks, size_t size)
{
    return size >= RST_LARGE_BYTES && !tasks->base->is_closing;
}

static void add(rst_tasks *tasks, rst_garbage *block, rst_garbage garbage, size_t size)
{
    *block = garbage;
    block->next = tasks->deferred_free.waiting;
    tasks->deferred_free.waiting = block;
    tasks->deferred_free.waiting_bytes += size;
    send_waiting(tasks);
}

void rst_discard(rst_tasks *tasks, void *block)
{
    if (is_for_a_worker(tasks, rst_block_size(block)))
        add(tasks, block, (rst_garbage){0}, rst_block_size(block));
    else
        rst_free(block);
}

void rst_discard_object(rst_tasks *tasks, const void *object, size_t size,
                        void (*release)(const void *object))
{
    rst_garbage *block = is_for_a_worker(tasks, size) ? rst_main_alloc(tasks->base, sizeof *block) : NULL;
    if (block)
        add(tasks, block, (rst_garbage){.object = object, .release = release}, size);
    else if (object)
        release(object);
}
