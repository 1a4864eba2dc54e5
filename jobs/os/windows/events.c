#include "os/events.h"

#include <limits.h>
#include <uv.h>

static int failure_unless(const void *handle)
{
    return handle ? 0 : uv_translate_sys_error((int)GetLastError());
}

static bool await(HANDLE handle, int timeout_ms)
{
    return WaitForSingleObject(handle, timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms) == WAIT_OBJECT_0;
}

int rst_os_semaphore_init(rst_os_semaphore *semaphore)
{
    *semaphore = CreateSemaphoreW(NULL, 0, LONG_MAX, NULL);
    return failure_unless(*semaphore);
}

void rst_os_semaphore_destroy(rst_os_semaphore *semaphore)
{
    if (*semaphore)
        CloseHandle(*semaphore);
}

void rst_os_semaphore_post(rst_os_semaphore *semaphore)
{
    ReleaseSemaphore(*semaphore, 1, NULL);
}

bool rst_os_semaphore_wait(rst_os_semaphore *semaphore, int timeout_ms)
{
    return await(*semaphore, timeout_ms);
}

/* It is reset by hand, so that the host's wait leaves it signalled. */
int rst_os_event_open(rst_os_event *event)
{
    *event = (rst_os_event){.handle = CreateEventW(NULL, TRUE, FALSE, NULL)};
    return failure_unless(event->handle);
}

void rst_os_event_close(rst_os_event *event)
{
    if (event->timer) {
        rst_os_event_set_timer(event, 0);
        WaitForThreadpoolTimerCallbacks(event->timer, TRUE);
        CloseThreadpoolTimer(event->timer);
    }
    if (event->handle)
        CloseHandle(event->handle);
}

/* A signal is counted after it has set the event, and the count is taken before the reset. So no signal that
 * is reported as cleared can leave the event set. */
void rst_os_event_signal(rst_os_event *event)
{
    SetEvent(event->handle);
    atomic_fetch_add(&event->signals, 1);
}

uint64_t rst_os_event_clear(rst_os_event *event)
{
    unsigned signals = atomic_exchange(&event->signals, 0);
    ResetEvent(event->handle);
    return signals;
}

bool rst_os_event_await(const rst_os_event *event, int timeout_ms)
{
    return await(event->handle, timeout_ms);
}

int rst_os_event_fd(const rst_os_event *event)
{
    (void)event;
    return -1;
}

void *rst_os_event_handle(const rst_os_event *event)
{
    return event->handle;
}

static void CALLBACK on_expiry(PTP_CALLBACK_INSTANCE instance, void *context, PTP_TIMER timer)
{
    (void)instance, (void)timer;
    const rst_os_event *event = context;
    event->on_time(event->user);
}

bool rst_os_event_add_timer(rst_os_event *event, void (*on_time)(void *user), void *user)
{
    event->on_time = on_time;
    event->user = user;
    event->timer = CreateThreadpoolTimer(on_expiry, event, NULL);
    return event->timer != NULL;
}

void rst_os_event_set_timer(const rst_os_event *event, uint64_t delay_ns)
{
    uint64_t relative = 0 - (delay_ns / 100 + 1); /* negative, in units of 100 ns */
    FILETIME due = {(DWORD)relative, (DWORD)(relative >> 32)};
    SetThreadpoolTimer(event->timer, delay_ns ? &due : NULL, 0, 0);
}
