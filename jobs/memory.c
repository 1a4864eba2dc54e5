#include <roost/jobs/memory.h>

#include "os/threads.h"

#include <roost/jobs/page_heap.h>

#include <stdlib.h>
#include <string.h>

#ifdef RST_MIMALLOC
#include <mimalloc.h>
#endif

struct rst_memory {
    /* Counts this struct too while it is open, so whoever takes it to 0 frees it. */
    atomic_size_t used;
    atomic_size_t peak;
    atomic_size_t cap;
    atomic_uint_fast64_t allocations;
    atomic_uint request_counter;
    atomic_bool is_closed;
    rst_backend backend;
    rst_page_heap pages;
};

typedef struct block_header {
    _Alignas(16) rst_memory *memory;
    size_t size;
} block_header;

/* A block that is aligned to a cache line keeps the start of its allocation in front of its header. */
typedef struct aligned_header {
    _Alignas(16) void *start;
    block_header header;
} aligned_header;

#define ALIGNED_OVERHEAD (sizeof(aligned_header) + RST_BLOCK_ALIGNMENT - 16)

static void *default_alloc(void *user, size_t size)
{
    (void)user;
#ifdef RST_MIMALLOC
    /* mimalloc aligns to 16 only those sizes that are multiples of it. */
    return mi_malloc((size + 15) & ~(size_t)15);
#else
    return malloc(size);
#endif
}

static void default_free(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
#ifdef RST_MIMALLOC
    mi_free(block);
#else
    free(block);
#endif
}

rst_memory *rst_memory_open(const rst_backend *backend, size_t cap)
{
    rst_os_start();
    rst_backend chosen = {.alloc = default_alloc, .free = default_free};
    if (backend && backend->alloc)
        chosen = *backend;
    rst_memory *memory = chosen.alloc(chosen.user, sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (rst_memory){.used = sizeof *memory, .peak = sizeof *memory, .cap = cap, .backend = chosen};
    return memory;
}

static size_t subtract(rst_memory *memory, size_t bytes)
{
    size_t left = atomic_fetch_sub_explicit(&memory->used, bytes, memory_order_acq_rel) - bytes;
    if (left == 0) {
        rst_page_heap_destroy(&memory->pages);
        memory->backend.free(memory->backend.user, memory, sizeof *memory);
    }
    return left;
}

size_t rst_memory_close(rst_memory *memory)
{
    atomic_store(&memory->is_closed, true);
    rst_page_heap_trim(&memory->pages, 0);
    return subtract(memory, sizeof *memory);
}

void rst_memory_set_cap(rst_memory *memory, size_t cap)
{
    atomic_store_explicit(&memory->cap, cap, memory_order_relaxed);
}

size_t rst_memory_limit(const rst_memory *memory, rst_claimant claimant)
{
    size_t cap = atomic_load_explicit(&memory->cap, memory_order_relaxed);
    return claimant == RST_FOR_JOB ? cap - cap / 16 : cap;
}

rst_memory_totals rst_memory_measure(const rst_memory *memory)
{
    return (rst_memory_totals){
        .used = atomic_load_explicit(&memory->used, memory_order_relaxed),
        .peak = atomic_load_explicit(&memory->peak, memory_order_relaxed),
        .allocations = atomic_load_explicit(&memory->allocations, memory_order_relaxed),
    };
}

atomic_uint *rst_memory_request_counter(rst_memory *memory)
{
    return &memory->request_counter;
}

bool rst_memory_reserve(rst_memory *memory, size_t bytes, rst_claimant claimant)
{
    size_t limit = rst_memory_limit(memory, claimant);
    size_t used = atomic_load_explicit(&memory->used, memory_order_relaxed);
    do {
        if (bytes > limit || used > limit - bytes)
            return false;
    } while (!atomic_compare_exchange_weak(&memory->used, &used, used + bytes));

    size_t peak = atomic_load_explicit(&memory->peak, memory_order_relaxed);
    while (peak < used + bytes && !atomic_compare_exchange_weak(&memory->peak, &peak, used + bytes)) {
    }
    return true;
}

void rst_memory_unreserve(rst_memory *memory, size_t bytes)
{
    if (bytes)
        subtract(memory, bytes);
}

size_t rst_block_cost(size_t size)
{
    if (size > SIZE_MAX / 2)
        return SIZE_MAX / 2;
    return size + (size >= RST_ALIGNED_FROM ? ALIGNED_OVERHEAD : sizeof(block_header));
}

size_t rst_block_size(const void *block)
{
    return block ? ((const block_header *)block - 1)->size : 0;
}

static void *make_block(rst_memory *memory, char *start, size_t size)
{
    if (!start)
        return NULL;
    block_header *header = (block_header *)start;
    if (size >= RST_ALIGNED_FROM) {
        size_t padding = -((uintptr_t)start + sizeof(aligned_header)) % RST_BLOCK_ALIGNMENT;
        aligned_header *aligned = (aligned_header *)(start + padding);
        aligned->start = start;
        header = &aligned->header;
    }
    atomic_fetch_add_explicit(&memory->allocations, 1, memory_order_relaxed);
    header->memory = memory;
    header->size = size;
    return header + 1;
}

void *rst_alloc_reserved(rst_memory *memory, size_t size)
{
    return make_block(memory, memory->backend.alloc(memory->backend.user, rst_block_cost(size)), size);
}

void *rst_alloc_reserved_on_worker(rst_memory *memory, size_t size)
{
    bool may_use_pages = size >= RST_ALIGNED_FROM && rst_memory_is_collectable(memory);
    char *start = may_use_pages ? rst_page_heap_claim(&memory->pages, rst_block_cost(size)) : NULL;
    if (!start)
        return rst_alloc_reserved(memory, size);
    /* Gaps between blocks may stay resident even at the cap, or a full heap would only get fresh pages. */
    size_t cap = rst_memory_limit(memory, RST_FOR_MAIN);
    size_t used = atomic_load_explicit(&memory->used, memory_order_relaxed);
    rst_page_heap_trim(&memory->pages, (cap > used ? cap - used : 0) + cap / 8);
    return make_block(memory, start, size);
}

void *rst_alloc(rst_memory *memory, size_t size, rst_claimant claimant)
{
    if (!rst_memory_reserve(memory, rst_block_cost(size), claimant))
        return NULL;
    void *block = rst_alloc_reserved(memory, size);
    if (!block)
        rst_memory_unreserve(memory, rst_block_cost(size));
    return block;
}

void *rst_alloc_zeroed(rst_memory *memory, size_t size, rst_claimant claimant)
{
    void *block = rst_alloc(memory, size, claimant);
    return block ? memset(block, 0, size) : NULL;
}

void rst_free_to_reservation(void *block)
{
    block_header *header = (block_header *)block - 1;
    rst_memory *memory = header->memory;
    bool is_aligned = header->size >= RST_ALIGNED_FROM;
    void *start = is_aligned ? ((aligned_header *)block - 1)->start : header;
    size_t cost = rst_block_cost(header->size);
    if (!is_aligned || !rst_page_heap_release(&memory->pages, start, cost))
        memory->backend.free(memory->backend.user, start, cost);
    else if (atomic_load(&memory->is_closed)) /* no worker is left to do it */
        rst_page_heap_trim(&memory->pages, 0);
}

void rst_free(void *block)
{
    if (!block)
        return;
    block_header header = *((block_header *)block - 1);
    rst_free_to_reservation(block);
    subtract(header.memory, rst_block_cost(header.size));
}

bool rst_memory_is_collectable(const rst_memory *memory)
{
#ifdef RST_MIMALLOC
    return memory->backend.alloc == default_alloc;
#else
    (void)memory;
    return false;
#endif
}

unsigned rst_memory_page_claims(const rst_memory *memory)
{
    return atomic_load_explicit(&memory->pages.claims, memory_order_relaxed);
}

void rst_memory_trim(rst_memory *memory)
{
    rst_page_heap_trim(&memory->pages, 0);
}

/* Before this version, a collection only marks the free pages beside a live block to go after a delay,
 * which an idle thread never acts on. From it on, lifting that delay would stop pages from going at all. */
#define PURGES_WHEN_FORCED 212

#if defined(RST_MIMALLOC) && MI_MALLOC_VERSION < PURGES_WHEN_FORCED
static uv_mutex_t delay_mutex;
static bool has_delay_mutex;

static void make_delay_mutex(void)
{
    has_delay_mutex = uv_mutex_init(&delay_mutex) == 0;
}

/* The option is process-wide, so the workers of all streamers take turns to lift it. The only other way is
 * mi_thread_done, which would end a host's heaps on this thread and leave our pages to the main thread. */
static bool collect_without_delay(void)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, make_delay_mutex);
    /* The library that was loaded may be newer than its header. */
    if (mi_version() >= PURGES_WHEN_FORCED || !has_delay_mutex)
        return false;
    uv_mutex_lock(&delay_mutex);
    long delay = mi_option_get(mi_option_decommit_delay);
    mi_option_set(mi_option_decommit_delay, 0);
    mi_collect(true);
    mi_option_set(mi_option_decommit_delay, delay);
    uv_mutex_unlock(&delay_mutex);
    return true;
}
#endif

void rst_memory_collect(const rst_memory *memory)
{
    if (!rst_memory_is_collectable(memory))
        return;
#ifdef RST_MIMALLOC
#if MI_MALLOC_VERSION < PURGES_WHEN_FORCED
    if (collect_without_delay())
        return;
#endif
    mi_collect(true);
#endif
}
