#include "threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* 0 when there is no quota. The file holds "QUOTA PERIOD", or "max PERIOD". */
static uint32_t quota_in_cores(void)
{
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return 0;
    char line[64] = "";
    char *rest = fgets(line, sizeof line, file);
    (void)fclose(file);
    unsigned long quota = strtoul(line, &rest, 10);
    unsigned long period = strtoul(rest, NULL, 10);
    return period ? (uint32_t)((quota + period - 1) / period) : 0;
}

uint32_t rst_os_usable_cores(void)
{
    cpu_set_t allowed;
    uint32_t cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
    uint32_t quota = quota_in_cores();
    return quota && quota < cores ? quota : cores;
}

void rst_os_become_worker(uint32_t number, bool low_priority)
{
    char name[16];
    (void)snprintf(name, sizeof name, "roost-%u", number % 1000);
    pthread_setname_np(pthread_self(), name);

    /* Faults and profiling timers stay deliverable: they are about this very thread. */
    static const int kept[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        sigdelset(&blocked, kept[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);

    /* A batch thread does not preempt the thread that wakes it. On Linux, nice is per thread. */
    if (low_priority) {
        pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
        setpriority(PRIO_PROCESS, (id_t)gettid(), 19);
    }
}

void rst_os_yield(void)
{
    sched_yield();
}
