/* The calls that libuv 1.44 does not wrap. Porting Roost starts here. */
#ifndef RST_OS_H
#define RST_OS_H

#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>

/* Cores allowed by affinity and by the control group's quota. */
uint32_t rst_os_usable_cores(void);

/* Names the calling thread, keeps the host's signals off it, and may lower its priority. */
void rst_os_become_worker(uint32_t number, bool low_priority);
void rst_os_yield(void);

/* libuv's semaphore cannot time out. Returns false if this one did. */
bool rst_os_wait(sem_t *semaphore, uint32_t timeout_ms);

/* A pollable counter; uv_async_send would make the host's loop spin on a preempted worker. */
int rst_os_event_open(void);
void rst_os_event_close(int fd);
void rst_os_event_signal(int fd);
/* Returns the signals that it cleared. */
uint64_t rst_os_event_clear(int fd);
void rst_os_event_await(int fd, int timeout_ms);

#endif
