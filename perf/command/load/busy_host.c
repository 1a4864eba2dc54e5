#include "busy_host.h"

#include "flags/complain.h"

#include <roost/jobs/program.h>
#include <stdatomic.h>
#include <uv.h>

static uv_thread_t threads[MOST_BUSY_THREADS];
static uint32_t started;
static atomic_bool should_spin;

uint32_t usable_cores(void)
{
    uint32_t count = rst_os_core_count();
    return count < MOST_BUSY_THREADS ? count : MOST_BUSY_THREADS;
}

static void spin(void *unused)
{
    (void)unused;
    while (atomic_load_explicit(&should_spin, memory_order_relaxed))
        continue;
}

bool busy_host_start(uint32_t count)
{
    should_spin = true;
    for (; started < count; started++) {
        int cause = uv_thread_create(&threads[started], spin, NULL);
        if (cause) {
            complain(EXIT_BAD_DATA, "--busy-threads: thread %u: %s", started + 1, uv_strerror(cause));
            return false;
        }
    }
    return true;
}

void busy_host_stop(void)
{
    should_spin = false;
    while (started)
        uv_thread_join(&threads[--started]);
}
