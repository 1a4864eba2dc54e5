#include "events.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

void rst_os_semaphore_init(rst_os_semaphore *semaphore)
{
    sem_init(semaphore, 0, 0);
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

int rst_os_event_open(void)
{
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void rst_os_event_close(int fd)
{
    close(fd);
}

void rst_os_event_signal(int fd)
{
    eventfd_write(fd, 1);
}

uint64_t rst_os_event_clear(int fd)
{
    eventfd_t signals = 0;
    return eventfd_read(fd, &signals) == 0 ? signals : 0;
}

void rst_os_event_await(int fd, int timeout_ms)
{
    poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms);
}

bool rst_os_timed_event_open(rst_os_timed_event *timed, int event_fd)
{
    struct epoll_event readable = {.events = EPOLLIN};
    *timed = (rst_os_timed_event){epoll_create1(EPOLL_CLOEXEC), timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    bool is_open = epoll_ctl(timed->fd, EPOLL_CTL_ADD, event_fd, &readable) == 0 &&
                   epoll_ctl(timed->fd, EPOLL_CTL_ADD, timed->timer_fd, &readable) == 0;
    if (!is_open)
        rst_os_timed_event_close(timed);
    return is_open;
}

void rst_os_timed_event_close(const rst_os_timed_event *timed)
{
    if (timed->fd >= 0)
        close(timed->fd);
    if (timed->timer_fd >= 0)
        close(timed->timer_fd);
}

void rst_os_timed_event_set(const rst_os_timed_event *timed, uint64_t delay_ns)
{
    struct itimerspec once = {.it_value = {(time_t)(delay_ns / 1000000000), (long)(delay_ns % 1000000000)}};
    timerfd_settime(timed->timer_fd, 0, &once, NULL);
}
