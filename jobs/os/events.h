/* How one thread wakes another. The waking thread takes no lock, so it may be the main thread. */
#ifndef RST_OS_EVENTS_H
#define RST_OS_EVENTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* libuv's semaphore cannot time out, and uv_async_send would make the host's loop spin on a preempted worker.
 */
#ifdef _WIN32
typedef void *rst_os_semaphore;

typedef struct rst_os_event {
    void *handle, *timer;
    atomic_uint signals;
    void (*on_time)(void *user);
    void *user;
} rst_os_event;
#else
#include <semaphore.h>

typedef sem_t rst_os_semaphore;

typedef struct rst_os_event {
    int counter_fd, timer_fd;
    int either_fd; /* readable when one of those is */
} rst_os_event;
#endif

/* Opening returns 0 or one of libuv's codes. What failed to open may be closed too. */
int rst_os_semaphore_init(rst_os_semaphore *semaphore);
void rst_os_semaphore_destroy(rst_os_semaphore *semaphore);
void rst_os_semaphore_post(rst_os_semaphore *semaphore);
/* Returns false if it ended without taking a post. A negative timeout is none. */
bool rst_os_semaphore_wait(rst_os_semaphore *semaphore, int timeout_ms);

/* A counter that a host can wait on. */
int rst_os_event_open(rst_os_event *event);
void rst_os_event_close(rst_os_event *event);
void rst_os_event_signal(rst_os_event *event);
/* Returns the signals that it cleared. */
uint64_t rst_os_event_clear(rst_os_event *event);
/* Returns whether it is signalled. A negative timeout is none. */
bool rst_os_event_await(const rst_os_event *event, int timeout_ms);

/* What the host waits on. A system has one of these, and the other is -1 or NULL. */
int rst_os_event_fd(const rst_os_event *event);
void *rst_os_event_handle(const rst_os_event *event);

/* For when no thread can watch the time. Either the expiry itself ends a wait for the event, or the system
 * calls `on_time` from a thread of its own, which must then signal it. */
bool rst_os_event_add_timer(rst_os_event *event, void (*on_time)(void *user), void *user);
/* Forgets an expiry. A delay of 0 stops the timer. */
void rst_os_event_set_timer(const rst_os_event *event, uint64_t delay_ns);

#endif
