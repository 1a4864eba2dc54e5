#include "fixture.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(pool, .fini = close_pool, .timeout = 120);

static void run_all(void)
{
    rst_pool_flush(pool);
    rst_pool_run(pool, UINT32_MAX);
    collect_until(0);
}

Test(pool, nothing_runs_before_the_flush)
{
    open_pool(0, false);
    cr_assert_not(rst_pool_needs_flush(pool));
    submit(0, 5);
    submit(1, 5);
    cr_assert(rst_pool_needs_flush(pool));
    cr_assert_eq(rst_pool_run(pool, 9), 0);
    cr_assert_eq(rst_pool_flush(pool), 2);
    cr_assert_not(rst_pool_has_result(pool));
    cr_assert_eq(rst_pool_run(pool, 1), 1);
    cr_assert(rst_pool_has_result(pool));
    cr_assert_eq(rst_pool_take_result(pool), &probes[0].job);
    cr_assert_null(rst_pool_take_result(pool));
    cr_assert_eq(rst_pool_pending(pool), 1);
}

Test(pool, jobs_run_by_level_and_then_by_age)
{
    static const uint8_t levels[] = {255, 64, 0, 64, 63, 128, 0};
    static const unsigned turns[] = {7, 4, 1, 5, 3, 6, 2};
    open_pool(0, false);
    for (unsigned i = 0; i < 7; i++) {
        submit(i, levels[i]);
        rst_pool_flush(pool);
    }
    run_all();
    for (unsigned i = 0; i < 7; i++)
        cr_assert_eq(probes[i].turn, turns[i], "job %u", i);
}

Test(pool, a_job_that_a_worker_has_filed_can_be_reordered)
{
    open_pool(1, false);
    submit_blocker(0);
    for (unsigned i = 1; i < 4; i++)
        submit(i, 100);
    rst_pool_flush(pool);
    uv_sem_wait(&started);
    rst_pool_reorder(pool, &probes[3].job, 1);
    rst_pool_reorder(pool, &probes[1].job, 200);
    cr_assert_eq(rst_pool_flush(pool), 0);
    uv_sem_post(&gate);
    collect_until(0);
    cr_assert(probes[3].turn == 2 && probes[2].turn == 3 && probes[1].turn == 4);
}

Test(pool, urgent_work_does_not_starve_the_rest)
{
    open_pool(0, false);
    submit(0, 255);
    for (unsigned i = 1; i < PROBE_COUNT; i++)
        submit(i, 0);
    run_all();
    cr_assert(probes[0].turn > 1000 && probes[0].turn < 5000, "turn %u", probes[0].turn);
}

Test(pool, old_jobs_of_every_level_share_one_turn_in_sixteen_however_often_they_are_refiled)
{
    open_pool(0, false);
    for (unsigned i = 0; i < PROBE_COUNT; i++)
        submit(i, i < 400 ? (uint8_t)(100 + i % 2) : 0);
    for (unsigned i = 0; i < 5; i++) {
        rst_pool_reorder(pool, &probes[PROBE_COUNT - 1].job, 0);
        rst_pool_flush(pool);
        rst_pool_run(pool, 1000);
    }
    unsigned runs[2] = {0};
    for (unsigned i = 0; i < 400; i++)
        runs[i % 2] += probes[i].runs;
    cr_assert(runs[0] >= 10 && runs[1] >= 10 && runs[0] + runs[1] <= 1000 / 16, "%u, %u", runs[0], runs[1]);
}

Test(pool, a_jobs_age_counts_from_its_own_submission)
{
    open_pool(0, false);
    for (unsigned i = 100; i < PROBE_COUNT; i++)
        submit(i, 0);
    run_all();
    for (unsigned i = 0; i < 100; i++)
        submit(i, i ? 0 : 255);
    run_all();
    cr_assert_eq(probes[0].turn, PROBE_COUNT);
}

Test(pool, a_reorder_or_a_cancel_alone_needs_one_flush)
{
    open_pool(0, false);
    submit(0, 0);
    rst_pool_flush(pool);
    rst_pool_reorder(pool, &probes[0].job, 1);
    cr_assert(rst_pool_needs_flush(pool));
    rst_pool_flush(pool);
    cr_assert_not(rst_pool_needs_flush(pool));
    rst_pool_cancel(pool, &probes[0].job);
    cr_assert(rst_pool_needs_flush(pool));
}

Test(pool, a_cancelled_job_comes_back_unrun_ahead_of_the_queue)
{
    open_pool(0, false);
    for (unsigned i = 0; i < 4; i++)
        submit(i, (uint8_t)i);
    rst_pool_flush(pool);
    rst_pool_run(pool, 1);
    rst_pool_cancel(pool, &probes[3].job);
    rst_pool_flush(pool);
    rst_pool_run(pool, 1);
    collect_until(1);
    cr_assert(probes[3].returns == 1 && probes[3].runs == 0 && probes[2].returns == 0);
    cr_assert_eq(atomic_load(&probes[3].job.state), RST_JOB_QUEUED);

    submit(3, 0);
    run_all();
    cr_assert_eq(probes[3].runs, 1);
    submit(3, 0);
    cr_assert_eq(atomic_load(&probes[3].job.state), RST_JOB_QUEUED);
}

Test(pool, a_cancel_holds_even_before_its_flush)
{
    open_pool(0, false);
    submit(0, 0);
    rst_pool_flush(pool);
    rst_pool_cancel(pool, &probes[0].job);
    rst_pool_run(pool, 1);
    collect_until(0);
    cr_assert(probes[0].returns == 1 && probes[0].runs == 0);
}

static void spin_until_cancelled(rst_job *job, rst_worker *worker)
{
    (void)job;
    uv_sem_post(&started);
    while (rst_worker_proceed(worker)) {
    }
}

Test(pool, a_running_job_sees_its_cancel)
{
    open_pool(1, true);
    probes[0].job.run = spin_until_cancelled;
    rst_pool_submit(pool, &probes[0].job, 0);
    rst_pool_flush(pool);
    uv_sem_wait(&started);
    cr_assert_eq(atomic_load(&probes[0].job.state), RST_JOB_STARTED);
    rst_pool_cancel(pool, &probes[0].job);
    collect_until(0);
    cr_assert_eq(probes[0].returns, 1);
}

Test(pool, a_sleeping_worker_is_woken_for_each_flush_and_to_stop)
{
    open_pool(1, false);
    for (unsigned i = 0; i < 3; i++) {
        await_sleeping_workers(1);
        submit(i, 0);
        collect_until(0);
        cr_assert_eq(probes[i].worker, 1);
    }
    await_sleeping_workers(1);
    rst_pool_stop(pool);
}

Test(pool, one_flush_wakes_every_worker_and_the_main_thread_waits_for_none)
{
    open_pool(4, false);
    await_sleeping_workers(4);
    for (unsigned i = 0; i < 4; i++)
        submit_blocker(i);
    rst_pool_flush(pool);
    unsigned seen = 0;
    for (unsigned i = 0; i < 4; i++)
        uv_sem_wait(&started);
    for (unsigned i = 0; i < 4; i++)
        seen |= 1U << probes[i].worker;
    cr_assert_eq(seen, 0x1E);

    submit(4, 9);
    submit(5, 9);
    rst_pool_reorder(pool, &probes[4].job, 1);
    rst_pool_cancel(pool, &probes[5].job);
    cr_assert_eq(rst_pool_flush(pool), 2);
    cr_assert_null(rst_pool_take_result(pool));
    for (unsigned i = 0; i < 4; i++)
        uv_sem_post(&gate);
    collect_until(0);
    cr_assert(probes[4].runs == 1 && probes[5].runs == 0);
}

Test(pool, every_job_comes_back_once_whatever_is_cancelled_or_reordered)
{
    open_pool(3, false);
    for (unsigned i = 0; i < PROBE_COUNT; i++) {
        submit(i, (uint8_t)(i * 37));
        if (i % 7 == 6)
            rst_pool_cancel(pool, &probes[i - 5].job);
        if (i % 11 == 10)
            rst_pool_reorder(pool, &probes[i - 9].job, (uint8_t)i);
        if (i % 3 == 0)
            collect_until(500);
    }
    collect_until(0);
    for (unsigned i = 0; i < PROBE_COUNT; i++)
        cr_assert(probes[i].returns == 1 && (probes[i].runs == 1 || (i % 7 == 1 && !probes[i].runs)));
}

static void run_jobs(void *unused)
{
    (void)unused;
    rst_pool_run(pool, UINT32_MAX);
}

Test(pool, several_threads_of_the_host_can_run_jobs_at_once)
{
    uv_thread_t threads[3];
    open_pool(0, false);
    for (unsigned i = 0; i < PROBE_COUNT; i++)
        submit(i, (uint8_t)i);
    rst_pool_flush(pool);
    for (unsigned i = 0; i < 3; i++)
        cr_assert_eq(uv_thread_create(&threads[i], run_jobs, NULL), 0);
    collect_until(0);
    for (unsigned i = 0; i < 3; i++)
        uv_thread_join(&threads[i]);
    for (unsigned i = 0; i < PROBE_COUNT; i++)
        cr_assert(probes[i].runs == 1 && probes[i].returns == 1 && probes[i].worker == 0);
}

Test(pool, stopping_returns_staged_flushed_and_filed_jobs_as_cancelled)
{
    open_pool(0, false);
    submit(0, 0);
    submit(1, 1);
    rst_pool_flush(pool);
    rst_pool_run(pool, 1);
    submit(2, 0);
    rst_pool_flush(pool);
    submit(3, 0);
    rst_pool_stop(pool);
    collect_until(0);
    for (unsigned i = 1; i < 4; i++)
        cr_assert(probes[i].returns == 1 && !probes[i].runs && atomic_load(&probes[i].job.cancelled));
}

static struct {
    int policy, nice;
    sigset_t blocked;
    char name[16];
} traits;

static void read_traits(rst_job *job, rst_worker *worker)
{
    (void)job;
    (void)worker;
    traits.policy = sched_getscheduler(0);
    traits.nice = getpriority(PRIO_PROCESS, (id_t)gettid());
    pthread_sigmask(SIG_BLOCK, NULL, &traits.blocked);
    pthread_getname_np(pthread_self(), traits.name, sizeof traits.name);
}

static void read_worker_traits(rst_priority priority)
{
    open_pool_with((rst_pool_options){.workers = 1, .priority = priority});
    probes[0].job.run = read_traits;
    rst_pool_submit(pool, &probes[0].job, 0);
    collect_until(0);
}

Test(pool, a_low_priority_worker_lowers_only_itself_and_takes_no_signals)
{
    int own_nice = getpriority(PRIO_PROCESS, (id_t)gettid());
    read_worker_traits(RST_PRIORITY_LOW);
    cr_assert_eq(traits.nice, 19);
    cr_assert_eq(traits.policy, SCHED_BATCH);
    cr_assert_eq(getpriority(PRIO_PROCESS, (id_t)gettid()), own_nice);
    cr_assert(sigismember(&traits.blocked, SIGINT) && !sigismember(&traits.blocked, SIGSEGV));
    cr_assert_str_eq(traits.name, "roost-1");
}

Test(pool, an_automatic_worker_is_ten_steps_nicer_than_its_host)
{
    int own_nice = getpriority(PRIO_PROCESS, (id_t)gettid()) + 1;
    if (own_nice > 8)
        cr_skip_test("at this nice value there are not ten steps left");
    cr_assert_eq(setpriority(PRIO_PROCESS, (id_t)gettid(), own_nice), 0);
    read_worker_traits(RST_PRIORITY_AUTO);
    cr_assert_eq(traits.nice, own_nice + 10);
    cr_assert_eq(traits.policy, SCHED_BATCH);
}

Test(pool, a_normal_worker_keeps_the_hosts_priority)
{
    read_worker_traits(RST_PRIORITY_NORMAL);
    cr_assert_eq(traits.nice, getpriority(PRIO_PROCESS, (id_t)gettid()));
    cr_assert_eq(traits.policy, sched_getscheduler(0));
}

Test(pool_setup, creation_reports_a_lack_of_memory_or_descriptors, .timeout = 120)
{
    int cause;
    rst_memory *memory = rst_memory_open(NULL, 256);
    cr_assert_null(rst_pool_create(memory, &(rst_pool_options){.workers = 1}, &cause));
    cr_assert_eq(cause, -ENOMEM);

    struct rlimit usual;
    rst_memory_set_cap(memory, 1 << 20);
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    rst_pool *made = rst_pool_create(memory, &(rst_pool_options){.workers = 1}, &cause);
    setrlimit(RLIMIT_NOFILE, &usual);
    cr_assert(!made && cause == -EMFILE);
    cr_assert_eq(rst_memory_close(memory), 0);
}
