#include "pool_state.h"

#define YIELD_EVERY_NS 100000U
#define TINY_JOB_NS UINT64_C(1000)
#define TINY_JOBS_A_CHECK 32U
#define IDLE_BEFORE_COLLECT_MS 200

void rst_wake_worker(rst_pool *pool)
{
    if (atomic_load(&pool->sleepers) && !atomic_exchange(&pool->is_waking, true))
        rst_os_semaphore_post(&pool->wakeups);
}

static void post(rst_pool *pool, rst_job *job)
{
    rst_channel_push(&pool->mailbox, job);
    rst_pool_wake_host(pool);
}

void rst_file_inbox(rst_pool *pool)
{
    if (!atomic_load(&pool->inbox))
        return;
    rst_job *oldest = NULL;
    for (rst_job *job = atomic_exchange(&pool->inbox, NULL), *older; job; job = older) {
        older = atomic_load_explicit(&job->next, memory_order_relaxed);
        atomic_store_explicit(&job->next, oldest, memory_order_relaxed);
        oldest = job;
    }
    for (rst_job *newer; oldest; oldest = newer) {
        newer = atomic_load_explicit(&oldest->next, memory_order_relaxed);
        rst_backlog_add(&pool->backlog, oldest);
    }
}

static rst_job *take(rst_pool *pool)
{
    rst_job *cancelled = NULL;
    uv_mutex_lock(&pool->mutex);
    bool must_refile = atomic_load(&pool->must_refile) && atomic_exchange(&pool->must_refile, false);
    rst_file_inbox(pool);
    if (must_refile)
        cancelled = rst_backlog_refile(&pool->backlog);
    rst_job *job = rst_backlog_take(&pool->backlog);
    bool has_more = pool->backlog.count > 0;
    uv_mutex_unlock(&pool->mutex);

    if (has_more)
        rst_wake_worker(pool);
    for (rst_job *next; cancelled; cancelled = next) {
        next = atomic_load_explicit(&cancelled->next, memory_order_relaxed);
        post(pool, cancelled);
    }
    return job;
}

static void run(rst_pool *pool, rst_job *job, rst_worker *worker)
{
    worker->job = job;
    if (!atomic_load_explicit(&job->cancelled, memory_order_relaxed)) {
        atomic_store_explicit(&job->state, RST_JOB_STARTED, memory_order_relaxed);
        job->run(job, worker);
    }
    post(pool, job);
}

static void yield_if_due(rst_worker *worker, uint64_t now_ns)
{
    if (now_ns - worker->yielded_at_ns >= YIELD_EVERY_NS) {
        rst_os_yield();
        worker->yielded_at_ns = rst_monotonic_ns();
    }
}

bool rst_worker_proceed(rst_worker *worker)
{
    if (worker->yields)
        yield_if_due(worker, rst_monotonic_ns());
    return !atomic_load_explicit(&worker->job->cancelled, memory_order_relaxed);
}

uint32_t rst_pool_run(rst_pool *pool, uint32_t limit)
{
    rst_worker worker = {0};
    uint32_t count = 0;
    for (rst_job *job; count < limit && (job = take(pool)); count++)
        run(pool, job, &worker);
    return count;
}

/* Blocks that another thread freed go back to the system only when the thread that made them collects. */
static void collect_if_changed(const rst_pool *pool, rst_memory_totals *collected_at)
{
    rst_memory_totals now = rst_memory_measure(pool->memory);
    if (now.used != collected_at->used || now.allocations != collected_at->allocations)
        rst_memory_collect(pool->memory);
    *collected_at = now;
}

/* Wakes the host if its alarm is due, and otherwise shortens the timeout to it. */
static int watch_alarm(rst_pool *pool, int timeout_ms)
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

/* Counts itself asleep before its last look, so a flush either sees a sleeper or is seen. */
static rst_job *take_or_sleep(rst_pool *pool, rst_memory_totals *collected_at)
{
    int timeout_ms = rst_memory_is_collectable(pool->memory) ? IDLE_BEFORE_COLLECT_MS : -1;
    atomic_fetch_add(&pool->sleepers, 1);
    rst_job *job = take(pool);
    bool was_woken = job || rst_os_semaphore_wait(&pool->wakeups, watch_alarm(pool, timeout_ms));
    atomic_fetch_sub(&pool->sleepers, 1);
    if (!was_woken)
        collect_if_changed(pool, collected_at);
    else if (!job)
        atomic_store(&pool->is_waking, false);
    return job;
}

/* The clock costs as much as all the rest of a tiny job, so after a run of those it is read less often. */
typedef struct pace {
    uint64_t checked_at_ns;
    uint32_t stride, left; /* jobs */
} pace;

static void yield_between_jobs(rst_worker *worker, pace *jobs)
{
    if (!worker->yields || jobs->left--)
        return;
    uint64_t now_ns = rst_monotonic_ns();
    bool are_tiny = now_ns - jobs->checked_at_ns < TINY_JOB_NS * (jobs->stride + 1);
    jobs->left = jobs->stride = are_tiny ? TINY_JOBS_A_CHECK - 1 : 0;
    jobs->checked_at_ns = now_ns;
    yield_if_due(worker, now_ns);
}

void rst_worker_main(void *thread)
{
    rst_pool *pool = ((rst_thread *)thread)->pool;
    rst_worker worker = {.number = ((rst_thread *)thread)->number, .yields = pool->options.low_priority};
    rst_memory_totals collected_at = {0};
    pace jobs = {0};
    rst_os_become_worker(worker.number, pool->options.low_priority);
    while (!atomic_load_explicit(&pool->is_stopping, memory_order_relaxed)) {
        rst_job *job = take(pool);
        if (!job)
            job = take_or_sleep(pool, &collected_at);
        if (job) {
            run(pool, job, &worker);
            yield_between_jobs(&worker, &jobs);
        }
    }
    rst_memory_collect(pool->memory);
}
