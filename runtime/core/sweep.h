/* Freeing a large block can take milliseconds, so the main thread leaves those to a worker. */
#ifndef RST_SWEEP_H
#define RST_SWEEP_H

#include "core/task.h"

typedef struct rst_garbage rst_garbage;

typedef struct rst_sweep {
    rst_errand errand;
    rst_garbage *waiting;
    rst_garbage *taken; /* the worker's while `taken_bytes` is not 0 */
    size_t waiting_bytes, taken_bytes;
} rst_sweep;

static inline size_t rst_sweep_bytes(const rst_sweep *sweep)
{
    return sweep->waiting_bytes + sweep->taken_bytes;
}

/* Both take NULL. */
void rst_discard(roost_streamer *s, void *block);
void rst_discard_model(roost_streamer *s, const roost_model *model);

#endif
