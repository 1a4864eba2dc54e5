#include "busy_host.h"

#include "flags/complain.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static pthread_t threads[MOST_BUSY_THREADS];
static uint32_t started;
static atomic_bool should_spin;

uint32_t usable_cores(void)
{
    cpu_set_t cores;
    long count =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    return count < MOST_BUSY_THREADS ? (uint32_t)count : MOST_BUSY_THREADS;
}

static void *spin(void *unused)
{
    while (atomic_load_explicit(&should_spin, memory_order_relaxed))
        continue;
    return unused;
}

bool busy_host_start(uint32_t count)
{
    should_spin = true;
    for (; started < count; started++) {
        int cause = pthread_create(&threads[started], NULL, spin, NULL);
        if (cause) {
            complain(EXIT_BAD_DATA, "--busy-threads: thread %u: %s", started + 1, strerror(cause));
            return false;
        }
    }
    return true;
}

void busy_host_stop(void)
{
    should_spin = false;
    while (started)
        pthread_join(threads[--started], NULL);
}
