#include "pool_state.h"

#include <roost/jobs/cores.h>

#define MOST_DEFAULT_WORKERS 8U

uint64_t rst_monotonic_ns(void)
{
    return uv_hrtime();
}

uint32_t rst_pool_default_workers(void)
{
    uint32_t cores = rst_os_usable_cores();
    if (cores > MOST_DEFAULT_WORKERS)
        return MOST_DEFAULT_WORKERS;
    return cores > 1 ? cores - 1 : 1;
}

static int init_crews(rst_pool *pool)
{
    static const rst_os_priority priorities[] = {[RST_PRIORITY_NORMAL] = RST_OS_INHERITED,
                                                 [RST_PRIORITY_LOW] = RST_OS_LOWEST,
                                                 [RST_PRIORITY_AUTO] = RST_OS_LOW};
    pool->most_jobs = pool->options.workers + pool->options.spares;
    pool->usual.threads = pool->threads;
    pool->usual.priority = priorities[pool->options.priority];
    atomic_init(&pool->usual.allowed, pool->options.workers);
    atomic_init(&pool->usual.kept, pool->options.workers);
    pool->boosted.threads = pool->threads + pool->most_jobs;
    pool->boosted.priority = RST_OS_BATCH;
    atomic_init(&pool->on_duty, &pool->usual);
    int causes[] = {rst_os_semaphore_init(&pool->usual.wakeups),
                    rst_os_semaphore_init(&pool->boosted.wakeups),
                    rst_os_semaphore_init(&pool->watcher_wakeups)};
    return causes[0] ? causes[0] : causes[1] ? causes[1] : causes[2];
}

static int start_threads(rst_pool *pool)
{
    const rst_pool_options *options = &pool->options;
    int cause = rst_crew_start(pool, &pool->usual, options->workers);
    if (cause || !options->workers || (!options->spares && options->priority != RST_PRIORITY_AUTO))
        return cause;
    cause = uv_thread_create(&pool->watcher, rst_watcher_main, pool);
    pool->has_watcher = !cause;
    if (pool->has_watcher)
        rst_os_give_process_cores(pool->watcher);
    return cause;
}

static void stop_threads(rst_pool *pool)
{
    atomic_store(&pool->is_stopping, true);
    if (pool->has_watcher) {
        rst_os_semaphore_post(&pool->watcher_wakeups);
        uv_thread_join(&pool->watcher);
        pool->has_watcher = false;
    }
    for (; pool->usual.thread_count; pool->usual.thread_count--)
        rst_os_semaphore_post(&pool->usual.wakeups);
    for (; pool->boosted.thread_count; pool->boosted.thread_count--)
        rst_os_semaphore_post(&pool->boosted.wakeups);
    for (uint32_t i = 0; i < 2 * pool->most_jobs; i++) {
        if (pool->threads[i].is_started)
            uv_thread_join(&pool->threads[i].handle);
        pool->threads[i].is_started = false;
    }
}

rst_pool *rst_pool_create(rst_memory *memory, const rst_pool_options *options, int *cause)
{
    size_t thread_count = 2 * (size_t)(options->workers + options->spares);
    rst_pool *pool =
        rst_alloc_zeroed(memory, sizeof *pool + thread_count * sizeof *pool->threads, RST_FOR_MAIN);
    *cause = pool ? uv_mutex_init(&pool->mutex) : UV_ENOMEM;
    if (!pool || *cause) {
        rst_free(pool);
        return NULL;
    }
    pool->memory = memory;
    pool->options = *options;
    rst_channel_init(&pool->mailbox);
    int crews_cause = init_crews(pool);
    *cause = rst_os_event_open(&pool->wake);
    if (!*cause)
        *cause = crews_cause ? crews_cause : start_threads(pool);
    if (*cause) {
        rst_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void rst_pool_stop(rst_pool *pool)
{
    atomic_store(&pool->is_armed, false);
    stop_threads(pool);

    rst_pool_flush(pool);
    rst_file_inbox(pool);
    for (rst_job *job; (job = rst_backlog_take(&pool->backlog));) {
        atomic_store_explicit(&job->cancelled, true, memory_order_relaxed);
        rst_channel_push(&pool->mailbox, job);
    }
}

void rst_pool_destroy(rst_pool *pool)
{
    if (!pool)
        return;
    rst_pool_stop(pool);
    rst_os_event_close(&pool->wake);
    rst_os_semaphore_destroy(&pool->usual.wakeups);
    rst_os_semaphore_destroy(&pool->boosted.wakeups);
    rst_os_semaphore_destroy(&pool->watcher_wakeups);
    uv_mutex_destroy(&pool->mutex);
    rst_free(pool);
}

void rst_pool_submit(rst_pool *pool, rst_job *job, uint8_t level)
{
    atomic_store_explicit(&job->level, level, memory_order_relaxed);
    atomic_store_explicit(&job->state, RST_JOB_QUEUED, memory_order_relaxed);
    atomic_store_explicit(&job->cancelled, false, memory_order_relaxed);
    if (pool->staged_count++)
        atomic_store_explicit(&job->next, pool->staged_newest, memory_order_relaxed);
    else
        pool->staged_oldest = job;
    pool->staged_newest = job;
    pool->pending++;
}

/* A command that named the job could outlive it, so workers are only told to look at every job again. */
void rst_pool_reorder(rst_pool *pool, rst_job *job, uint8_t level)
{
    atomic_store_explicit(&job->level, level, memory_order_relaxed);
    pool->order_changed = true;
}

void rst_pool_cancel(rst_pool *pool, rst_job *job)
{
    atomic_store_explicit(&job->cancelled, true, memory_order_relaxed);
    pool->order_changed = true;
}

bool rst_pool_needs_flush(const rst_pool *pool)
{
    return pool->staged_count || pool->order_changed;
}

/* Other threads only ever empty the inbox, so a second try cannot fail. */
static void push_staged(rst_pool *pool)
{
    rst_job *earlier = atomic_load_explicit(&pool->inbox, memory_order_relaxed);
    do
        atomic_store_explicit(&pool->staged_oldest->next, earlier, memory_order_relaxed);
    while (!atomic_compare_exchange_strong(&pool->inbox, &earlier, pool->staged_newest));
}

uint32_t rst_pool_flush(rst_pool *pool)
{
    uint32_t count = pool->staged_count;
    if (pool->order_changed)
        atomic_store(&pool->must_refile, true);
    if (count) {
        push_staged(pool);
        rst_wake_worker(pool);
        rst_wake_watcher(pool);
    }
    pool->staged_count = 0;
    pool->order_changed = false;
    return count;
}

bool rst_pool_has_result(const rst_pool *pool)
{
    return pool->pending && rst_channel_is_occupied(&pool->mailbox);
}

rst_job *rst_pool_take_result(rst_pool *pool)
{
    rst_job *job = rst_channel_pop(&pool->mailbox);
    pool->pending -= job != NULL;
    return job;
}

uint32_t rst_pool_pending(const rst_pool *pool)
{
    return pool->pending;
}
