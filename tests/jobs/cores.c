#include "fixture.h"

#include <roost/jobs/cores.h>
#include <support/require.h>
#include <support/temp_dir.h>

#include <dirent.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

static cpu_set_t given, pinned, workers_cores;

static void choose_a_core(void)
{
    REQUIRE(sched_getaffinity(0, sizeof given, &given) == 0);
    if (CPU_COUNT(&given) < 2)
        cr_skip_test("needs two cores");
    CPU_SET((size_t)sched_getcpu(), &pinned);
}

TestSuite(cores, .timeout = 120);

static void pin_this_thread(void)
{
    REQUIRE(sched_setaffinity(0, sizeof pinned, &pinned) == 0);
}

/* As taskset leaves a process. Criterion and the sanitizers have threads of their own. */
static void pin_every_thread(void)
{
    DIR *threads = opendir("/proc/self/task");
    REQUIRE(threads);
    for (const struct dirent *entry; (entry = readdir(threads));)
        sched_setaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof pinned, &pinned);
    closedir(threads);
}

static void read_cores(rst_job *job, rst_worker *worker)
{
    (void)job;
    (void)worker;
    sched_getaffinity(0, sizeof workers_cores, &workers_cores);
}

static void expect_worker_on(const cpu_set_t *wanted)
{
    open_pool(1, true);
    probes[0].job.run = read_cores;
    rst_pool_submit(pool, &probes[0].job, 0);
    collect_until(0);
    close_pool();
    cr_assert(CPU_EQUAL(&workers_cores, wanted));
    cpu_set_t own;
    cr_assert(sched_getaffinity(0, sizeof own, &own) == 0 && CPU_EQUAL(&own, &pinned));
}

Test(cores, a_main_thread_that_pins_itself_pins_no_worker_and_loses_none)
{
    choose_a_core();
    uint32_t usable = rst_os_usable_cores();
    pin_this_thread();
    expect_worker_on(&given);
    cr_assert_eq(rst_os_usable_cores(), usable);
}

Test(cores, a_process_that_was_given_one_core_gets_one_worker_on_it)
{
    choose_a_core();
    cr_assert(rst_pool_default_workers() >= 1 && rst_pool_default_workers() <= 8);
    pin_every_thread();
    rst_os_record_process_cores();
    expect_worker_on(&pinned);
    cr_assert(rst_os_usable_cores() == 1 && rst_pool_default_workers() == 1);
}

static void wait_for(void *semaphore)
{
    uv_sem_wait(semaphore);
}

Test(cores, a_pinned_thread_that_loads_roost_pins_no_worker_if_another_thread_is_free)
{
    uv_sem_t done;
    uv_thread_t other;
    choose_a_core();
    cr_assert(uv_sem_init(&done, 0) == 0 && uv_thread_create(&other, wait_for, &done) == 0);
    pin_this_thread();
    rst_os_record_process_cores();
    uv_sem_post(&done);
    uv_thread_join(&other);
    uv_sem_destroy(&done);
    expect_worker_on(&given);
}

Test(cores, a_forked_child_keeps_to_the_cores_that_it_is_given)
{
    choose_a_core();
    pid_t child = fork();
    if (child == 0) {
        pin_this_thread();
        _exit(rst_os_usable_cores() != 1);
    }
    int status;
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
}

static temp_dir root;

static void make_root(void)
{
    root = temp_dir_create();
}

static void remove_root(void)
{
    temp_dir_remove(&root);
}

TestSuite(quota, .init = make_root, .fini = remove_root, .timeout = 120);

static uint32_t quota_after(const char *name, const char *text)
{
    temp_dir_write_text(&root, name, text);
    return rst_os_quota_in_cores(root.path);
}

Test(quota, the_tightest_of_a_group_and_its_parents_counts)
{
    cr_assert_eq(quota_after("proc/self/cgroup", "0::/a.slice/b:c/d\n"), UINT32_MAX);
    cr_assert_eq(quota_after("sys/fs/cgroup/a.slice/b:c/d/cpu.max", "max 100000\n"), UINT32_MAX);
    cr_assert_eq(quota_after("sys/fs/cgroup/a.slice/other/cpu.max", "100000 100000\n"), UINT32_MAX);
    cr_assert_eq(quota_after("sys/fs/cpu.max", "100000 100000\n"), UINT32_MAX);
    cr_assert_eq(quota_after("sys/fs/cgroup/cpu.max", "900000 100000\n"), 9);
    cr_assert_eq(quota_after("sys/fs/cgroup/a.slice/cpu.max", "250000 100000\n"), 3);
    cr_assert_eq(quota_after("sys/fs/cgroup/a.slice/b:c/cpu.max", "500000 100000\n"), 3);
    cr_assert_eq(quota_after("sys/fs/cgroup/a.slice/b:c/d/cpu.max", "1000 100000\n"), 1);
}

Test(quota, version_1_follows_the_cpu_controller)
{
    temp_dir_write_text(&root, "proc/self/cgroup", "3:cpuset:/x\n2:cpuacct,cpu:/a/b\n0::/\n");
    temp_dir_write_text(&root, "sys/fs/cgroup/cpu/x/cpu.cfs_period_us", "50000\n");
    temp_dir_write_text(&root, "sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "50000\n");
    temp_dir_write_text(&root, "sys/fs/cgroup/cpu/a/b/cpu.cfs_period_us", "50000\n");
    cr_assert_eq(quota_after("sys/fs/cgroup/cpu/x/cpu.cfs_quota_us", "50000\n"), UINT32_MAX);
    cr_assert_eq(quota_after("sys/fs/cgroup/cpu/a/b/cpu.cfs_quota_us", "-1\n"), UINT32_MAX);
    cr_assert_eq(quota_after("sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "200000\n"), 4);
}

Test(quota, a_containers_own_is_found_at_the_top_of_the_mount)
{
    cr_assert_eq(quota_after("sys/fs/cgroup/cpu.max", "200000 100000\n"), 2);
    cr_assert_eq(quota_after("proc/self/cgroup", "0::/\n"), 2);
    cr_assert_eq(quota_after("proc/self/cgroup", "0::/docker/1234\n"), 2);
}

Test(quota, files_that_make_no_sense_set_none)
{
    static const char *const texts[] = {"", "\n", "5", "5 0", "-5 1", "99999999999999999999 1"};
    cr_assert_eq(quota_after("proc/self/cgroup", "\n:\n1:cpu\n0::a\n0::/"), UINT32_MAX);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        cr_assert_eq(quota_after("sys/fs/cgroup/cpu.max", texts[i]), UINT32_MAX, "\"%s\"", texts[i]);
}
