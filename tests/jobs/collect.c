#include <roost/jobs/pool.h>

#include <criterion/criterion.h>
#include <uv.h>

#define BLOCKS 384U
#define BLOCK_BYTES (256U << 10)
#define LIVE_EVERY 64U

static rst_memory *memory;
static void *blocks[BLOCKS];

static void allocate_blocks(rst_job *job, rst_worker *worker)
{
    (void)job;
    (void)worker;
    for (unsigned i = 0; i < BLOCKS; i++)
        blocks[i] = rst_alloc_zeroed(memory, BLOCK_BYTES, RST_FOR_JOB);
}

static size_t resident_bytes(void)
{
    size_t bytes = 0;
    cr_assert_eq(uv_resident_set_memory(&bytes), 0);
    return bytes;
}

/* Memory that does not come back runs into the timeout. */
Test(collect, an_idle_worker_returns_what_was_freed_between_live_blocks, .timeout = 120)
{
    memory = rst_memory_open(NULL, SIZE_MAX);
    if (!rst_memory_is_collectable(memory)) {
        rst_memory_close(memory);
        cr_skip_test("needs mimalloc");
    }
    int cause;
    rst_job job = {.run = allocate_blocks};
    rst_pool *pool = rst_pool_create(memory, &(rst_pool_options){.workers = 1}, &cause);
    rst_pool_submit(pool, &job, 0);
    rst_pool_flush(pool);
    while (!rst_pool_take_result(pool))
        rst_pool_await(pool, -1);

    size_t full = resident_bytes();
    cr_assert_gt(full, (size_t)BLOCKS * BLOCK_BYTES);
    for (unsigned i = 0; i < BLOCKS; i++)
        if (i % LIVE_EVERY)
            rst_free(blocks[i]);
    while (resident_bytes() > full - (size_t)BLOCKS * BLOCK_BYTES / 4 * 3)
        rst_pool_await(pool, 10);

    for (unsigned i = 0; i < BLOCKS; i += LIVE_EVERY)
        rst_free(blocks[i]);
    rst_pool_destroy(pool);
    cr_assert_eq(rst_memory_close(memory), 0);
}
