#include <roost/jobs/pool.h>

#include <criterion/criterion.h>
#include <string.h>
#include <uv.h>

#define BLOCKS 384U
#define BLOCK_BYTES (256U << 10)
#define LIVE_EVERY 64U

static rst_memory *memory;
static void *blocks[BLOCKS];

static bool shares_pages;

static void *filled_block(size_t size)
{
    cr_assert(rst_memory_reserve(memory, rst_block_cost(size), RST_FOR_JOB));
    void *block =
        shares_pages ? rst_alloc_reserved_on_worker(memory, size) : rst_alloc_reserved(memory, size);
    return memset(block, 1, size);
}

static void allocate_blocks(rst_job *job, rst_worker *worker)
{
    (void)job;
    (void)worker;
    for (unsigned i = 0; i < BLOCKS; i++)
        blocks[i] = filled_block(BLOCK_BYTES);
}

static size_t resident_bytes(void)
{
    size_t bytes = 0;
    cr_assert_eq(uv_resident_set_memory(&bytes), 0);
    return bytes;
}

static void open_memory(size_t cap)
{
    memory = rst_memory_open(NULL, cap);
    if (!rst_memory_is_collectable(memory)) {
        rst_memory_close(memory);
        cr_skip_test("needs mimalloc");
    }
}

/* Memory that does not come back runs into the timeout. */
static void expect_an_idle_worker_to_return_memory(void)
{
    open_memory(SIZE_MAX / 2);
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

TestSuite(collect, .timeout = 120);

Test(collect, an_idle_worker_returns_what_was_freed_between_live_blocks)
{
    expect_an_idle_worker_to_return_memory();
}

Test(collect, an_idle_worker_returns_the_shared_pages_too)
{
    shares_pages = true;
    expect_an_idle_worker_to_return_memory();
}

/* Each round leaves gaps that are too small for the blocks of the next. */
Test(collect, gaps_between_blocks_do_not_take_resident_memory_far_past_the_cap)
{
    const size_t cap = 32U << 20;
    shares_pages = true;
    open_memory(cap);
    size_t start = resident_bytes();
    unsigned count = 0;
    for (size_t size = BLOCK_BYTES; size <= (size_t)16 * BLOCK_BYTES; size *= 4) {
        unsigned first = count;
        for (size_t bytes = 0; bytes < cap / 4 * 3; bytes += size) {
            blocks[count++] = filled_block(size);
            blocks[count++] = filled_block(BLOCK_BYTES / 16);
        }
        cr_assert_lt(resident_bytes(), start + cap / 4 * 5);
        for (unsigned i = first; i < count; i += 2) {
            rst_free(blocks[i]);
            blocks[i] = NULL;
        }
    }
    rst_memory_close(memory);
    cr_assert_lt(resident_bytes(), start + cap / 3);
    while (count)
        rst_free(blocks[--count]);
}
