/* The frame: steps from the four lanes in turn, for as long as the budget admits them. */
#include "api/streamer.h"
#include "tasks/lanes.h"

#include <limits.h>
#include <math.h>

/* roost_finish works in short frames, so that the workers hear of new jobs early. */
#define FINISH_FRAME_NS 2000000U
#define FINISH_PERMITS 4096U
#define FINISH_JOBS 16U
#define LONGEST_WAIT_MS 1000.0

/* Left unused, for what no step is timed with: the host's requests, and coming into a frame cold. */
#define MARGINS_IN_A_BUDGET 20U

static const rst_cost_kind wake_cost = {"wake the workers"};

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

static bool is_at_rest(const roost_streamer *s)
{
    return !rst_is_busy(&s->tasks) && !rst_pressure_has_waiters(&s->resources.pressure) &&
           !s->resources.retries.count && !s->scene.is_detail_outdated;
}

static unsigned gather_work(roost_streamer *s)
{
    rst_collect_results(&s->tasks);
    rst_pressure_review(&s->resources);
    if (s->focus.crowding && is_at_rest(s))
        rst_focus_look_for_room(&s->focus);
    return rst_ready_lanes(&s->tasks);
}

static unsigned next_lane(roost_streamer *s)
{
    unsigned ready = gather_work(s);
    unsigned foremost = s->scene.detail ? rst_foremost_lanes(&s->tasks, ready) : ready;
    unsigned lane = rst_budget_next_lane(&s->tasks.budget, foremost);
    return lane == RST_NO_LANE && foremost != ready ? rst_budget_next_lane(&s->tasks.budget, ready) : lane;
}

static void take_steps(roost_streamer *s)
{
    const rst_cost *wake = rst_cost_of(&s->tasks, &wake_cost);
    uint64_t wake_ns = rst_cost_is_known(wake) ? (uint64_t)rst_cost_predict(wake, 1) : 0;
    if (wake_ns > s->tasks.budget.limits.time_ns / 8)
        wake_ns = s->tasks.budget.limits.time_ns / 8;
    uint64_t margin_ns = s->tasks.budget.limits.time_ns / MARGINS_IN_A_BUDGET;
    for (unsigned lane; (lane = next_lane(s)) != RST_NO_LANE;) {
        rst_take_step(&s->tasks, lane);
        s->tasks.budget.held_back_ns =
            margin_ns + (s->tasks.wakes_host || rst_pool_needs_flush(s->tasks.pool) ? wake_ns : 0);
    }
}

static void flush_jobs(roost_streamer *s)
{
    uint32_t count = rst_pool_flush(s->tasks.pool);
    if (count && s->base.host.on_jobs && !s->tasks.worker_count)
        s->base.host.on_jobs(s->base.host.user, count);
}

static void arm_host_wake(roost_streamer *s)
{
    rst_tasks *tasks = &s->tasks;
    if (!tasks->wakes_host)
        return;
    rst_pool_arm_host_wake(tasks->pool);
    if (rst_ready_lanes(tasks) || rst_has_postponed(tasks) || rst_pool_needs_flush(tasks->pool) ||
        rst_reload_calls_have_news(&s->reloads) || s->assets.provider.polled_count ||
        (s->scene.is_detail_outdated && !s->requests.pending))
        rst_pool_wake_host(tasks->pool);
    else
        rst_pool_set_alarm(tasks->pool,
                           s->resources.retries.count ? rst_retries_ns_to_next(&s->resources) + 1 : 0);
}

static void work(roost_streamer *s, const rst_limits *limits)
{
    static const roost_span span = {"frame", "", 0};
    rst_budget_begin(&s->tasks.budget, limits, rst_now_ns(&s->base));
    if (s->base.host.span_begin)
        s->base.host.span_begin(s->base.host.user, &span);
    take_steps(s);
    bool has_woken = s->tasks.wakes_host || rst_pool_needs_flush(s->tasks.pool);
    flush_jobs(s);
    arm_host_wake(s);
    uint64_t ended_ns = rst_now_ns(&s->base);
    if (has_woken && ended_ns > s->tasks.budget.now_ns)
        rst_cost_learn(rst_cost_of(&s->tasks, &wake_cost), 1, ended_ns - s->tasks.budget.now_ns);
    rst_report_steps(&s->tasks, ended_ns);
    s->stats.uploaded_bytes += s->tasks.report.uploaded_bytes;
    if (s->base.host.span_end)
        s->base.host.span_end(s->base.host.user, &span);
}

static const roost_frame_report *run_frame(roost_streamer *s, const rst_limits *limits)
{
    if (s->tasks.is_in_frame)
        return &s->tasks.report;
    rst_tasks_begin_frame(&s->tasks);
    if (rst_reload_calls_have_news(&s->reloads))
        rst_reload_calls_listen(&s->reloads);
    rst_retries_review(&s->resources);
    rst_anim_watch_review(&s->assets);
    rst_provider_review(&s->assets);
    rst_cache_review(&s->resources);
    rst_detail_review(&s->scene, s->requests.pending > 0);
    if (gather_work(s) || rst_pool_needs_flush(s->tasks.pool))
        work(s, limits);
    else
        arm_host_wake(s);
    s->tasks.report.is_settled = !s->requests.pending && !s->scene.loading_overlay_count && is_at_rest(s);
    s->tasks.is_in_frame = false;
    return &s->tasks.report;
}

const roost_frame_report *roost_frame(roost_streamer *streamer)
{
    rst_limits limits = limits_of(&streamer->base.settings, streamer->base.settings.budget_ms);
    return run_frame(streamer, &limits);
}

const roost_frame_report *roost_frame_within(roost_streamer *streamer, double budget_ms)
{
    rst_limits limits = limits_of(&streamer->base.settings, budget_ms > 0 ? budget_ms : 0);
    return run_frame(streamer, &limits);
}

/* False when nothing will come by itself. */
static bool await_work(roost_streamer *s, double timeout_ms)
{
    bool has_retries = s->resources.retries.count > 0;
    if (s->scene.is_detail_outdated && !s->requests.pending)
        return true;
    if (!has_retries && !rst_pool_pending(s->tasks.pool))
        return rst_has_postponed(&s->tasks);
    /* The host's clock may stand still until this call returns, so it cannot be waited for. */
    if (has_retries && s->base.host.clock_ns) {
        rst_retries_hurry(&s->resources);
        return true;
    }
    if (has_retries)
        timeout_ms = fmin(timeout_ms, (double)rst_retries_ns_to_next(&s->resources) / 1e6);
    rst_pool_await(s->tasks.pool, (int)ceil(timeout_ms));
    return true;
}

roost_code roost_finish(roost_streamer *streamer, double timeout_ms)
{
    static const rst_limits limits = {
        FINISH_FRAME_NS, RST_UNLIMITED, {FINISH_PERMITS, FINISH_PERMITS, FINISH_PERMITS, FINISH_PERMITS}};
    if (streamer->tasks.is_in_frame)
        return ROOST_NOT_NOW;
    uint64_t began_ns = rst_monotonic_ns();
    while (!run_frame(streamer, &limits)->is_settled) {
        double left_ms =
            timeout_ms < 0 ? LONGEST_WAIT_MS : timeout_ms - (double)(rst_monotonic_ns() - began_ns) / 1e6;
        if (!(left_ms > 0))
            return ROOST_NOT_NOW;
        bool has_run_jobs = !streamer->tasks.worker_count && rst_pool_run(streamer->tasks.pool, FINISH_JOBS);
        if (streamer->tasks.has_yielded)
            return ROOST_NOT_NOW;
        if (!has_run_jobs && !rst_ready_lanes(&streamer->tasks) &&
            !rst_pool_needs_flush(streamer->tasks.pool) &&
            !await_work(streamer, fmin(left_ms, LONGEST_WAIT_MS)))
            return ROOST_NOT_NOW;
    }
    return ROOST_OK;
}

/* Releases go first, so that nothing is uploaded for a user that is about to go. */
void rst_drain(roost_streamer *s)
{
    const unsigned release = 1U << ROOST_LANE_RELEASE;
    rst_tasks_begin_frame(&s->tasks); /* what the last one postponed may be an unloading */
    for (unsigned ready; (ready = gather_work(s));) {
        rst_budget_begin(&s->tasks.budget, &no_limits, s->tasks.budget.now_ns);
        rst_take_step(&s->tasks, rst_budget_next_lane(&s->tasks.budget, ready & release ? release : ready));
    }
}

uint32_t roost_run_jobs(roost_streamer *streamer, uint32_t limit)
{
    return rst_pool_run(streamer->tasks.pool, limit);
}

void rst_start_waking_host(roost_streamer *streamer)
{
    if (streamer->tasks.wakes_host)
        return;
    streamer->tasks.wakes_host = true;
    rst_pressure_review(&streamer->resources);
    arm_host_wake(streamer);
}

int roost_wake_fd(roost_streamer *streamer)
{
    int fd = rst_pool_wake_fd(streamer->tasks.pool);
    rst_start_waking_host(streamer);
    return fd;
}

void *roost_wake_handle(roost_streamer *streamer)
{
    void *handle = rst_pool_wake_handle(streamer->tasks.pool);
    rst_start_waking_host(streamer);
    return handle;
}

bool roost_await_work(roost_streamer *streamer, double timeout_ms)
{
    if (streamer->tasks.is_in_frame)
        return false;
    rst_pool_prepare_wake(streamer->tasks.pool);
    rst_start_waking_host(streamer);
    return rst_pool_await_wake(streamer->tasks.pool,
                               timeout_ms < 0 ? -1 : (int)fmin(ceil(timeout_ms), INT_MAX));
}
