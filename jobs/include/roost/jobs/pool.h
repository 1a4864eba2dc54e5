/* The worker pool and its mailbox. Functions belong to the main thread unless they say otherwise, and on
 * it none takes a lock, allocates or waits, apart from create, stop and await. */
#ifndef RST_JOBS_POOL_H
#define RST_JOBS_POOL_H

#include <roost/jobs/memory.h>

#define RST_JOB_LEVELS 256 /* level 0 runs first */

typedef struct rst_pool rst_pool;
typedef struct rst_job rst_job;

/* The thread that runs a job: one of the pool's, or one of the host's. */
typedef struct rst_worker {
    rst_job *job;
    uint32_t number; /* 0 for a thread of the host's; no two running jobs have the same other one */
    const atomic_uint *yields_while; /* it yields while this is not 0; NULL for never */
    uint64_t yielded_at_ns;
} rst_worker;

typedef enum rst_job_state {
    RST_JOB_QUEUED,
    RST_JOB_STARTED
} rst_job_state;

/* Lives inside what it works on. It is the pool's from submit until it comes back from the mailbox, which
 * it does exactly once, cancelled or not. */
struct rst_job {
    _Atomic(rst_job *) next;
    void (*run)(rst_job *job, rst_worker *worker);
    uint32_t ticket; /* when it was queued, counted in jobs started */
    _Atomic uint8_t level;
    _Atomic uint8_t state;
    atomic_bool cancelled;
};

typedef enum rst_priority {
    RST_PRIORITY_NORMAL,
    RST_PRIORITY_LOW,
    RST_PRIORITY_AUTO /* low, except while that starves the workers */
} rst_priority;

#define RST_MOST_JOBS 128U /* workers and spares together */

typedef struct rst_pool_options {
    uint32_t workers;
    rst_priority priority;
    void (*on_wake)(void *user); /* optional; any thread */
    void *user;
    uint32_t spares; /* further jobs that may run while others are blocked; 0 without workers */
} rst_pool_options;

/* One less than the cores that this process may use, from 1 to 8. */
uint32_t rst_pool_default_workers(void);

/* Returns NULL with one of libuv's codes in `cause`. */
rst_pool *rst_pool_create(rst_memory *memory, const rst_pool_options *options, int *cause);
/* Waits for running jobs, and puts every other job in the mailbox as cancelled. */
void rst_pool_stop(rst_pool *pool);
void rst_pool_destroy(rst_pool *pool);

/* Workers see nothing of these three until the next flush, so that many jobs cost one wake-up. */
void rst_pool_submit(rst_pool *pool, rst_job *job, uint8_t level);
void rst_pool_reorder(rst_pool *pool, rst_job *job, uint8_t level);
void rst_pool_cancel(rst_pool *pool, rst_job *job);
bool rst_pool_needs_flush(const rst_pool *pool);
/* Returns how many jobs it handed over. */
uint32_t rst_pool_flush(rst_pool *pool);

bool rst_pool_has_result(const rst_pool *pool);
/* The oldest result, or NULL. */
rst_job *rst_pool_take_result(rst_pool *pool);
/* Jobs submitted and not yet taken back. */
uint32_t rst_pool_pending(const rst_pool *pool);

/* Runs queued jobs on the calling thread, which may be any. One call for each job that a flush handed over
 * is enough for all to come back. */
uint32_t rst_pool_run(rst_pool *pool, uint32_t limit);

/* For a running job: yields when that is due, and returns false once the job is cancelled. */
bool rst_worker_proceed(rst_worker *worker);

/* Waking the host signals an event and calls `on_wake`. It happens once for each arming: at the next result,
 * or when the main thread asks. A pool that was never armed makes no system call for it. */
void rst_pool_prepare_wake(rst_pool *pool);
/* These prepare it too. A system has one of the two, and the other is -1 or NULL. */
int rst_pool_wake_fd(rst_pool *pool);
void *rst_pool_wake_handle(rst_pool *pool);
/* Returns whether the host was woken. A negative timeout is none. */
bool rst_pool_await_wake(const rst_pool *pool, int timeout_ms);
void rst_pool_arm_host_wake(rst_pool *pool);
void rst_pool_wake_host(rst_pool *pool);
/* After arming: wakes the host in `delay_ns` at the latest, or with 0 withdraws that. Without workers nothing
 * could call `on_wake` later, so it is called at once. */
void rst_pool_set_alarm(rst_pool *pool, uint64_t delay_ns);
/* Blocks until there may be a result. A negative timeout is none. */
void rst_pool_await(rst_pool *pool, int timeout_ms);

/* The system's monotonic clock. Any thread. */
uint64_t rst_monotonic_ns(void);

#endif
