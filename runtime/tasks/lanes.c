#include "tasks/lanes.h"

#include <string.h>

_Static_assert(RST_LANES == ROOST_LANE_COUNT, "the budget has one lane for each of the API's");

static void run_traced(rst_tasks *tasks, rst_task *task)
{
    static const char *const names[] = {"mailbox", "upload", "build", "release"};
    const roost_desc *host = &tasks->base->host;
    char path[ROOST_MAX_PATH]; /* the step may free the task's */
    const char *own = task->path ? task->path : "";
    size_t length = strnlen(own, sizeof path - 1);
    memcpy(path, own, length);
    path[length] = '\0';
    roost_span span = {names[task->step->lane], path, 0};
    host->span_begin(host->user, &span);
    /* The hook may have changed what the task does next. */
    if (task->entry.queue == &tasks->lanes[tasks->budget.lane])
        task->step->run(task);
    host->span_end(host->user, &span);
}

void rst_take_step(rst_tasks *tasks, unsigned lane)
{
    rst_entry *entry = rst_queue_next(&tasks->lanes[lane]);
    if (!entry) {
        rst_budget_close_lane(&tasks->budget, RST_STOP_RENDERER);
        return;
    }
    rst_task *task = RST_OWNER(entry, rst_task, entry);
    if (!task->step->cost || rst_admit(tasks, task->step->cost, 1, 1)) {
        if (tasks->base->host.span_begin)
            run_traced(tasks, task);
        else
            task->step->run(task);
    }
    /* Closing has no budget, so its steps are not worth timing. */
    uint64_t now_ns = tasks->base->is_closing ? tasks->budget.now_ns : rst_now_ns(tasks->base);
    if (rst_budget_spend(&tasks->budget, now_ns))
        rst_queue_count_turn(&tasks->lanes[lane]);
}

unsigned rst_foremost_lanes(const rst_tasks *tasks, unsigned ready)
{
    unsigned foreground = 0;
    for (unsigned lane = 0; lane < ROOST_LANE_COUNT && tasks->budget.step_count; lane++) {
        const rst_queue *queue = &tasks->lanes[lane];
        bool can_go = queue->count && !queue->paused_levels && tasks->budget.stops[lane] == RST_OPEN;
        foreground |= (unsigned)(can_go && rst_queue_first(queue)->level < RST_LEVEL_BACKGROUND) << lane;
    }
    return foreground ? foreground : ready;
}

roost_wait rst_lane_limit(const rst_tasks *tasks, roost_lane lane)
{
    static const roost_wait waits[] = {
        [RST_OPEN] = ROOST_WAIT_NOTHING,
        [RST_STOP_TIME] = ROOST_WAIT_TIME,
        [RST_STOP_BYTES] = ROOST_WAIT_UPLOAD_BYTES,
        [RST_STOP_PERMITS] = ROOST_WAIT_PERMITS,
        [RST_STOP_RENDERER] = ROOST_WAIT_RENDERER,
    };
    return tasks->report.limit ? waits[tasks->budget.stops[lane]] : ROOST_WAIT_NOTHING;
}

void rst_report_steps(rst_tasks *tasks, uint64_t ended_ns)
{
    roost_frame_report *report = &tasks->report;
    rst_budget *budget = &tasks->budget;
    report->elapsed_ms = ended_ns > budget->began_ns ? (double)(ended_ns - budget->began_ns) / 1e6 : 0;
    report->uploaded_bytes = budget->bytes;
    for (unsigned lane = ROOST_LANE_COUNT; lane--;) {
        rst_queue *queue = &tasks->lanes[lane];
        if (queue->paused_levels && !rst_queue_next(queue))
            budget->stops[lane] = RST_STOP_RENDERER;
        queue->paused_levels = 0;
        report->steps[lane] = budget->steps[lane];
        if (queue->count && budget->stops[lane] != RST_OPEN) {
            report->limit = ROOST_WAIT_FRAME;
            report->limited_lane = (roost_lane)lane;
        }
    }
    report->limit = rst_lane_limit(tasks, report->limited_lane);
}
