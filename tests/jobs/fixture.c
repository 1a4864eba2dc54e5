#include "fixture.h"

#include <support/require.h>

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

void open_pool(uint32_t workers, bool low_priority)
{
    int cause;
    uv_sem_init(&started, 0);
    uv_sem_init(&gate, 0);
    memory = rst_memory_open(NULL, 1 << 20);
    pool = rst_pool_create(memory, &(rst_pool_options){workers, low_priority, count_wake, &wakes}, &cause);
    cr_assert_not_null(pool);
}

void close_pool(void)
{
    rst_pool_destroy(pool);
    REQUIRE(rst_memory_close(memory) == 0);
    uv_sem_destroy(&started);
    uv_sem_destroy(&gate);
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
