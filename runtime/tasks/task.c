#include "tasks/task.h"

#include <roost/m2/context.h>

#include <uv.h>

/* More than one step can use up, so that results are adopted by priority and not by arrival. */
#define COLLECT_AT_ONCE 4U
#define DEFAULT_SPARES 16U

const rst_cost_kind rst_bookkeeping_cost = {"bookkeeping"};

/* A host that names its number of workers may count on no more jobs running at once, so it has to ask. */
static uint32_t count_spares(const roost_settings *settings)
{
    if (settings->spare_workers == ROOST_AUTO)
        return settings->workers == ROOST_AUTO ? DEFAULT_SPARES : 0;
    return settings->workers ? (uint32_t)settings->spare_workers : 0;
}

roost_code rst_tasks_init(rst_tasks *tasks, rst_base *base, roost_error *error)
{
    const roost_settings *settings = &base->settings;
    tasks->base = base;
    for (unsigned lane = 0; lane < ROOST_LANE_COUNT; lane++)
        rst_queue_init(&tasks->lanes[lane]);
    rst_queue_init(&tasks->postponed[0]);
    rst_queue_init(&tasks->postponed[1]);
    static const rst_priority priorities[] = {[ROOST_WORKERS_LOW] = RST_PRIORITY_LOW,
                                              [ROOST_WORKERS_NORMAL] = RST_PRIORITY_NORMAL,
                                              [ROOST_WORKERS_AUTO] = RST_PRIORITY_AUTO};
    tasks->worker_count =
        settings->workers == ROOST_AUTO ? rst_pool_default_workers() : (uint32_t)settings->workers;
    tasks->spare_count = count_spares(settings);
    rst_pool_options options = {.workers = tasks->worker_count,
                                .spares = tasks->spare_count,
                                .priority = priorities[settings->worker_priority],
                                .on_wake = base->host.on_wake,
                                .user = base->host.user};
    int cause;
    char words[128];
    tasks->pool = rst_pool_create(base->memory, &options, &cause);
    return tasks->pool ? ROOST_OK
                       : rst_fail(error, ROOST_NO_MEMORY, "roost_create: workers: %s",
                                  uv_strerror_r(cause, words, sizeof words));
}

void rst_announce_work(rst_tasks *tasks)
{
    if (tasks->wakes_host && !tasks->is_in_frame)
        rst_pool_wake_host(tasks->pool);
}

void rst_schedule(rst_tasks *tasks, rst_task *task, const rst_step *step)
{
    task->step = step;
    rst_queue_push(&tasks->lanes[step->lane], &task->entry);
    rst_announce_work(tasks);
}

void rst_schedule_once(rst_tasks *tasks, rst_task *task, const rst_step *step)
{
    if (!task->entry.queue)
        rst_schedule(tasks, task, step);
}

void rst_await(rst_tasks *tasks, rst_task *task, const rst_step *step)
{
    task->step = step;
    if (task->awaited)
        rst_park(task);
    else
        rst_schedule(tasks, task, step);
}

void rst_async_start(rst_tasks *tasks, rst_async_task *async, const rst_step *arrival)
{
    rst_park(&async->task);
    async->task.step = arrival;
    /* The pool has stopped, or is about to, so the job comes straight back without having run. */
    if (tasks->base->is_closing)
        rst_schedule(tasks, &async->task, arrival);
    else
        rst_pool_submit(tasks->pool, &async->job, async->task.entry.level);
    rst_announce_work(tasks);
}

void rst_postpone(rst_tasks *tasks, rst_task *task)
{
    tasks->has_yielded = true;
    rst_queue_push(&tasks->postponed[tasks->filling], &task->entry);
}

void rst_tasks_begin_frame(rst_tasks *tasks)
{
    tasks->is_in_frame = true;
    tasks->has_yielded = false;
    tasks->report = (roost_frame_report){0};
    if (!tasks->postponed[!tasks->filling].count)
        tasks->filling = !tasks->filling;
}

void rst_collect_results(rst_tasks *tasks)
{
    const rst_queue *due = &tasks->postponed[!tasks->filling];
    for (unsigned i = 0; i < COLLECT_AT_ONCE && due->count; i++) {
        rst_task *task = RST_OWNER(rst_queue_first(due), rst_task, entry);
        rst_schedule(tasks, task, task->step);
    }
    for (unsigned i = 0; i < COLLECT_AT_ONCE && rst_pool_pending(tasks->pool); i++) {
        rst_job *job = rst_pool_take_result(tasks->pool);
        if (!job)
            return;
        rst_task *task = &RST_OWNER(job, rst_async_task, job)->task;
        rst_queue_push(&tasks->lanes[task->step->lane], &task->entry);
    }
}

rst_cost *rst_cost_of(rst_tasks *tasks, const rst_cost_kind *kind)
{
    size_t slot = (uintptr_t)kind / sizeof *kind % RST_COST_SLOTS;
    while (tasks->cost_kinds[slot] != kind && tasks->cost_kinds[slot])
        slot = (slot + 1) % RST_COST_SLOTS;
    tasks->cost_kinds[slot] = kind;
    return &tasks->costs[slot];
}

uint32_t rst_admit(rst_tasks *tasks, const rst_cost_kind *cost, uint32_t least, uint32_t most)
{
    return rst_budget_admit(&tasks->budget, &(rst_quote){rst_cost_of(tasks, cost), least, most, false});
}

uint32_t rst_admit_bytes(rst_tasks *tasks, const rst_cost_kind *cost, uint32_t least, uint32_t most)
{
    return rst_budget_admit(&tasks->budget, &(rst_quote){rst_cost_of(tasks, cost), least, most, true});
}

bool rst_admit_bookkeeping(rst_tasks *tasks)
{
    return rst_admit(tasks, &rst_bookkeeping_cost, 1, 1);
}

void rst_yield_to_renderer(rst_tasks *tasks, rst_task *task)
{
    tasks->has_yielded = true;
    rst_budget_revise(&tasks->budget, 0);
    rst_queue_push(task->entry.queue, &task->entry);
    rst_queue *lane = &tasks->lanes[tasks->budget.lane];
    if (task->entry.level >= lane->paused_levels)
        lane->paused_levels = task->entry.level + 1U;
}
