/* The cores that this process was given, which a thread that pins itself does not change. */
#ifndef RST_JOBS_CORES_H
#define RST_JOBS_CORES_H

#include <stdint.h>

/* How many of them it can keep busy, within its quota. */
uint32_t rst_os_usable_cores(void);

/* The rest is for Linux alone. */

/* Takes the widest affinity among the process's threads as what it was given. It runs by itself when the
 * library is loaded, and is not safe beside any other call. */
void rst_os_record_process_cores(void);

/* The tightest quota of the process's control group and those above it, rounded up to whole cores, or
 * UINT32_MAX. `root` is the folder that holds proc and sys: "" for the system's own. */
uint32_t rst_os_quota_in_cores(const char *root);

#endif
