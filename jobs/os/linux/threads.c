#include "os/threads.h"

#include <roost/compiler.h>
#include <roost/jobs/cores.h>

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define LOW_NICE_STEPS 10 /* each leaves a thread four fifths of its weight */
#define LOWEST_NICE 19

/* Linux keeps an affinity for each thread and none for the process, so it is noted before the host has had
 * much chance to pin its threads. */
static cpu_set_t given_cores;
static pid_t given_to;

RST_ON_LOAD void rst_os_record_process_cores(void)
{
    if (sched_getaffinity(0, sizeof given_cores, &given_cores) != 0)
        return;
    given_to = getpid();
    /* A plugin may be loaded by a thread that is pinned already. */
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        cpu_set_t cores;
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0 && sched_getaffinity(thread, sizeof cores, &cores) == 0 &&
            CPU_COUNT(&cores) > CPU_COUNT(&given_cores))
            given_cores = cores;
    }
    closedir(threads);
}

void rst_os_start(void)
{
}

/* A forked child may have been given other cores than its parent. */
static bool get_process_cores(cpu_set_t *cores)
{
    *cores = given_cores;
    return given_to == getpid() || sched_getaffinity(0, sizeof *cores, cores) == 0;
}

uint32_t rst_os_usable_cores(void)
{
    cpu_set_t allowed;
    uint32_t cores = get_process_cores(&allowed) ? (uint32_t)CPU_COUNT(&allowed) : 1;
    uint32_t quota = rst_os_quota_in_cores("");
    return quota < cores ? quota : cores;
}

void rst_os_give_process_cores(uv_thread_t thread)
{
    cpu_set_t allowed;
    if (get_process_cores(&allowed))
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

void rst_os_become_worker(uint32_t number, rst_os_priority priority)
{
    char name[16];
    (void)snprintf(name, sizeof name, "roost-%u", number % 1000);
    pthread_setname_np(pthread_self(), number ? name : "roost-watcher");

    /* Faults and profiling timers stay deliverable: they are about this very thread. */
    static const int kept[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        sigdelset(&blocked, kept[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);

    if (priority != RST_OS_INHERITED)
        pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    /* On Linux, nice is per thread. */
    id_t self = (id_t)gettid();
    if (priority == RST_OS_LOW)
        setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + LOW_NICE_STEPS);
    else if (priority == RST_OS_LOWEST)
        setpriority(PRIO_PROCESS, self, LOWEST_NICE);
}

void rst_os_raise(uv_thread_t thread, bool is_raised)
{
    (void)thread, (void)is_raised;
}

void rst_os_yield(void)
{
    sched_yield();
}

bool rst_os_try_join(uv_thread_t thread)
{
    return pthread_tryjoin_np(thread, NULL) == 0;
}

rst_os_thread_clock rst_os_clock_of(uv_thread_t thread)
{
    clockid_t clock;
    return pthread_getcpuclockid(thread, &clock) == 0 ? clock : CLOCK_THREAD_CPUTIME_ID;
}

uint64_t rst_os_thread_cpu_ns(rst_os_thread_clock clock)
{
    struct timespec time;
    return clock_gettime((clockid_t)clock, &time) == 0
               ? (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec
               : 0;
}

int rst_os_thread_id(void)
{
    return gettid();
}

rst_os_thread_state rst_os_state_of(int thread_id)
{
    char path[48];
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread_id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return RST_OS_STATE_UNKNOWN;
    /* It starts "ID (NAME) STATE", and the name may hold a bracket. */
    char line[64] = "";
    const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    close(file);
    if (!name_end)
        return RST_OS_STATE_UNKNOWN;
    return strncmp(name_end, ") R", 3) == 0 ? RST_OS_RUNNABLE : RST_OS_BLOCKED;
}
