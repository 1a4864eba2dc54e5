#include "process.h"

#include <math.h>
#include <roost/jobs/program.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int caught_signal; /* a worker may be the thread that catches it */
static double progress_shown_ms; /* 0 while no bar is up */

double wall_ms(void)
{
    return (double)rst_os_now_ns() / 1e6;
}

double thread_cpu_ms(void)
{
    return (double)rst_os_own_cpu_ns() / 1e6;
}

void sleep_until(double deadline)
{
    rst_os_sleep_until((uint64_t)llround(deadline * 1e6));
}

static void note_signal(int number)
{
    caught_signal = number;
}

void catch_interrupts(void)
{
    rst_os_catch_interrupts(note_signal);
}

bool is_interrupted(void)
{
    return caught_signal != 0;
}

void pass_on_interrupt(void)
{
    if (!is_interrupted())
        return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

void progress_show(const char *label, double share)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    double now = wall_ms();
    if (now - progress_shown_ms < 100 || !rst_os_stderr_is_terminal())
        return;
    progress_shown_ms = now;
    share = fmin(fmax(share, 0), 1);
    fprintf(stderr, "\r%-12s [%-*.*s] %3.0f%%\033[K", label, width, (int)(share * width), full, share * 100);
}

void progress_clear(void)
{
    if (progress_shown_ms > 0)
        fputs("\r\033[K", stderr);
    progress_shown_ms = 0;
}
