/* A pool, and jobs that record how they ran. Criterion gives each test a process, so these are global. */
#ifndef TEST_JOBS_FIXTURE_H
#define TEST_JOBS_FIXTURE_H

#include <roost/jobs/pool.h>

#include <criterion/criterion.h>
#include <uv.h>

#define PROBE_COUNT 8192

typedef struct probe {
    rst_job job;
    unsigned turn; /* its place among the jobs that ran, from 1; 0 if it did not run */
    unsigned runs, returns;
    uint32_t worker;
} probe;

extern rst_pool *pool;
extern probe probes[PROBE_COUNT];
extern atomic_uint wakes;
extern uv_sem_t started, gate;

/* Its memory needs no collecting, so its workers sleep without a timeout, and a lost wake-up hangs. */
void open_pool(uint32_t workers, bool low_priority);
void open_pool_with(rst_pool_options options);
/* Also checks that no memory is left. */
void close_pool(void);
/* Those whose line in /proc holds `state`, the watcher included. */
uint32_t count_pool_threads(const char *state);
/* Returns once the kernel has that many workers asleep. */
void await_sleeping_workers(uint32_t count);
/* Whether the descriptor that wakes the host is readable. */
bool is_ringing(void);

void submit(unsigned index, uint8_t level);
/* A job that posts `started`, and then holds its thread until `gate` is posted. */
void submit_blocker(unsigned index);
/* Flushes, and waits until no more than `left` jobs are out. */
void collect_until(uint32_t left);

#endif
