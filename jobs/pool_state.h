/* The pool's insides, shared by its main-thread side and its workers. */
#ifndef RST_POOL_STATE_H
#define RST_POOL_STATE_H

#include "backlog.h"
#include "channel.h"
#include "os/events.h"
#include "os/threads.h"

#include <uv.h>

typedef struct rst_crew rst_crew;

typedef struct rst_thread {
    rst_pool *pool;
    rst_crew *crew;
    int id;             /* the system's; written before its first number */
    atomic_uint number; /* held from when it takes a job until it finds no other; otherwise 0 */
    atomic_bool has_ended;

    /* The watcher's, and the main thread's while there is none. */
    bool is_started, was_blocked;
    uv_thread_t handle;
    rst_os_thread_clock clock;
    uint64_t cpu_ns;
} rst_thread;

/* The threads of one priority. There are two crews because a thread cannot take its nice value back. */
struct rst_crew {
    rst_thread *threads; /* room for `most_jobs` */
    uint32_t thread_count;
    rst_os_priority priority;
    atomic_uint allowed; /* how many may hold a number; 0 while the other crew is on duty */
    atomic_uint kept;    /* threads from this index on end once they have no job */
    atomic_uint working; /* how many hold a number; written under the mutex */
    rst_os_semaphore wakeups;
    atomic_uint sleepers;
    atomic_bool is_waking; /* a wake-up is posted that no worker has acted on yet */
};

struct rst_pool {
    /* The main thread's. */
    rst_job *staged_newest, *staged_oldest;
    uint32_t staged_count;
    uint32_t pending;
    bool has_watcher;
    uv_thread_t watcher;
    bool order_changed;
    bool was_armed;
    bool is_awaited, has_timer, has_alarm; /* only a pool without workers has a timer */
    uint64_t uncleared_signals;            /* sent, or about to be, and not yet cleared from the event */
    char main_apart[RST_CACHE_LINE];

    /* Flushed jobs, newest first, taken all at once under the mutex. It is not a channel, where a half-done
     * push hides the job before it: a host's thread that came for that job would not come again. */
    _Atomic(rst_job *) inbox;
    char inbox_apart[RST_CACHE_LINE];

    rst_channel mailbox; /* taken from by the main thread */

    /* Shared, and rarely written. */
    rst_memory *memory;
    rst_pool_options options;
    rst_os_event wake;
    uint32_t most_jobs; /* that ever run at once, which is also the highest number */
    rst_crew usual, boosted;
    _Atomic(rst_crew *) on_duty;
    rst_os_semaphore watcher_wakeups;
    atomic_bool is_watcher_dozing;
    atomic_bool has_backlog; /* for the watcher; written under the mutex */
    atomic_bool must_refile;
    atomic_bool is_stopping;
    atomic_bool is_armed;
    atomic_uint_fast64_t alarm_ns; /* when the watcher or a sleeping worker wakes the host; 0 for never */
    char shared_apart[RST_CACHE_LINE];

    /* Only threads that run jobs take the mutex. */
    uv_mutex_t mutex;
    rst_backlog backlog;
    bool is_number_held[RST_MOST_JOBS + 1];
    rst_thread threads[];
};

/* Moves the inbox into the backlog. Under the mutex, or once no thread runs jobs. */
void rst_file_inbox(rst_pool *pool);
/* Starts those of the first `count` threads that are missing. Returns 0 or one of libuv's codes. */
int rst_crew_start(rst_pool *pool, rst_crew *crew, uint32_t count);
/* Whether one more of its threads may take a job. Any thread. */
bool rst_crew_has_room(const rst_pool *pool, const rst_crew *crew);
/* Wakes one sleeper, which wakes the next if there is more to do. Any thread. */
void rst_wake_worker(rst_pool *pool);
/* Wakes the host if its alarm is due, and otherwise shortens the timeout to it. Any thread. */
int rst_watch_alarm(rst_pool *pool, int timeout_ms);

void rst_watcher_main(void *argument); /* the pool */
/* Has it sample the workers again, if it had stopped. Any thread. */
void rst_wake_watcher(rst_pool *pool);

#endif
