/* A context for blocks that outlive a round, and so cannot come from an arena. */
#ifndef BENCH_HEAP_CONTEXT_H
#define BENCH_HEAP_CONTEXT_H

#include "reused.h"

#include <stdlib.h>

static inline void *allocate(void *user, size_t size)
{
    (void)user;
    void *block = malloc(size);
    if (!block)
        err(1, "%zu bytes", size);
    return block;
}

static inline void deallocate(void *user, void *block)
{
    (void)user;
    free(block);
}

static roost_error heap_error;
static const rst_context heap_context = {.alloc = allocate,
                                         .free = deallocate,
                                         .release = free,
                                         .proceed = go_on,
                                         .warn = stop_on_warning,
                                         .error = &heap_error};

#endif
