/* How one thread wakes another. The waking thread takes no lock, so it may be the main thread. */
#ifndef RST_OS_EVENTS_H
#define RST_OS_EVENTS_H

#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>

/* libuv's semaphore cannot time out. */
typedef sem_t rst_os_semaphore;

void rst_os_semaphore_init(rst_os_semaphore *semaphore);
void rst_os_semaphore_destroy(rst_os_semaphore *semaphore);
void rst_os_semaphore_post(rst_os_semaphore *semaphore);
/* Returns false if it ended without taking a post. A negative timeout is none. */
bool rst_os_semaphore_wait(rst_os_semaphore *semaphore, int timeout_ms);

/* A pollable counter; uv_async_send would make the host's loop spin on a preempted worker. */
int rst_os_event_open(void);
void rst_os_event_close(int fd);
void rst_os_event_signal(int fd);
/* Returns the signals that it cleared. */
uint64_t rst_os_event_clear(int fd);
void rst_os_event_await(int fd, int timeout_ms);

/* An event with a timer beside it, for when no thread can watch the time. `fd` is readable when either is. */
typedef struct rst_os_timed_event {
    int fd, timer_fd;
} rst_os_timed_event;

bool rst_os_timed_event_open(rst_os_timed_event *timed, int event_fd);
void rst_os_timed_event_close(const rst_os_timed_event *timed);
/* Forgets an expiry. A delay of 0 stops the timer. */
void rst_os_timed_event_set(const rst_os_timed_event *timed, uint64_t delay_ns);

#endif
