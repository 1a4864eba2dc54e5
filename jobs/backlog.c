#include "backlog.h"

#include <roost/compiler.h>

/* So that urgent work cannot starve the rest: one turn in AGED_TURN goes to a job that has been passed
 * over AGED_AFTER times. */
#define AGED_TURN 16U
#define AGED_AFTER 4096U

static rst_job *next_of(const rst_job *job)
{
    return atomic_load_explicit(&job->next, memory_order_relaxed);
}

static void file(rst_backlog *backlog, rst_job *job)
{
    unsigned level = atomic_load_explicit(&job->level, memory_order_relaxed);
    atomic_store_explicit(&job->next, NULL, memory_order_relaxed);
    if (backlog->levels[level].first)
        atomic_store_explicit(&backlog->levels[level].last->next, job, memory_order_relaxed);
    else
        backlog->levels[level].first = job;
    backlog->levels[level].last = job;
    backlog->occupied[level / 64] |= UINT64_C(1) << level % 64;
    backlog->count++;
}

void rst_backlog_add(rst_backlog *backlog, rst_job *job)
{
    job->ticket = backlog->taken;
    file(backlog, job);
}

static rst_job *take_from(rst_backlog *backlog, unsigned level)
{
    rst_job *job = backlog->levels[level].first;
    backlog->levels[level].first = next_of(job);
    rst_prefetch_to_write(backlog->levels[level].first);
    if (!backlog->levels[level].first)
        backlog->occupied[level / 64] &= ~(UINT64_C(1) << level % 64);
    backlog->count--;
    return job;
}

/* The first level at or after `from` that holds a job, wrapping round. There must be one. */
static unsigned occupied_from(const rst_backlog *backlog, unsigned from)
{
    unsigned word = from / 64;
    uint64_t bits = backlog->occupied[word] >> from % 64 << from % 64;
    while (!bits) {
        word = (word + 1) % (RST_JOB_LEVELS / 64);
        bits = backlog->occupied[word];
    }
    return word * 64 + rst_trailing_zeros(bits);
}

rst_job *rst_backlog_take(rst_backlog *backlog)
{
    if (!backlog->count)
        return NULL;
    if (++backlog->taken % AGED_TURN == 0) {
        backlog->aged_level = occupied_from(backlog, (backlog->aged_level + 1) % RST_JOB_LEVELS);
        if (backlog->taken - backlog->levels[backlog->aged_level].first->ticket > AGED_AFTER)
            return take_from(backlog, backlog->aged_level);
    }
    return take_from(backlog, occupied_from(backlog, 0));
}

rst_job *rst_backlog_refile(rst_backlog *backlog)
{
    rst_job *all = NULL;
    for (unsigned level = RST_JOB_LEVELS; level--;) {
        if (backlog->levels[level].first) {
            atomic_store_explicit(&backlog->levels[level].last->next, all, memory_order_relaxed);
            all = backlog->levels[level].first;
            backlog->levels[level].first = NULL;
        }
        backlog->occupied[level / 64] = 0;
    }
    backlog->count = 0;

    rst_job *cancelled = NULL;
    for (rst_job *job = all, *next; job; job = next) {
        next = next_of(job);
        if (atomic_load_explicit(&job->cancelled, memory_order_relaxed)) {
            atomic_store_explicit(&job->next, cancelled, memory_order_relaxed);
            cancelled = job;
        } else {
            file(backlog, job);
        }
    }
    return cancelled;
}
