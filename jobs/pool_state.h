/* The pool's insides, shared by its main-thread side and its workers. */
#ifndef RST_POOL_STATE_H
#define RST_POOL_STATE_H

#include "backlog.h"
#include "channel.h"
#include "os/events.h"
#include "os/threads.h"

#include <uv.h>

typedef struct rst_thread {
    rst_pool *pool;
    uv_thread_t handle;
    uint32_t number;
} rst_thread;

struct rst_pool {
    /* The main thread's. */
    rst_job *staged_newest, *staged_oldest;
    uint32_t staged_count;
    uint32_t pending;
    uint32_t thread_count;
    bool order_changed;
    bool was_armed;
    bool has_given_fd, has_timer, has_alarm;
    rst_os_timed_event timed_wake; /* what the host of a pool without workers polls */
    uint64_t uncleared_signals;    /* sent, or about to be, and not yet cleared from the descriptor */
    char main_apart[RST_CACHE_LINE];

    /* Flushed jobs, newest first, taken all at once under the mutex. It is not a channel, where a half-done
     * push hides the job before it: a host's thread that came for that job would not come again. */
    _Atomic(rst_job *) inbox;
    char inbox_apart[RST_CACHE_LINE];

    rst_channel mailbox; /* taken from by the main thread */

    /* Shared, and rarely written. */
    rst_memory *memory;
    rst_pool_options options;
    int wake_fd;
    rst_os_semaphore wakeups;
    atomic_uint sleepers;
    atomic_bool is_waking; /* a wake-up is posted that no worker has acted on yet */
    atomic_bool must_refile;
    atomic_bool is_stopping;
    atomic_bool is_armed;
    atomic_uint_fast64_t alarm_ns; /* when a sleeping worker wakes the host; 0 for never */
    char shared_apart[RST_CACHE_LINE];

    /* Only threads that run jobs take the mutex. */
    uv_mutex_t mutex;
    rst_backlog backlog;
    rst_thread threads[];
};

/* Moves the inbox into the backlog. Under the mutex, or once no thread runs jobs. */
void rst_file_inbox(rst_pool *pool);
void rst_worker_main(void *thread);
/* Wakes one sleeper, which wakes the next if there is more to do. Any thread. */
void rst_wake_worker(rst_pool *pool);

#endif
