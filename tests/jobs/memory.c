#include <roost/jobs/memory.h>

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define CAP 65536U

TestSuite(memory, .timeout = 120);

static size_t used(const rst_memory *memory)
{
    return rst_memory_measure(memory).used;
}

Test(memory, blocks_are_aligned_and_counted)
{
    rst_memory *memory = rst_memory_open(NULL, CAP);
    size_t empty = used(memory);
    for (size_t size = 0; size < 100; size++) {
        unsigned char *block = rst_alloc_zeroed(memory, size, RST_FOR_JOB);
        cr_assert(block && (uintptr_t)block % 16 == 0 && rst_block_size(block) == size);
        cr_assert(!size || block[size - 1] == 0);
        cr_assert_eq(used(memory), empty + rst_block_cost(size));
        rst_free(block);
    }
    rst_free(NULL);
    rst_free(rst_alloc(memory, 1, RST_FOR_JOB));
    rst_memory_totals totals = rst_memory_measure(memory);
    cr_assert(totals.used == empty && totals.peak == empty + rst_block_cost(99) && totals.allocations == 101);
    cr_assert_eq(rst_memory_close(memory), 0);
}

Test(memory, jobs_stop_short_of_the_cap_and_the_main_thread_at_it)
{
    rst_memory *memory = rst_memory_open(NULL, CAP);
    size_t for_jobs = rst_memory_limit(memory, RST_FOR_JOB) - used(memory);
    cr_assert_not(rst_memory_reserve(memory, for_jobs + 1, RST_FOR_JOB));
    cr_assert(rst_memory_reserve(memory, for_jobs, RST_FOR_JOB));
    size_t rest = CAP - used(memory);
    cr_assert(rest == CAP / 16 && rst_memory_reserve(memory, rest, RST_FOR_MAIN));
    cr_assert_not(rst_memory_reserve(memory, 1, RST_FOR_MAIN));
    rst_memory_unreserve(memory, for_jobs + rest);
    cr_assert_null(rst_alloc(memory, SIZE_MAX, RST_FOR_MAIN));
    cr_assert_null(rst_alloc_zeroed(memory, SIZE_MAX - 8, RST_FOR_MAIN));
    cr_assert_eq(rst_memory_close(memory), 0);
}

Test(memory, a_lowered_cap_refuses_until_enough_is_freed)
{
    rst_memory *memory = rst_memory_open(NULL, CAP);
    void *block = rst_alloc(memory, CAP / 2, RST_FOR_JOB);
    rst_memory_set_cap(memory, CAP / 4);
    cr_assert_null(rst_alloc(memory, 1, RST_FOR_MAIN));
    rst_free(block);
    cr_assert_not_null(block = rst_alloc(memory, 1, RST_FOR_MAIN));
    rst_free(block);
    cr_assert_eq(rst_memory_close(memory), 0);
}

Test(memory, a_block_can_turn_back_into_its_reservation)
{
    rst_memory *memory = rst_memory_open(NULL, CAP);
    void *block = rst_alloc(memory, 1000, RST_FOR_JOB);
    size_t before = used(memory);
    rst_free_to_reservation(block);
    cr_assert_eq(used(memory), before);
    block = rst_alloc_reserved(memory, 1000);
    cr_assert_eq(used(memory), before);
    rst_free(block);
    cr_assert_eq(rst_memory_close(memory), 0);
}

typedef struct ledger {
    size_t bytes;
    bool refuses;
} ledger;

static void *ledger_alloc(void *user, size_t size)
{
    ledger *self = user;
    self->bytes += self->refuses ? 0 : size;
    return self->refuses ? NULL : malloc(size);
}

static void ledger_free(void *user, void *block, size_t size)
{
    ((ledger *)user)->bytes -= size;
    free(block);
}

Test(memory, the_last_block_frees_a_closed_memory)
{
    ledger book = {0};
    rst_memory *memory = rst_memory_open(&(rst_backend){&book, ledger_alloc, ledger_free}, CAP);
    void *block = rst_alloc(memory, 100, RST_FOR_JOB);
    cr_assert_eq(book.bytes, used(memory));
    rst_memory_collect(memory);
    cr_assert_eq(rst_memory_close(memory), rst_block_cost(100));
    cr_assert_gt(book.bytes, rst_block_cost(100));
    rst_free(block);
    cr_assert_eq(book.bytes, 0);
}

Test(memory, a_refusal_by_the_backend_leaves_nothing_reserved)
{
    ledger book = {.refuses = true};
    rst_backend backend = {&book, ledger_alloc, ledger_free};
    cr_assert_null(rst_memory_open(&backend, CAP));
    book.refuses = false;
    rst_memory *memory = rst_memory_open(&backend, CAP);
    book.refuses = true;
    cr_assert_null(rst_alloc(memory, 100, RST_FOR_JOB));
    cr_assert_eq(rst_memory_close(memory), 0);
}

/* Hands out memory at a chosen distance past a cache line, and checks what comes back. */
typedef struct shifter {
    size_t shift, size;
    char *start;
} shifter;

static void *shifted_alloc(void *user, size_t size)
{
    shifter *self = user;
    if (size < RST_ALIGNED_FROM)
        return malloc(size);
    self->size = size;
    return self->start = (char *)aligned_alloc(64, (size + 127) / 64 * 64) + self->shift;
}

static void shifted_free(void *user, void *block, size_t size)
{
    const shifter *self = user;
    cr_assert(size < RST_ALIGNED_FROM || (block == self->start && size == self->size));
    free((char *)block - (size < RST_ALIGNED_FROM ? 0 : self->shift));
}

Test(memory, a_block_of_a_page_or_more_starts_on_a_cache_line_wherever_the_backend_puts_it)
{
    for (shifter host = {0}; host.shift < 64; host.shift += 16) {
        rst_memory *memory = rst_memory_open(&(rst_backend){&host, shifted_alloc, shifted_free}, CAP);
        size_t empty = used(memory);
        char *block = rst_alloc(memory, 4096, RST_FOR_JOB);
        cr_assert((uintptr_t)block % 64 == 0 && rst_block_size(block) == 4096);
        cr_assert(block + 4096 <= host.start + host.size && used(memory) == empty + host.size);
        rst_free(memset(block, 0xff, 4096));
        cr_assert_eq(rst_memory_close(memory), 0);
    }
}

static void churn(void *memory)
{
    void *held[4] = {0};
    for (unsigned i = 0; i < 20000; i++) {
        rst_free(held[i % 4]);
        held[i % 4] = rst_alloc(memory, CAP / 8 + i % 4096, RST_FOR_JOB);
    }
    for (unsigned i = 0; i < 4; i++)
        rst_free(held[i]);
}

Test(memory, threads_that_want_twice_the_cap_never_pass_it)
{
    uv_thread_t threads[4];
    rst_memory *memory = rst_memory_open(NULL, CAP);
    for (unsigned i = 0; i < 4; i++)
        cr_assert_eq(uv_thread_create(&threads[i], churn, memory), 0);
    for (unsigned i = 0; i < 4; i++)
        uv_thread_join(&threads[i]);
    size_t peak = rst_memory_measure(memory).peak;
    cr_assert(peak > CAP / 2 && peak <= rst_memory_limit(memory, RST_FOR_JOB));
    cr_assert_eq(rst_memory_close(memory), 0);
}
