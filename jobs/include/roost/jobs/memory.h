/* Counted memory under a hard cap. Every call is safe from any thread, and only collecting blocks. */
#ifndef RST_JOBS_MEMORY_H
#define RST_JOBS_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On some processors, reading a file to 16 bytes into a page takes several times as long as to 0 or 64. */
#define RST_BLOCK_ALIGNMENT 64U
#define RST_ALIGNED_FROM 4096U /* bytes; smaller blocks are aligned to 16 */

/* Where blocks come from; all NULL means mimalloc, or the system's allocator in a build without it. */
typedef struct rst_backend {
    void *user;
    void *(*alloc)(void *user, size_t size);
    void (*free)(void *user, void *block, size_t size);
} rst_backend;

/* Lives until it is closed and its last block is freed, since a host may retain a model past its streamer. */
typedef struct rst_memory rst_memory;

/* Jobs stop short of the cap, so that the main thread has room for the records that get bytes out again. */
typedef enum rst_claimant {
    RST_FOR_JOB,
    RST_FOR_MAIN
} rst_claimant;

typedef struct rst_memory_totals {
    size_t used, peak; /* bytes, reservations included */
    uint64_t allocations;
} rst_memory_totals;

rst_memory *rst_memory_open(const rst_backend *backend, size_t cap);
/* Returns the bytes still held. */
size_t rst_memory_close(rst_memory *memory);

void rst_memory_set_cap(rst_memory *memory, size_t cap);
size_t rst_memory_limit(const rst_memory *memory, rst_claimant claimant);
rst_memory_totals rst_memory_measure(const rst_memory *memory);

/* A counter that lives as long as any block does, for the holder of one to signal the memory's owner. */
atomic_uint *rst_memory_request_counter(rst_memory *memory);

bool rst_memory_reserve(rst_memory *memory, size_t bytes, rst_claimant claimant);
void rst_memory_unreserve(rst_memory *memory, size_t bytes);

/* What a block of `size` bytes counts for. */
size_t rst_block_cost(size_t size);
size_t rst_block_size(const void *block);

/* Turns a reservation of the block's cost into the block. */
void *rst_alloc_reserved(rst_memory *memory, size_t size);
/* The same, but a large block comes from the pages that workers share, if the memory is collectable. It may
 * give idle pages back to the system, to keep what is resident near the cap. */
void *rst_alloc_reserved_on_worker(rst_memory *memory, size_t size);
void *rst_alloc(rst_memory *memory, size_t size, rst_claimant claimant);
void *rst_alloc_zeroed(rst_memory *memory, size_t size, rst_claimant claimant);
/* Takes NULL. */
void rst_free(void *block);
/* Frees the block and leaves its cost reserved. */
void rst_free_to_reservation(void *block);

/* Whether collecting does anything, which it does only with mimalloc. */
bool rst_memory_is_collectable(const rst_memory *memory);
/* Returns the calling thread's free pages to the system. For workers only: it may take a lock, and can take
 * milliseconds. */
void rst_memory_collect(const rst_memory *memory);
/* The same for the free pages that workers share. While the count of claims rises, they are still of use. */
void rst_memory_trim(rst_memory *memory);
unsigned rst_memory_page_claims(const rst_memory *memory);

#endif
