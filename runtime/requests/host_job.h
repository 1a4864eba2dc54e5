/* The host's own jobs, as resources. */
#ifndef RST_HOST_JOB_H
#define RST_HOST_JOB_H

#include "core/resource.h"

/* False when memory is refused. */
bool rst_host_job_start(roost_streamer *s, const roost_job_desc *desc, rst_use *use, rst_task *waiter);
void *rst_host_job_result(const rst_resource *resource);

#endif
