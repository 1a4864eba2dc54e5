#include "fixture.h"

#include <support/require.h>

#include <glob.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

rst_pool *pool;
probe probes[PROBE_COUNT];
atomic_uint wakes;
uv_sem_t started, gate;

static rst_memory *memory;
static atomic_uint turns;

static void count_wake(void *user)
{
    atomic_fetch_add((atomic_uint *)user, 1);
}

static void *system_alloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void system_free(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

void open_pool_with(rst_pool_options options)
{
    int cause;
    uv_sem_init(&started, 0);
    uv_sem_init(&gate, 0);
    memory = rst_memory_open(&(rst_backend){.alloc = system_alloc, .free = system_free}, 1 << 20);
    cr_assert_not(rst_memory_is_collectable(memory));
    options.on_wake = count_wake;
    options.user = &wakes;
    pool = rst_pool_create(memory, &options, &cause);
    cr_assert_not_null(pool);
}

void open_pool(uint32_t workers, bool low_priority)
{
    open_pool_with((rst_pool_options){.workers = workers,
                                      .priority = low_priority ? RST_PRIORITY_LOW : RST_PRIORITY_NORMAL});
}

void close_pool(void)
{
    rst_pool_destroy(pool);
    REQUIRE(rst_memory_close(memory) == 0);
    uv_sem_destroy(&started);
    uv_sem_destroy(&gate);
}

uint32_t count_pool_threads(const char *state)
{
    glob_t threads;
    uint32_t count = 0;
    REQUIRE(glob("/proc/self/task/*/stat", 0, NULL, &threads) == 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char line[64];
        FILE *file = fopen(threads.gl_pathv[i], "re");
        if (!file)
            continue;
        count += fgets(line, sizeof line, file) && strstr(line, "(roost-") && strstr(line, state);
        (void)fclose(file);
    }
    globfree(&threads);
    return count;
}

void await_sleeping_workers(uint32_t count)
{
    while (count_pool_threads(") S ") < count)
        sched_yield();
}

bool is_ringing(void)
{
    return poll(&(struct pollfd){.fd = rst_pool_wake_fd(pool), .events = POLLIN}, 1, 0) == 1;
}

static void record(rst_job *job, rst_worker *worker)
{
    probe *self = (probe *)job;
    self->turn = atomic_fetch_add_explicit(&turns, 1, memory_order_relaxed) + 1;
    self->worker = worker->number;
    self->runs++;
}

static void block(rst_job *job, rst_worker *worker)
{
    record(job, worker);
    uv_sem_post(&started);
    uv_sem_wait(&gate);
}

void submit(unsigned index, uint8_t level)
{
    probes[index].job.run = record;
    rst_pool_submit(pool, &probes[index].job, level);
}

void submit_blocker(unsigned index)
{
    probes[index].job.run = block;
    rst_pool_submit(pool, &probes[index].job, 0);
}

void collect_until(uint32_t left)
{
    rst_pool_flush(pool);
    while (rst_pool_pending(pool) > left) {
        probe *result = (probe *)rst_pool_take_result(pool);
        if (result)
            result->returns++;
        else
            rst_pool_await(pool, -1);
    }
}
