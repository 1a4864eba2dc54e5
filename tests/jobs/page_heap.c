#include <roost/jobs/page_heap.h>

#include <criterion/criterion.h>
#include <support/require.h>
#include <unistd.h>
#include <uv.h>

#define PAGE ((size_t)sysconf(_SC_PAGESIZE))

static rst_page_heap heap;

static void destroy(void)
{
    rst_page_heap_destroy(&heap);
}

TestSuite(page_heap, .fini = destroy, .timeout = 120);

Test(page_heap, it_leaves_other_sizes_and_blocks_alone)
{
    cr_assert_null(rst_page_heap_claim(&heap, 3 * PAGE));
    cr_assert_null(rst_page_heap_claim(&heap, RST_SEGMENT_PAGES * PAGE));
    cr_assert_null(rst_page_heap_claim(&heap, SIZE_MAX));
    cr_assert_not_null(rst_page_heap_claim(&heap, 3 * PAGE + 1));
    cr_assert_not(rst_page_heap_release(&heap, &heap, 4 * PAGE));
}

Test(page_heap, neighbours_that_were_freed_serve_one_larger_block)
{
    char *first = rst_page_heap_claim(&heap, 70 * PAGE);
    char *second = rst_page_heap_claim(&heap, 60 * PAGE - 1);
    char *third = rst_page_heap_claim(&heap, 4 * PAGE);
    cr_assert(second == first + 70 * PAGE && third == second + 60 * PAGE);
    cr_assert(rst_page_heap_release(&heap, first, 70 * PAGE));
    cr_assert(rst_page_heap_release(&heap, second, 60 * PAGE - 1));
    cr_assert_eq(rst_page_heap_claim(&heap, 131 * PAGE), third + 4 * PAGE);
    cr_assert_eq(heap.idle_bytes, 130 * PAGE);
    cr_assert_eq(rst_page_heap_claim(&heap, 130 * PAGE), first);
    cr_assert_eq(heap.idle_bytes, 0);
}

Test(page_heap, a_full_segment_is_followed_by_another)
{
    size_t size = RST_SEGMENT_PAGES / 2 * PAGE;
    char *first = rst_page_heap_claim(&heap, size);
    char *second = rst_page_heap_claim(&heap, size);
    cr_assert(first && second && heap.segments[1] && !heap.segments[2]);
    second[size - 1] = 1;
    cr_assert(rst_page_heap_release(&heap, second, size));
    rst_page_heap_trim(&heap, 0);
    cr_assert(rst_page_heap_claim(&heap, size) == second && second[size - 1] == 0);
}

typedef struct marked_block {
    size_t *words, pages, mark;
} marked_block;

static void check_and_release(const marked_block *block)
{
    for (size_t i = 0; i < block->pages; i++)
        REQUIRE(block->words[i * PAGE / sizeof(size_t)] == block->mark);
    REQUIRE(!block->pages || rst_page_heap_release(&heap, block->words, block->pages * PAGE));
}

static void churn(void *unique)
{
    marked_block held[4] = {0};
    for (size_t turn = 0; turn < 2000; turn++) {
        marked_block *block = &held[turn * 7 / 3 % 4];
        check_and_release(block);
        if (turn % 64 == 0)
            rst_page_heap_trim(&heap, 0);
        block->pages = 4 + turn * 37 % 90;
        block->words = rst_page_heap_claim(&heap, block->pages * PAGE);
        block->mark = (uintptr_t)unique << 16 | turn;
        for (size_t i = 0; i < block->pages; i++)
            block->words[i * PAGE / sizeof(size_t)] = block->mark;
    }
    for (unsigned i = 0; i < 4; i++)
        check_and_release(&held[i]);
}

Test(page_heap, threads_never_get_or_trim_each_others_pages)
{
    uv_thread_t threads[4];
    for (unsigned i = 0; i < 4; i++)
        cr_assert_eq(uv_thread_create(&threads[i], churn, &threads[i]), 0);
    for (unsigned i = 0; i < 4; i++)
        uv_thread_join(&threads[i]);
    cr_assert_gt(heap.idle_bytes, 0);
    rst_page_heap_trim(&heap, 0);
    cr_assert_eq(heap.idle_bytes, 0);
}
