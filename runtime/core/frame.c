/* The frame: steps from the four lanes in turn, for as long as the budget admits them. */
#include "core/streamer.h"

#include <math.h>
#include <string.h>

/* roost_finish works in short frames, so that the workers hear of new jobs early. */
#define FINISH_FRAME_NS 2000000U
#define FINISH_PERMITS 4096U
#define FINISH_JOBS 16U
#define LONGEST_WAIT_MS 1000.0

/* Left unused, for what no step is timed with: the host's requests, and coming into a frame cold. */
#define MARGINS_IN_A_BUDGET 20U

_Static_assert(RST_LANES == ROOST_LANE_COUNT, "the budget has one lane for each of the API's");

static const rst_limits no_limits = {
    RST_UNLIMITED, RST_UNLIMITED, {RST_UNLIMITED, RST_UNLIMITED, RST_UNLIMITED, RST_UNLIMITED}};

static uint64_t limit_of(double value, double unit)
{
    return value < 0 || value * unit >= 1e18 ? RST_UNLIMITED : (uint64_t)(value * unit);
}

static rst_limits limits_of(const roost_settings *settings, double budget_ms)
{
    return (rst_limits){
        .time_ns = limit_of(budget_ms, 1e6),
        .bytes = limit_of(settings->upload_mb, 1 << 20),
        .permits = {limit_of(settings->permits_mailbox, 1), limit_of(settings->permits_upload, 1),
                    limit_of(settings->permits_build, 1), limit_of(settings->permits_release, 1)},
    };
}

static void run_traced(roost_streamer *s, rst_task *task)
{
    static const char *const names[] = {"mailbox", "upload", "build", "release"};
    char path[ROOST_MAX_PATH]; /* the step may free the task's */
    const char *own = task->path ? task->path : "";
    size_t length = strnlen(own, sizeof path - 1);
    memcpy(path, own, length);
    path[length] = '\0';
    roost_span span = {names[task->step->lane], path, 0};
    s->host.span_begin(s->host.user, &span);
    /* The hook may have changed what the task does next. */
    if (task->entry.queue == &s->lanes[s->budget.lane])
        task->step->run(s, task);
    s->host.span_end(s->host.user, &span);
}

static void take_step(roost_streamer *s, rst_queue *lane)
{
    rst_entry *entry = rst_queue_next(lane);
    if (!entry) {
        rst_budget_close_lane(&s->budget, RST_STOP_RENDERER);
        return;
    }
    rst_task *task = RST_OWNER(entry, rst_task, entry);
    rst_cost_kind cost = task->step->cost;
    if (cost == RST_ADMITS_ITSELF || rst_admit(s, cost, 1, 1)) {
        if (s->host.span_begin)
            run_traced(s, task);
        else
            task->step->run(s, task);
    }
    if (rst_budget_spend(&s->budget, rst_now_ns(s)))
        rst_queue_count_turn(lane);
}

static unsigned gather_work(roost_streamer *s)
{
    rst_errands_collect(s);
    rst_pressure_review(s);
    return rst_ready_lanes(s);
}

static void take_steps(roost_streamer *s)
{
    const rst_cost *wake = &s->costs[RST_COST_WAKE];
    uint64_t wake_ns = rst_cost_is_known(wake) ? (uint64_t)rst_cost_predict(wake, 1) : 0;
    if (wake_ns > s->budget.limits.time_ns / 8)
        wake_ns = s->budget.limits.time_ns / 8;
    uint64_t margin_ns = s->budget.limits.time_ns / MARGINS_IN_A_BUDGET;
    for (unsigned lane; (lane = rst_budget_next_lane(&s->budget, gather_work(s))) != RST_NO_LANE;) {
        take_step(s, &s->lanes[lane]);
        s->budget.held_back_ns = margin_ns + (s->uses_bell || rst_pool_needs_flush(s->pool) ? wake_ns : 0);
    }
}

static void hand_over_jobs(roost_streamer *s)
{
    uint32_t count = rst_pool_flush(s->pool);
    if (count && s->host.on_jobs && !s->stats.workers)
        s->host.on_jobs(s->host.user, count);
}

static void set_bell(roost_streamer *s)
{
    if (!s->uses_bell)
        return;
    rst_pool_arm_host_wake(s->pool);
    if (rst_ready_lanes(s) || rst_pool_needs_flush(s->pool) || s->imports.polled_count)
        rst_pool_wake_host(s->pool);
}

roost_wait rst_lane_limit(const roost_streamer *s, roost_lane lane)
{
    static const roost_wait waits[] = {
        [RST_OPEN] = ROOST_WAIT_NOTHING,
        [RST_STOP_TIME] = ROOST_WAIT_TIME,
        [RST_STOP_BYTES] = ROOST_WAIT_UPLOAD_BYTES,
        [RST_STOP_PERMITS] = ROOST_WAIT_PERMITS,
        [RST_STOP_RENDERER] = ROOST_WAIT_RENDERER,
    };
    return s->report.limit ? waits[s->budget.stops[lane]] : ROOST_WAIT_NOTHING;
}

static void report_steps(roost_streamer *s, uint64_t ended_ns)
{
    roost_frame_report *report = &s->report;
    report->elapsed_ms = ended_ns > s->budget.began_ns ? (double)(ended_ns - s->budget.began_ns) / 1e6 : 0;
    report->uploaded_bytes = s->budget.bytes;
    s->stats.uploaded_bytes += s->budget.bytes;
    for (unsigned lane = ROOST_LANE_COUNT; lane--;) {
        if (s->lanes[lane].resting_levels && !rst_queue_next(&s->lanes[lane]))
            s->budget.stops[lane] = RST_STOP_RENDERER;
        s->lanes[lane].resting_levels = 0;
        report->steps[lane] = s->budget.steps[lane];
        if (s->lanes[lane].count && s->budget.stops[lane] != RST_OPEN) {
            report->limit = ROOST_WAIT_FRAME;
            report->limited_lane = (roost_lane)lane;
        }
    }
    report->limit = rst_lane_limit(s, report->limited_lane);
}

static void work(roost_streamer *s, const rst_limits *limits)
{
    static const roost_span span = {"frame", "", 0};
    rst_budget_begin(&s->budget, limits, rst_now_ns(s));
    if (s->host.span_begin)
        s->host.span_begin(s->host.user, &span);
    take_steps(s);
    bool has_woken = s->uses_bell || rst_pool_needs_flush(s->pool);
    hand_over_jobs(s);
    set_bell(s);
    uint64_t ended_ns = rst_now_ns(s);
    if (has_woken && ended_ns > s->budget.now_ns)
        rst_cost_learn(&s->costs[RST_COST_WAKE], 1, ended_ns - s->budget.now_ns);
    report_steps(s, ended_ns);
    if (s->host.span_end)
        s->host.span_end(s->host.user, &span);
}

static const roost_frame_report *run_frame(roost_streamer *s, const rst_limits *limits)
{
    if (s->is_inside)
        return &s->report;
    s->is_inside = true;
    s->has_yielded = false;
    s->report = (roost_frame_report){0};
    rst_key_watch_review(s);
    rst_imports_review(s);
    rst_cache_review(s);
    if (gather_work(s) || rst_pool_needs_flush(s->pool))
        work(s, limits);
    else
        set_bell(s);
    s->report.is_settled = !s->requests.pending && !rst_is_busy(s) && !rst_pressure_has_waiters(&s->pressure);
    s->is_inside = false;
    return &s->report;
}

const roost_frame_report *roost_frame(roost_streamer *streamer)
{
    rst_limits limits = limits_of(&streamer->settings, streamer->settings.budget_ms);
    return run_frame(streamer, &limits);
}

const roost_frame_report *roost_frame_within(roost_streamer *streamer, double budget_ms)
{
    rst_limits limits = limits_of(&streamer->settings, budget_ms > 0 ? budget_ms : 0);
    return run_frame(streamer, &limits);
}

roost_code roost_finish(roost_streamer *streamer, double timeout_ms)
{
    static const rst_limits limits = {
        FINISH_FRAME_NS, RST_UNLIMITED, {FINISH_PERMITS, FINISH_PERMITS, FINISH_PERMITS, FINISH_PERMITS}};
    if (streamer->is_inside)
        return ROOST_NOT_NOW;
    uint64_t began_ns = rst_monotonic_ns();
    while (!run_frame(streamer, &limits)->is_settled) {
        double left_ms =
            timeout_ms < 0 ? LONGEST_WAIT_MS : timeout_ms - (double)(rst_monotonic_ns() - began_ns) / 1e6;
        if (!(left_ms > 0))
            return ROOST_NOT_NOW;
        bool has_run_jobs = !streamer->stats.workers && rst_pool_run(streamer->pool, FINISH_JOBS);
        if (streamer->has_yielded)
            return ROOST_NOT_NOW;
        if (has_run_jobs || rst_ready_lanes(streamer) || rst_pool_needs_flush(streamer->pool))
            continue;
        if (!rst_pool_pending(streamer->pool))
            return ROOST_NOT_NOW;
        rst_pool_await(streamer->pool, (int)ceil(fmin(left_ms, LONGEST_WAIT_MS)));
    }
    return ROOST_OK;
}

/* Releases go first, so that nothing is uploaded for a user that is about to go. */
void rst_drain(roost_streamer *s)
{
    const unsigned release = 1U << ROOST_LANE_RELEASE;
    for (unsigned ready; (ready = gather_work(s));) {
        rst_budget_begin(&s->budget, &no_limits, s->budget.now_ns);
        take_step(s, &s->lanes[rst_budget_next_lane(&s->budget, ready & release ? release : ready)]);
    }
}

uint32_t roost_run_jobs(roost_streamer *streamer, uint32_t limit)
{
    return rst_pool_run(streamer->pool, limit);
}

int roost_wake_fd(roost_streamer *streamer)
{
    if (!streamer->uses_bell) {
        streamer->uses_bell = true;
        rst_pressure_review(streamer);
        set_bell(streamer);
    }
    return rst_pool_wake_fd(streamer->pool);
}
