/* A resource's job: out to a worker, run there, and back. */
#ifndef RST_WORK_H
#define RST_WORK_H

#include "files/files.h"
#include "resources/resource.h"

#include <roost/m2/model_build.h>

/* One run of a job, on the stack of its thread. */
struct rst_work {
    const rst_base *base; /* only for what never changes */
    rst_files *files;
    rst_resource *resource;
    rst_worker *worker;
    rst_context context;
    rst_fetcher companions;
    size_t held;    /* bytes allocated and not freed */
    size_t granted; /* bytes that were reserved for it before it began */
    rst_saved_message **last_warning;
    uint32_t warning_count;
    roost_error error;
};

/* Queues the job, behind any more urgent one that waits for memory. Does nothing to a dying resource. */
void rst_work_submit(rst_resource *resource);
/* Queues it at once, with `credit` bytes that are reserved already. */
void rst_work_launch(rst_resource *resource, size_t credit);

#endif
