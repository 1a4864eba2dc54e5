#include "core/streamer.h"

/* More than one step can use up, so that results are adopted by priority and not by arrival. */
#define COLLECT_AT_ONCE 4U

void rst_announce_work(roost_streamer *s)
{
    if (s->uses_bell && !s->is_inside)
        rst_pool_wake_host(s->pool);
}

void rst_schedule(roost_streamer *s, rst_task *task, const rst_step *step)
{
    task->step = step;
    rst_queue_push(&s->lanes[step->lane], &task->entry);
    rst_announce_work(s);
}

void rst_await(roost_streamer *s, rst_task *task, const rst_step *step)
{
    task->step = step;
    if (task->awaited)
        rst_park(task);
    else
        rst_schedule(s, task, step);
}

void rst_park(rst_task *task)
{
    rst_queue_park(&task->entry);
}

bool rst_task_is_queued(const rst_task *task)
{
    return task->entry.queue != NULL;
}

void rst_errand_start(roost_streamer *s, rst_errand *errand, const rst_step *arrival)
{
    rst_park(&errand->task);
    errand->task.step = arrival;
    /* The pool has stopped, or is about to, so the job comes straight back without having run. */
    if (s->is_closing)
        rst_schedule(s, &errand->task, arrival);
    else
        rst_pool_submit(s->pool, &errand->job, errand->task.entry.level);
    rst_announce_work(s);
}

void rst_errands_collect(roost_streamer *s)
{
    for (unsigned i = 0; i < COLLECT_AT_ONCE && rst_pool_pending(s->pool); i++) {
        rst_job *job = rst_pool_take_result(s->pool);
        if (!job)
            return;
        rst_task *task = &RST_OWNER(job, rst_errand, job)->task;
        rst_queue_push(&s->lanes[task->step->lane], &task->entry);
    }
}

uint32_t rst_admit(roost_streamer *s, rst_cost_kind cost, uint32_t least, uint32_t most)
{
    return rst_budget_admit(&s->budget, &(rst_quote){&s->costs[cost], least, most, false});
}

uint32_t rst_admit_bytes(roost_streamer *s, rst_cost_kind cost, uint32_t least, uint32_t most)
{
    return rst_budget_admit(&s->budget, &(rst_quote){&s->costs[cost], least, most, true});
}

void rst_yield_to_renderer(roost_streamer *s, rst_task *task)
{
    s->has_yielded = true;
    rst_budget_revise(&s->budget, 0);
    rst_queue_push(task->entry.queue, &task->entry);
    rst_queue *lane = &s->lanes[s->budget.lane];
    if (task->entry.level >= lane->resting_levels)
        lane->resting_levels = task->entry.level + 1U;
}
