#include "pool_state.h"

#define YIELD_EVERY_NS 100000U
#define TINY_JOB_NS UINT64_C(1000)
#define TINY_JOBS_A_CHECK 32U
#define IDLE_BEFORE_COLLECT_MS 200

void rst_wake_worker(rst_pool *pool)
{
    rst_crew *crew = atomic_load(&pool->on_duty);
    if (atomic_load(&crew->sleepers) && !atomic_exchange(&crew->is_waking, true))
        rst_os_semaphore_post(&crew->wakeups);
}

bool rst_crew_has_room(const rst_pool *pool, const rst_crew *crew)
{
    return atomic_load(&crew->working) < atomic_load(&crew->allowed) &&
           atomic_load(&pool->usual.working) + atomic_load(&pool->boosted.working) < pool->most_jobs;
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
    atomic_store(&pool->has_backlog, true); /* first, so that the watcher never sees the jobs in neither */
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

static uint32_t index_of(const rst_thread *thread)
{
    return (uint32_t)(thread - thread->crew->threads);
}

static bool is_kept(const rst_thread *thread)
{
    return index_of(thread) < atomic_load(&thread->crew->kept);
}

/* Under the mutex. A thread gets the same number each time, unless one of the other crew has that. */
static rst_job *take_with_number(rst_pool *pool, rst_thread *thread)
{
    rst_crew *crew = thread->crew;
    uint32_t number = atomic_load(&thread->number);
    bool has_room =
        number ? atomic_load(&crew->working) <= atomic_load(&crew->allowed) : rst_crew_has_room(pool, crew);
    rst_job *job = has_room && is_kept(thread) ? rst_backlog_take(&pool->backlog) : NULL;
    if (job && !number) {
        for (number = index_of(thread) + 1; pool->is_number_held[number];)
            number = number % pool->most_jobs + 1;
        pool->is_number_held[number] = true;
        atomic_store(&thread->number, number);
        atomic_fetch_add(&crew->working, 1);
    } else if (!job && number) {
        pool->is_number_held[number] = false;
        atomic_store(&thread->number, 0);
        atomic_fetch_sub(&crew->working, 1);
    }
    return job;
}

/* `thread` is NULL for one of the host's. */
static rst_job *take(rst_pool *pool, rst_thread *thread)
{
    rst_job *cancelled = NULL;
    uv_mutex_lock(&pool->mutex);
    bool must_refile = atomic_load(&pool->must_refile) && atomic_exchange(&pool->must_refile, false);
    rst_file_inbox(pool);
    if (must_refile)
        cancelled = rst_backlog_refile(&pool->backlog);
    rst_job *job = thread ? take_with_number(pool, thread) : rst_backlog_take(&pool->backlog);
    bool has_more = pool->backlog.count > 0;
    if (!has_more && atomic_load(&pool->has_backlog))
        atomic_store(&pool->has_backlog, false);
    uv_mutex_unlock(&pool->mutex);

    /* The wake-up that brought this thread may also have been meant to set a sleeper's alarm. */
    bool leaves_alarm = job && atomic_load(&pool->alarm_ns);
    if ((has_more || leaves_alarm) && rst_crew_has_room(pool, atomic_load(&pool->on_duty)))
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

static bool yields(const rst_worker *worker)
{
    return worker->yields_while && atomic_load_explicit(worker->yields_while, memory_order_relaxed);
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
    if (yields(worker))
        yield_if_due(worker, rst_monotonic_ns());
    return !atomic_load_explicit(&worker->job->cancelled, memory_order_relaxed);
}

uint32_t rst_pool_run(rst_pool *pool, uint32_t limit)
{
    rst_worker worker = {0};
    uint32_t count = 0;
    for (rst_job *job; count < limit && (job = take(pool, NULL)); count++)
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

/* Counts itself asleep before its last look, so a flush either sees a sleeper or is seen. */
static rst_job *take_or_sleep(rst_thread *thread, rst_memory_totals *collected_at)
{
    rst_pool *pool = thread->pool;
    rst_crew *crew = thread->crew;
    bool may_end = crew == &pool->boosted || index_of(thread) >= pool->options.workers;
    int timeout_ms = may_end || rst_memory_is_collectable(pool->memory) ? IDLE_BEFORE_COLLECT_MS : -1;
    atomic_fetch_add(&crew->sleepers, 1);
    rst_job *job = take(pool, thread);
    unsigned claims = rst_memory_page_claims(pool->memory);
    bool was_woken = job || rst_os_semaphore_wait(&crew->wakeups, rst_watch_alarm(pool, timeout_ms));
    atomic_fetch_sub(&crew->sleepers, 1);
    if (!was_woken && claims == rst_memory_page_claims(pool->memory))
        rst_memory_trim(pool->memory);
    if (!was_woken)
        collect_if_changed(pool, collected_at);
    else if (!job)
        atomic_store(&crew->is_waking, false);
    return job;
}

/* The clock costs as much as all the rest of a tiny job, so after a run of those it is read less often. */
typedef struct pace {
    uint64_t checked_at_ns;
    uint32_t stride, left; /* jobs */
} pace;

static void yield_between_jobs(rst_worker *worker, pace *jobs)
{
    if (!yields(worker) || jobs->left--)
        return;
    uint64_t now_ns = rst_monotonic_ns();
    bool are_tiny = now_ns - jobs->checked_at_ns < TINY_JOB_NS * (jobs->stride + 1);
    jobs->left = jobs->stride = are_tiny ? TINY_JOBS_A_CHECK - 1 : 0;
    jobs->checked_at_ns = now_ns;
    yield_if_due(worker, now_ns);
}

static void work(void *argument)
{
    rst_thread *thread = argument;
    rst_pool *pool = thread->pool;
    rst_crew *crew = thread->crew;
    /* A starved worker whose crew went off duty has a job to finish, which yielding would put off. */
    rst_worker worker = {.yields_while = crew->priority >= RST_OS_LOW ? &crew->allowed : NULL};
    rst_memory_totals collected_at = {0};
    pace jobs = {0};
    thread->id = rst_os_thread_id();
    rst_os_become_worker(index_of(thread) + 1, crew->priority);
    while (!atomic_load_explicit(&pool->is_stopping, memory_order_relaxed)) {
        rst_job *job = take(pool, thread);
        if (!job && !is_kept(thread))
            break;
        if (!job)
            job = take_or_sleep(thread, &collected_at);
        if (job) {
            worker.number = atomic_load_explicit(&thread->number, memory_order_relaxed);
            run(pool, job, &worker);
            yield_between_jobs(&worker, &jobs);
        }
    }
    rst_memory_collect(pool->memory);
    atomic_store(&thread->has_ended, true);
}

int rst_crew_start(rst_pool *pool, rst_crew *crew, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rst_thread *thread = &crew->threads[i];
        if (thread->is_started)
            continue;
        *thread = (rst_thread){.pool = pool, .crew = crew};
        int failure = uv_thread_create(&thread->handle, work, thread);
        if (failure)
            return failure;
        rst_os_give_process_cores(thread->handle);
        thread->clock = rst_os_clock_of(thread->handle);
        thread->is_started = true;
        crew->thread_count++;
    }
    return 0;
}
