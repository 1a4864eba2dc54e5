#include "tbb_peer.h"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/task_arena.h>

void tbb_peer_run_wave(uint32_t count, void (*when_none_is_back)())
{
    /* One slot, none of it kept for this thread: one worker runs every job, as with the others. */
    static tbb::task_arena arena(1, 0);
    static tbb::concurrent_queue<uint32_t> results;
    for (uint32_t i = 0; i < count; i++)
        arena.enqueue([i] { results.push(i); });
    for (uint32_t result = 0; count;) {
        if (results.try_pop(result))
            count--;
        else
            when_none_is_back();
    }
}
