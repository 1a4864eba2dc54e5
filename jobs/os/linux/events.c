#include "os/events.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

int rst_os_semaphore_init(rst_os_semaphore *semaphore)
{
    return sem_init(semaphore, 0, 0) == 0 ? 0 : -errno;
}

void rst_os_semaphore_destroy(rst_os_semaphore *semaphore)
{
    sem_destroy(semaphore);
}

void rst_os_semaphore_post(rst_os_semaphore *semaphore)
{
    sem_post(semaphore);
}

bool rst_os_semaphore_wait(rst_os_semaphore *semaphore, int timeout_ms)
{
    if (timeout_ms < 0)
        return sem_wait(semaphore) == 0;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + (long)(timeout_ms % 1000) * 1000000;
    deadline.tv_sec += (time_t)(timeout_ms / 1000) + nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    return sem_timedwait(semaphore, &deadline) == 0;
}

int rst_os_event_open(rst_os_event *event)
{
    *event = (rst_os_event){eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), -1, -1};
    return event->counter_fd < 0 ? -errno : 0;
}

static void close_if_open(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void close_timer(rst_os_event *event)
{
    close_if_open(&event->either_fd);
    close_if_open(&event->timer_fd);
}

void rst_os_event_close(rst_os_event *event)
{
    close_timer(event);
    close_if_open(&event->counter_fd);
}

void rst_os_event_signal(rst_os_event *event)
{
    eventfd_write(event->counter_fd, 1);
}

uint64_t rst_os_event_clear(rst_os_event *event)
{
    eventfd_t signals = 0;
    return eventfd_read(event->counter_fd, &signals) == 0 ? signals : 0;
}

bool rst_os_event_await(const rst_os_event *event, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = rst_os_event_fd(event), .events = POLLIN}, 1, timeout_ms) > 0;
}

int rst_os_event_fd(const rst_os_event *event)
{
    return event->either_fd >= 0 ? event->either_fd : event->counter_fd;
}

void *rst_os_event_handle(const rst_os_event *event)
{
    (void)event;
    return NULL;
}

bool rst_os_event_add_timer(rst_os_event *event, void (*on_time)(void *user), void *user)
{
    (void)on_time, (void)user;
    struct epoll_event readable = {.events = EPOLLIN};
    event->either_fd = epoll_create1(EPOLL_CLOEXEC);
    event->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    bool is_open = epoll_ctl(event->either_fd, EPOLL_CTL_ADD, event->counter_fd, &readable) == 0 &&
                   epoll_ctl(event->either_fd, EPOLL_CTL_ADD, event->timer_fd, &readable) == 0;
    if (!is_open)
        close_timer(event);
    return is_open;
}

void rst_os_event_set_timer(const rst_os_event *event, uint64_t delay_ns)
{
    struct itimerspec once = {.it_value = {(time_t)(delay_ns / 1000000000), (long)(delay_ns % 1000000000)}};
    timerfd_settime(event->timer_fd, 0, &once, NULL);
}
