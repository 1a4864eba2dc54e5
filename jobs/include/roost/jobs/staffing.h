/* Decides how many jobs may run at once, and at which priority, from what the workers were seen doing. It
 * has no clock and no thread. */
#ifndef RST_JOBS_STAFFING_H
#define RST_JOBS_STAFFING_H

#include <stdbool.h>
#include <stdint.h>

/* One look at the workers that take jobs at present. */
typedef struct rst_workers_sample {
    uint64_t now_ns;
    uint64_t cpu_ns;    /* what they have run since the last sample, together */
    uint32_t computing; /* in a job, and on a core or waiting for one */
    uint32_t blocked;   /* in a job, and waiting for something else, such as a read */
    uint32_t stalled;   /* of the blocked, those that were so in the last sample too */
    bool wants_core;    /* one computes, or a job is ready that one should have taken */
} rst_workers_sample;

/* Set the first three and zero the rest. */
typedef struct rst_staffing {
    uint32_t workers, spares;
    bool may_boost;

    uint32_t allowed; /* jobs at once */
    uint32_t kept;    /* threads: the most that were allowed of late */
    bool is_boosted;  /* jobs go to threads of the host's own priority */

    uint64_t kept_at_ns;
    uint64_t boost_ns, boost_ends_ns;
    /* The unbroken run of samples in which a core was wanted. */
    uint64_t wanted_since_ns, wanted_cpu_ns;
    uint32_t wanted_samples;
} rst_staffing;

void rst_staffing_update(rst_staffing *staffing, const rst_workers_sample *sample);

#endif
