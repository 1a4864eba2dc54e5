/* A block takes the lowest run of free pages that fits, so the pages in use stay the same few. */
#include <roost/compiler.h>
#include <roost/jobs/page_heap.h>

#include "os/pages.h"

#include <stdint.h>

#define WORDS (RST_SEGMENT_PAGES / 64)
#define LEAST_PAGES 4U /* rounding a smaller block up would waste too much */
#define NO_RUN SIZE_MAX

/* Lies in the segment's first pages, and has a bit for each page. */
typedef struct rst_segment {
    _Atomic uint64_t taken[WORDS];
    _Atomic uint64_t resident[WORDS]; /* a bit changes only in the hands of whoever has taken its page */
    size_t page_bytes;
} rst_segment;

typedef struct run {
    size_t first, end; /* pages */
} run;

static size_t pages_for(size_t size, size_t page_bytes)
{
    return size / page_bytes + (size % page_bytes != 0);
}

/* The run's bits in a word that it reaches. */
static uint64_t mask_of(run pages, size_t word)
{
    uint64_t mask = word == pages.first / 64 ? UINT64_MAX << pages.first % 64 : UINT64_MAX;
    return word == pages.end / 64 ? mask & ~(UINT64_MAX << pages.end % 64) : mask;
}

static void untake(rst_segment *segment, run pages)
{
    for (size_t word = pages.first / 64; word * 64 < pages.end; word++)
        atomic_fetch_and(&segment->taken[word], ~mask_of(pages, word));
}

/* Fails, and takes nothing, if another thread got one of the pages first. */
static bool take(rst_segment *segment, run pages)
{
    for (size_t word = pages.first / 64; word * 64 < pages.end; word++) {
        uint64_t mask = mask_of(pages, word);
        uint64_t taken = atomic_load(&segment->taken[word]);
        while (!(taken & mask) &&
               !atomic_compare_exchange_weak(&segment->taken[word], &taken, taken | mask)) {
        }
        if (taken & mask) {
            untake(segment, (run){pages.first, word * 64});
            return false;
        }
    }
    return true;
}

/* The first page from `page` on that is taken, or that is free. It gives up somewhere at or past `end`. */
static size_t next_page(const rst_segment *segment, size_t page, size_t end, bool is_taken)
{
    for (; page < end; page = (page / 64 + 1) * 64) {
        uint64_t taken = atomic_load_explicit(&segment->taken[page / 64], memory_order_relaxed);
        uint64_t found = (is_taken ? taken : ~taken) >> page % 64;
        if (found)
            return page + rst_trailing_zeros(found);
    }
    return page;
}

static size_t take_lowest(rst_segment *segment, size_t count)
{
    for (size_t page = 0;;) {
        size_t first = next_page(segment, page, RST_SEGMENT_PAGES, false);
        run pages = {first, first + count};
        if (pages.end > RST_SEGMENT_PAGES)
            return NO_RUN;
        page = next_page(segment, first, pages.end, true);
        if (page < pages.end)
            continue;
        if (take(segment, pages))
            return first;
        page = first;
    }
}

static rst_segment *segment_at(rst_page_heap *heap, size_t index, size_t page_bytes)
{
    rst_segment *segment = atomic_load(&heap->segments[index]);
    rst_segment *made = segment ? NULL : rst_os_pages_map(RST_SEGMENT_PAGES * page_bytes);
    if (!made)
        return segment;
    if (rst_os_pages_commit(made, sizeof *made)) {
        made->page_bytes = page_bytes;
        take(made, (run){0, pages_for(sizeof *made, page_bytes)});
        if (atomic_compare_exchange_strong(&heap->segments[index], &segment, made))
            return made;
    }
    rst_os_pages_unmap(made, RST_SEGMENT_PAGES * page_bytes);
    return segment;
}

static size_t count_resident(const rst_segment *segment, run pages)
{
    size_t count = 0;
    for (size_t word = pages.first / 64; word * 64 < pages.end; word++)
        count += rst_popcount(atomic_load(&segment->resident[word]) & mask_of(pages, word));
    return count;
}

/* For pages that were just taken. It gives them back if the system has no memory for them. */
static void *make_resident(rst_page_heap *heap, rst_segment *segment, run pages)
{
    char *start = (char *)segment + pages.first * segment->page_bytes;
    size_t count = pages.end - pages.first;
    size_t resident = count_resident(segment, pages);
    if (resident < count && !rst_os_pages_commit(start, count * segment->page_bytes)) {
        untake(segment, pages);
        return NULL;
    }
    for (size_t word = pages.first / 64; resident < count && word * 64 < pages.end; word++)
        atomic_fetch_or(&segment->resident[word], mask_of(pages, word));
    atomic_fetch_sub(&heap->idle_bytes, resident * segment->page_bytes);
    atomic_fetch_add_explicit(&heap->claims, 1, memory_order_relaxed);
    return start;
}

void *rst_page_heap_claim(rst_page_heap *heap, size_t size)
{
    size_t page_bytes = rst_os_page_bytes();
    size_t count = pages_for(size, page_bytes);
    if (count < LEAST_PAGES || count > RST_SEGMENT_PAGES / 2)
        return NULL;
    rst_segment *segment;
    for (size_t i = 0; i < RST_HEAP_SEGMENTS && (segment = segment_at(heap, i, page_bytes)); i++) {
        size_t first = take_lowest(segment, count);
        if (first != NO_RUN)
            return make_resident(heap, segment, (run){first, first + count});
    }
    return NULL;
}

bool rst_page_heap_release(rst_page_heap *heap, void *block, size_t size)
{
    rst_segment *segment;
    for (size_t i = 0; i < RST_HEAP_SEGMENTS && (segment = atomic_load(&heap->segments[i])); i++) {
        size_t page_bytes = segment->page_bytes;
        size_t offset = (uintptr_t)block - (uintptr_t)segment;
        if (offset >= RST_SEGMENT_PAGES * page_bytes)
            continue;
        size_t count = pages_for(size, page_bytes);
        atomic_fetch_add(&heap->idle_bytes, count * page_bytes);
        untake(segment, (run){offset / page_bytes, offset / page_bytes + count});
        return true;
    }
    return false;
}

/* Takes the word's idle pages meanwhile, so that no block is put in them. */
static void trim_word(rst_page_heap *heap, rst_segment *segment, size_t word)
{
    uint64_t held = atomic_load(&segment->resident[word]) & ~atomic_load(&segment->taken[word]);
    if (!held)
        return;
    held &= ~atomic_fetch_or(&segment->taken[word], held);
    uint64_t idle = atomic_fetch_and(&segment->resident[word], ~held) & held;
    atomic_fetch_sub(&heap->idle_bytes, rst_popcount(idle) * segment->page_bytes);
    while (idle) {
        uint64_t lowest_run = idle & ~(idle + (idle & -idle));
        size_t first = word * 64 + rst_trailing_zeros(idle);
        rst_os_pages_discard((char *)segment + first * segment->page_bytes,
                             rst_popcount(lowest_run) * segment->page_bytes);
        idle &= ~lowest_run;
    }
    atomic_fetch_and(&segment->taken[word], ~held);
}

/* From the top, where pages are least likely to be wanted again. */
void rst_page_heap_trim(rst_page_heap *heap, size_t kept_bytes)
{
    for (size_t i = RST_HEAP_SEGMENTS; i-- && atomic_load(&heap->idle_bytes) > kept_bytes;) {
        rst_segment *segment = atomic_load(&heap->segments[i]);
        for (size_t word = WORDS; segment && word-- && atomic_load(&heap->idle_bytes) > kept_bytes;)
            trim_word(heap, segment, word);
    }
}

void rst_page_heap_destroy(rst_page_heap *heap)
{
    rst_segment *segment;
    for (size_t i = 0; i < RST_HEAP_SEGMENTS && (segment = atomic_load(&heap->segments[i])); i++)
        rst_os_pages_unmap(segment, RST_SEGMENT_PAGES * segment->page_bytes);
}
