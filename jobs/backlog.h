/* Jobs that wait for a worker, by level and then by age. Guarded by the workers' mutex. */
#ifndef RST_BACKLOG_H
#define RST_BACKLOG_H

#include <roost/jobs/pool.h>

typedef struct rst_backlog {
    struct {
        rst_job *first, *last;
    } levels[RST_JOB_LEVELS];
    uint64_t occupied[RST_JOB_LEVELS / 64];
    uint32_t count;
    uint32_t taken;
    unsigned aged_level;
} rst_backlog;

void rst_backlog_add(rst_backlog *backlog, rst_job *job);
rst_job *rst_backlog_take(rst_backlog *backlog);
/* Files every job under its present level, and returns the cancelled ones as a chain. */
rst_job *rst_backlog_refile(rst_backlog *backlog);

#endif
