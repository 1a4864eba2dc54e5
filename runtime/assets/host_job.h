/* The host's own jobs, as resources. */
#ifndef RST_HOST_JOB_H
#define RST_HOST_JOB_H

#include "resources/resources.h"

/* False when memory is refused. */
bool rst_host_job_start(rst_resources *resources, const roost_job_desc *desc, rst_use *use, rst_task *waiter);

#endif
