/* Freeing a large block can take milliseconds, so the main thread leaves those to a worker. */
#ifndef RST_DEFERRED_FREE_H
#define RST_DEFERRED_FREE_H

#include "tasks/task.h"

#define RST_LARGE_BYTES (1U << 20)

static inline size_t rst_deferred_bytes(const rst_tasks *tasks)
{
    return tasks->deferred_free.waiting_bytes + tasks->deferred_free.taken_bytes;
}

/* Both take NULL. The second drops a reference to an object that holds `size` bytes. */
void rst_discard(rst_tasks *tasks, void *block);
void rst_discard_object(rst_tasks *tasks, const void *object, size_t size,
                        void (*release)(const void *object));

#endif
