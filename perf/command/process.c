#include "process.h"

#include <dirent.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static atomic_int caught_signal; /* a worker may be the thread that catches it */
static double progress_shown_ms; /* 0 while no bar is up */

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double wall_ms(void)
{
    return clock_ms(CLOCK_MONOTONIC);
}

double thread_cpu_ms(void)
{
    return clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

void sleep_until(double deadline)
{
    long long nanoseconds = llround(deadline * 1e6);
    struct timespec until = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void note_signal(int number)
{
    caught_signal = number;
}

void catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        /* What nohup or a shell has set to be ignored stays so. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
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

size_t resident_bytes(void)
{
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    int fields = fscanf(file, "%*s %zu", &pages);
    fclose(file);
    return fields == 1 ? pages * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

static size_t count_entries(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

size_t descriptor_count(void)
{
    size_t count = count_entries("/proc/self/fd");
    return count ? count - 1 : 0; /* one is the listing's own */
}

size_t thread_count(void)
{
    return count_entries("/proc/self/task");
}

void progress_show(const char *label, double share)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    double now = wall_ms();
    if (now - progress_shown_ms < 100 || !isatty(STDERR_FILENO))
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
