/* The watcher with real threads. What does not happen runs into the timeout. */
#include "fixture.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#define NOBODY 65534

TestSuite(watcher, .fini = close_pool, .timeout = 120);

static void open_gate(unsigned count)
{
    while (count--)
        uv_sem_post(&gate);
}

Test(watcher, spares_take_over_from_blocked_jobs_up_to_their_limit_and_then_end)
{
    open_pool_with((rst_pool_options){.workers = 1, .spares = 3});
    await_sleeping_workers(2);
    cr_assert_eq(count_pool_threads(""), 2);
    for (unsigned i = 0; i < 8; i++)
        submit_blocker(i);
    rst_pool_flush(pool);
    unsigned numbers = 0;
    for (unsigned i = 0; i < 4; i++)
        uv_sem_wait(&started);
    await_sleeping_workers(5);
    for (unsigned i = 0; i < 4; i++)
        numbers |= 1U << probes[i].worker;
    cr_assert(numbers == 0x1e && uv_sem_trywait(&started) != 0);

    open_gate(8);
    collect_until(0);
    while (count_pool_threads("") > 2)
        rst_pool_await(pool, 10);
    submit(8, 0);
    collect_until(0);
    cr_assert_eq(probes[8].worker, 1);
}

Test(watcher, the_alarm_rings_while_the_only_worker_is_blocked)
{
    open_pool_with((rst_pool_options){.workers = 1, .priority = RST_PRIORITY_AUTO});
    submit_blocker(0);
    rst_pool_flush(pool);
    uv_sem_wait(&started);
    rst_pool_arm_host_wake(pool);
    rst_pool_set_alarm(pool, 1000000);
    rst_pool_await(pool, -1);
    cr_assert(is_ringing());
    open_gate(1);
}

static atomic_bool host_is_busy;
static atomic_uint jobs_at_once;
static int last_nice;

static void keep_core_busy(void *unused)
{
    (void)unused;
    while (atomic_load_explicit(&host_is_busy, memory_order_relaxed)) {
    }
}

static void compute(rst_job *job, rst_worker *worker)
{
    ((probe *)job)->runs += atomic_fetch_add(&jobs_at_once, 1) == 0 && worker->number == 1;
    for (unsigned i = 0; i < 2000; i++)
        rst_worker_proceed(worker);
    last_nice = getpriority(PRIO_PROCESS, (id_t)gettid());
    atomic_fetch_sub(&jobs_at_once, 1);
}

static void compute_until_nice_is(int nice, unsigned batch)
{
    do {
        for (unsigned i = 0; i < batch; i++) {
            probes[i] = (probe){.job.run = compute};
            rst_pool_submit(pool, &probes[i].job, 0);
        }
        collect_until(0);
        for (unsigned i = 0; i < batch; i++)
            cr_assert_eq(probes[i].runs, 1, "a job ran beside another, or under another number");
    } while (last_nice != nice);
}

Test(watcher, starved_workers_of_an_unprivileged_host_get_its_priority_and_give_way_again)
{
    int own_nice = getpriority(PRIO_PROCESS, (id_t)gettid());
    setrlimit(RLIMIT_NICE, &(struct rlimit){0, 0});
    bool was_root = geteuid() == 0 && seteuid(NOBODY) == 0;
    open_pool_with((rst_pool_options){.workers = 1, .priority = RST_PRIORITY_AUTO});
    if (own_nice > 9)
        cr_skip_test("at this nice value the test cannot starve a worker");

    cpu_set_t cores;
    static uv_thread_t threads[CPU_SETSIZE];
    cr_assert_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
    host_is_busy = true;
    for (int i = 0; i < CPU_COUNT(&cores); i++)
        cr_assert_eq(uv_thread_create(&threads[i], keep_core_busy, NULL), 0);
    compute_until_nice_is(own_nice, 256);
    host_is_busy = false;
    for (int i = 0; i < CPU_COUNT(&cores); i++)
        uv_thread_join(&threads[i]);

    while (count_pool_threads("") > 2)
        rst_pool_await(pool, 10);
    compute_until_nice_is(own_nice + 10, 1);
    cr_assert(!was_root || seteuid(0) == 0);
}
