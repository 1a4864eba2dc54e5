/* What libuv 1.44 cannot ask or set about threads. A port of Roost rewrites only this folder. */
#ifndef RST_OS_THREADS_H
#define RST_OS_THREADS_H

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

/* A new thread has its creator's affinity. If this is refused, it keeps that. */
void rst_os_give_process_cores(uv_thread_t thread);

/* Names the calling thread, keeps the host's signals off it, and may lower its priority. */
void rst_os_become_worker(uint32_t number, bool low_priority);
void rst_os_yield(void);

#endif
