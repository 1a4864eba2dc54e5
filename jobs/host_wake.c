#include "pool_state.h"

static void on_time(void *pool)
{
    rst_pool_wake_host(pool);
}

void rst_pool_prepare_wake(rst_pool *pool)
{
    if (!pool->is_awaited && !pool->options.workers)
        pool->has_timer = rst_os_event_add_timer(&pool->wake, on_time, pool);
    pool->is_awaited = true;
}

int rst_pool_wake_fd(rst_pool *pool)
{
    rst_pool_prepare_wake(pool);
    return rst_os_event_fd(&pool->wake);
}

void *rst_pool_wake_handle(rst_pool *pool)
{
    rst_pool_prepare_wake(pool);
    return rst_os_event_handle(&pool->wake);
}

bool rst_pool_await_wake(const rst_pool *pool, int timeout_ms)
{
    return rst_os_event_await(&pool->wake, timeout_ms);
}

void rst_pool_set_alarm(rst_pool *pool, uint64_t delay_ns)
{
    if (!delay_ns && !pool->has_alarm)
        return;
    pool->has_alarm = delay_ns > 0;
    if (pool->options.workers) {
        atomic_store(&pool->alarm_ns, delay_ns ? rst_monotonic_ns() + delay_ns : 0);
        rst_wake_worker(pool);
        rst_wake_watcher(pool); /* for when every worker is in a job */
    } else if (pool->has_timer && !pool->options.on_wake) {
        rst_os_event_set_timer(&pool->wake, delay_ns);
    } else if (delay_ns) {
        rst_pool_wake_host(pool);
    }
}

int rst_watch_alarm(rst_pool *pool, int timeout_ms)
{
    uint_fast64_t alarm_ns = atomic_load(&pool->alarm_ns);
    uint64_t now_ns = alarm_ns ? rst_monotonic_ns() : 0;
    if (alarm_ns > now_ns) {
        int left_ms = (int)((alarm_ns - now_ns) / 1000000 + 1);
        return timeout_ms < 0 || left_ms < timeout_ms ? left_ms : timeout_ms;
    }
    if (alarm_ns && atomic_compare_exchange_strong(&pool->alarm_ns, &alarm_ns, 0))
        rst_pool_wake_host(pool);
    return timeout_ms;
}

void rst_pool_wake_host(rst_pool *pool)
{
    if (!atomic_load(&pool->is_armed) || !atomic_exchange(&pool->is_armed, false))
        return;
    rst_os_event_signal(&pool->wake);
    if (pool->options.on_wake)
        pool->options.on_wake(pool->options.user);
}

/* A worker may have disarmed the wake-up and not signalled yet, so a signal is counted until it is cleared.
 * It is disarmed while that is done, or a fresh signal could be cleared with the old ones, and be lost. */
static void rearm(rst_pool *pool)
{
    bool has_signalled = !atomic_exchange(&pool->is_armed, false) && pool->was_armed;
    pool->uncleared_signals += has_signalled;
    if (pool->uncleared_signals)
        pool->uncleared_signals -= rst_os_event_clear(&pool->wake);
    pool->was_armed = true;
    atomic_store(&pool->is_armed, true);
}

void rst_pool_arm_host_wake(rst_pool *pool)
{
    if (pool->uncleared_signals || !atomic_load(&pool->is_armed))
        rearm(pool);
    if (rst_pool_has_result(pool))
        rst_pool_wake_host(pool);
}

void rst_pool_await(rst_pool *pool, int timeout_ms)
{
    rst_pool_arm_host_wake(pool);
    rst_os_event_await(&pool->wake, timeout_ms);
}
