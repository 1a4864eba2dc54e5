/* A queue of jobs, first in first out, that any thread may add to without a lock. One thread at a time
 * takes from it, and never waits: a push that is half done just looks like the end of the queue, and can hide
 * the job before it. So whoever pushes must then wake the taker. */
#ifndef RST_CHANNEL_H
#define RST_CHANNEL_H

#include <roost/jobs/pool.h>

#define RST_CACHE_LINE 64

typedef struct rst_channel {
    _Atomic(rst_job *) newest;
    char apart[RST_CACHE_LINE];
    rst_job *oldest;
    rst_job spacer; /* stands in the queue when the last job leaves, so that `newest` never dangles */
    char after[RST_CACHE_LINE];
} rst_channel;

static inline void rst_channel_init(rst_channel *channel)
{
    atomic_init(&channel->spacer.next, NULL);
    atomic_init(&channel->newest, &channel->spacer);
    channel->oldest = &channel->spacer;
}

static inline void rst_channel_push(rst_channel *channel, rst_job *job)
{
    atomic_store_explicit(&job->next, NULL, memory_order_relaxed);
    rst_job *previous = atomic_exchange(&channel->newest, job);
    atomic_store_explicit(&previous->next, job, memory_order_release);
}

/* Also true while a push is half done. For the taking thread. */
static inline bool rst_channel_is_occupied(const rst_channel *channel)
{
    return channel->oldest != &channel->spacer || atomic_load(&channel->newest) != &channel->spacer;
}

static inline rst_job *rst_channel_pop(rst_channel *channel)
{
    rst_job *job = channel->oldest;
    rst_job *next = atomic_load_explicit(&job->next, memory_order_acquire);
    if (job == &channel->spacer) {
        if (!next)
            return NULL;
        channel->oldest = job = next;
        next = atomic_load_explicit(&job->next, memory_order_acquire);
    }
    if (!next) {
        if (job != atomic_load(&channel->newest))
            return NULL;
        rst_channel_push(channel, &channel->spacer);
        next = atomic_load_explicit(&job->next, memory_order_acquire);
        if (!next)
            return NULL;
    }
    channel->oldest = next;
    return job;
}

#endif
