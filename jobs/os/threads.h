/* What libuv 1.44 cannot ask or set about threads. A port of Roost adds a folder beside this file. */
#ifndef RST_OS_THREADS_H
#define RST_OS_THREADS_H

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

/* Comes before the first use of libuv or the allocator. Any thread, any number of times. */
void rst_os_start(void);

/* A new thread has its creator's affinity. If this is refused, it keeps that. */
void rst_os_give_process_cores(uv_thread_t thread);

/* From the highest down. */
typedef enum rst_os_priority {
    RST_OS_INHERITED,
    RST_OS_BATCH, /* its creator's share of the cores, but it does not preempt the thread that wakes it */
    RST_OS_LOW,   /* it gives way, but can still finish a job on a busy core: see rst_os_raise */
    RST_OS_LOWEST /* for good: only a privileged thread could come back */
} rst_os_priority;

/* Names the calling thread, keeps the host's signals off it, and sets its priority. The watcher is 0. */
void rst_os_become_worker(uint32_t number, rst_os_priority priority);
/* Gives a thread of RST_OS_LOW the usual priority, or takes that back. Where this would need privileges it
 * does nothing, and such a thread always has about a tenth of a busy core. */
void rst_os_raise(uv_thread_t thread, bool is_raised);
void rst_os_yield(void);
/* Joins the thread if that needs no waiting. */
bool rst_os_try_join(uv_thread_t thread);

typedef intptr_t rst_os_thread_clock;

rst_os_thread_clock rst_os_clock_of(uv_thread_t thread);
/* How long that thread has run, or 0 once it has ended. */
uint64_t rst_os_thread_cpu_ns(rst_os_thread_clock clock);

typedef enum rst_os_thread_state {
    RST_OS_RUNNABLE, /* on a core, or waiting for one */
    RST_OS_BLOCKED,
    RST_OS_STATE_UNKNOWN
} rst_os_thread_state;

int rst_os_thread_id(void);
rst_os_thread_state rst_os_state_of(int thread_id);

#endif
