/* The thread that looks at the workers while jobs wait, and starts more when those are blocked or starved.
 * It keeps the host's nice value, for the threads that it starts to inherit. It never takes the mutex, which
 * a starved worker may hold. */
#include "pool_state.h"

#include <roost/jobs/staffing.h>

#define SAMPLE_EVERY_MS 5
#define SAMPLE_CALM_EVERY_MS 20 /* a sample may take the host's core for some tens of microseconds */
#define DOZE_AFTER_NS UINT64_C(200000000) /* without a job that waits or computes */
#define DOZE_MS 200                       /* while there are threads left to end */

static bool has_waiting_job(const rst_pool *pool)
{
    return atomic_load(&pool->inbox) || atomic_load(&pool->has_backlog);
}

/* Asking the system for a thread's state costs most, so one that has mostly run is taken to be running. */
static void sample_thread(rst_thread *thread, uint64_t elapsed_ns, rst_workers_sample *sample)
{
    bool was_blocked = thread->was_blocked;
    thread->was_blocked = false;
    if (!thread->is_started)
        return;
    uint64_t cpu_ns = rst_os_thread_cpu_ns(thread->clock);
    uint64_t ran_ns = cpu_ns > thread->cpu_ns ? cpu_ns - thread->cpu_ns : 0;
    thread->cpu_ns += ran_ns;
    sample->cpu_ns += ran_ns;
    if (!atomic_load(&thread->number))
        return;
    rst_os_thread_state state = ran_ns > elapsed_ns / 2 ? RST_OS_RUNNABLE : rst_os_state_of(thread->id);
    /* Where the system will not say, both remedies are tried. */
    thread->was_blocked = state != RST_OS_RUNNABLE;
    sample->wants_core |= state != RST_OS_BLOCKED;
    sample->computing += !thread->was_blocked;
    sample->blocked += thread->was_blocked;
    sample->stalled += thread->was_blocked && was_blocked;
}

static rst_workers_sample take_sample(const rst_pool *pool, uint64_t previous_ns)
{
    rst_crew *crew = atomic_load(&pool->on_duty);
    rst_workers_sample sample = {.now_ns = rst_monotonic_ns(),
                                 .wants_core = has_waiting_job(pool) && rst_crew_has_room(pool, crew)};
    for (uint32_t i = 0; i < pool->most_jobs; i++)
        sample_thread(&crew->threads[i], sample.now_ns - previous_ns, &sample);
    return sample;
}

static void join_ended(const rst_pool *pool, rst_crew *crew)
{
    for (uint32_t i = 0; crew->thread_count && i < pool->most_jobs; i++) {
        rst_thread *thread = &crew->threads[i];
        if (thread->is_started && atomic_load(&thread->has_ended) && rst_os_try_join(thread->handle)) {
            thread->is_started = false;
            crew->thread_count--;
        }
    }
}

/* A starved worker may have a job in hand, or the mutex. */
static void raise_usual_crew(const rst_pool *pool, bool is_raised)
{
    for (uint32_t i = 0; i < pool->most_jobs; i++)
        if (pool->usual.threads[i].is_started)
            rst_os_raise(pool->usual.threads[i].handle, is_raised);
}

static void apply(rst_pool *pool, const rst_staffing *staffing)
{
    rst_crew *usual = &pool->usual;
    rst_crew *boosted = &pool->boosted;
    atomic_store(&usual->kept, staffing->is_boosted ? staffing->workers : staffing->kept);
    atomic_store(&boosted->kept, staffing->is_boosted ? staffing->kept : 0);
    join_ended(pool, usual);
    join_ended(pool, boosted);
    /* A thread that the system refuses is asked for again after the next sample. */
    bool has_work = has_waiting_job(pool);
    rst_crew_start(pool, staffing->is_boosted ? boosted : usual,
                   has_work ? staffing->allowed : staffing->workers);

    rst_crew *crew = staffing->is_boosted && boosted->thread_count ? boosted : usual;
    atomic_store(&crew->allowed, staffing->allowed);
    atomic_store(&pool->on_duty, crew);
    atomic_store(crew == usual ? &boosted->allowed : &usual->allowed, 0);
    if (has_work && rst_crew_has_room(pool, crew))
        rst_wake_worker(pool);
}

static bool is_at_rest(const rst_pool *pool, const rst_staffing *staffing)
{
    return !staffing->is_boosted && staffing->kept == staffing->workers && !pool->boosted.thread_count &&
           pool->usual.thread_count == staffing->workers;
}

void rst_watcher_main(void *argument)
{
    rst_pool *pool = argument;
    rst_staffing staffing = {.workers = pool->options.workers,
                             .spares = pool->options.spares,
                             .may_boost = pool->options.priority == RST_PRIORITY_AUTO};
    rst_os_become_worker(0, staffing.may_boost ? RST_OS_BATCH : RST_OS_INHERITED);
    uint64_t sampled_at_ns = 0;
    uint64_t needed_at_ns = 0;
    while (!atomic_load(&pool->is_stopping)) {
        rst_workers_sample sample = take_sample(pool, sampled_at_ns);
        bool is_served = !sample.wants_core || sample.cpu_ns > (sample.now_ns - sampled_at_ns) / 2;
        sampled_at_ns = sample.now_ns;
        bool was_boosted = staffing.is_boosted;
        rst_staffing_update(&staffing, &sample);
        if (staffing.is_boosted != was_boosted)
            raise_usual_crew(pool, staffing.is_boosted);
        apply(pool, &staffing);

        /* It says that it dozes before its last look, so a flush either sees that or is seen. */
        bool dozes = sample.now_ns - needed_at_ns >= DOZE_AFTER_NS;
        atomic_store(&pool->is_watcher_dozing, dozes);
        if (has_waiting_job(pool) || sample.wants_core) {
            needed_at_ns = sample.now_ns;
            atomic_store(&pool->is_watcher_dozing, dozes = false);
        }
        bool is_calm = is_served && !sample.blocked && staffing.allowed == staffing.workers;
        int timeout_ms = is_calm ? SAMPLE_CALM_EVERY_MS : SAMPLE_EVERY_MS;
        if (dozes)
            timeout_ms = is_at_rest(pool, &staffing) ? -1 : DOZE_MS;
        if (rst_os_semaphore_wait(&pool->watcher_wakeups, rst_watch_alarm(pool, timeout_ms)))
            needed_at_ns = rst_monotonic_ns();
    }
}

void rst_wake_watcher(rst_pool *pool)
{
    if (atomic_load(&pool->is_watcher_dozing) && atomic_exchange(&pool->is_watcher_dozing, false))
        rst_os_semaphore_post(&pool->watcher_wakeups);
}
