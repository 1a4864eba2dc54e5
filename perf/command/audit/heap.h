/* Stands in for a GPU heap: pages are mapped ahead of use, and freed blocks are pooled by size. */
#ifndef AUDIT_HEAP_H
#define AUDIT_HEAP_H

#include <stddef.h>
#include <stdint.h>

#define HEAP_CLASSES 256

typedef struct heap_chunk heap_chunk;

/* Zero is an empty heap. */
typedef struct heap {
    void *free_blocks[HEAP_CLASSES];
    heap_chunk *used, *spare;
    size_t spare_count;
    uint8_t *next; /* the rest of the newest chunk */
    size_t left;
    size_t resident_bytes;
} heap;

/* Maps `size` spare bytes, so that the next frame copies into resident pages. Call it between frames. */
void heap_reserve(heap *h, size_t size);

/* Constant time while the spare chunks last. NULL when the system has no memory. */
void *heap_alloc(heap *h, size_t size);

/* `size` is what heap_alloc was given. Takes NULL. */
void heap_free(heap *h, void *block, size_t size);

void heap_destroy(heap *h);

#endif
