#include "heap.h"

#include <roost/compiler.h>
#include <roost/jobs/program.h>

enum {
    CHUNK_BYTES = 32 << 20,
    PAGE_BYTES = 4096,
    ALIGNMENT = 64
};

/* Lies in the first ALIGNMENT bytes of its mapping. */
struct heap_chunk {
    heap_chunk *next;
    size_t size;
};

/* Instrumented, it would fault in several pages of shadow memory for each one. */
RST_UNSANITIZED static void touch_pages(uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += PAGE_BYTES)
        bytes[at] = 1;
}

static heap_chunk *map_chunk(heap *h, size_t size)
{
    uint8_t *bytes = rst_os_map_block(size);
    if (!bytes)
        return NULL;
    touch_pages(bytes, size);
    h->resident_bytes += size;
    heap_chunk *chunk = (heap_chunk *)bytes;
    *chunk = (heap_chunk){NULL, size};
    return chunk;
}

void heap_reserve(heap *h, size_t size)
{
    for (heap_chunk *chunk = NULL;
         h->spare_count * CHUNK_BYTES < size && (chunk = map_chunk(h, CHUNK_BYTES));) {
        chunk->next = h->spare;
        h->spare = chunk;
        h->spare_count++;
    }
}

/* Rounds `size` up to one of four steps between powers of two, and returns that step's number. */
static size_t size_class(size_t *size)
{
    size_t last = (*size ? *size - 1 : 0) / ALIGNMENT;
    size_t shift = last < 8 ? 0 : 61 - rst_leading_zeros(last);
    *size = (((last >> shift) + 1) << shift) * ALIGNMENT;
    return shift * 4 + (last >> shift);
}

static heap_chunk *take_chunk(heap *h, size_t size)
{
    heap_chunk *chunk = h->spare;
    if (!chunk || size > CHUNK_BYTES)
        return map_chunk(h, size > CHUNK_BYTES ? size : CHUNK_BYTES);
    h->spare = chunk->next;
    h->spare_count--;
    return chunk;
}

void *heap_alloc(heap *h, size_t size)
{
    void **pool = &h->free_blocks[size_class(&size)];
    void *block = *pool;
    if (block) {
        *pool = *(void **)block;
        return block;
    }
    if (size > h->left) {
        heap_chunk *chunk = take_chunk(h, size + ALIGNMENT);
        if (!chunk)
            return NULL;
        chunk->next = h->used;
        h->used = chunk;
        h->next = (uint8_t *)chunk + ALIGNMENT;
        h->left = chunk->size - ALIGNMENT;
    }
    block = h->next;
    h->next += size;
    h->left -= size;
    return block;
}

void heap_free(heap *h, void *block, size_t size)
{
    if (!block)
        return;
    void **pool = &h->free_blocks[size_class(&size)];
    *(void **)block = *pool;
    *pool = block;
}

static void unmap_all(heap_chunk *chunk)
{
    while (chunk) {
        heap_chunk *next = chunk->next;
        rst_os_unmap_block(chunk, chunk->size);
        chunk = next;
    }
}

void heap_destroy(heap *h)
{
    unmap_all(h->used);
    unmap_all(h->spare);
    *h = (heap){0};
}
