/* What libuv 1.44 cannot ask or set about threads. A port of Roost rewrites only this folder. */
#ifndef RST_OS_THREADS_H
#define RST_OS_THREADS_H

#include <stdbool.h>
#include <stdint.h>

/* Cores allowed by affinity and by the control group's quota. */
uint32_t rst_os_usable_cores(void);

/* Names the calling thread, keeps the host's signals off it, and may lower its priority. */
void rst_os_become_worker(uint32_t number, bool low_priority);
void rst_os_yield(void);

#endif
