/* What a job finds out about one file. */
#ifndef CHECK_FILE_JOB_H
#define CHECK_FILE_JOB_H

#include "flags/flags.h"
#include "list.h"

#include <roost/request.h>

typedef enum file_kind {
    FILE_MODEL,
    FILE_TILE,
    FILE_BUILDING,
    FILE_MAP,
    FILE_HORIZON
} file_kind;

/* While it runs, the job alone uses this. */
typedef struct file_job {
    const flags *parsed;
    const char *path;
    file_kind kind;
    bool is_on_disk; /* otherwise `path` is a game path among the streamer's sources */
    /* Failures are kept here rather than returned, so that they are not logged too. */
    names failures, warnings;
    names textures, buildings; /* that it needs */
} file_job;

/* As a job's `run`. */
roost_code file_job_run(file_job *self, roost_job *job);

/* Frees the lists. */
void file_job_clear(file_job *self);

#endif
