/* One heap of whole pages for the large blocks of all workers, so that each reuses what any other has used.
 * An allocator's heap for each thread keeps that thread's own peak resident. Any thread may make any call,
 * and none takes a lock. */
#ifndef RST_JOBS_PAGE_HEAP_H
#define RST_JOBS_PAGE_HEAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define RST_HEAP_SEGMENTS 16U
#define RST_SEGMENT_PAGES 32768U

/* Starts as zeroes. */
typedef struct rst_page_heap {
    _Atomic(struct rst_segment *) segments[RST_HEAP_SEGMENTS]; /* mapped on demand, in order */
    atomic_size_t idle_bytes;                                  /* free, and still resident */
    atomic_uint claims;                                        /* so far */
} rst_page_heap;

/* Returns NULL for a size that whole pages do not suit, and when there is no room. */
void *rst_page_heap_claim(rst_page_heap *heap, size_t size);
/* Returns false for a block from elsewhere. It makes no system call. */
bool rst_page_heap_release(rst_page_heap *heap, void *block, size_t size);
/* Gives idle pages back to the system, until at most `kept_bytes` are left. */
void rst_page_heap_trim(rst_page_heap *heap, size_t kept_bytes);
/* Once no other thread uses it. */
void rst_page_heap_destroy(rst_page_heap *heap);

#endif
