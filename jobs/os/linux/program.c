#include <roost/jobs/program.h>

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void rst_os_start_program(void)
{
}

const char *rst_os_program_name(void)
{
    return program_invocation_short_name;
}

bool rst_os_succeeded(int result)
{
    if (result < 0)
        errno = -result;
    return result >= 0;
}

FILE *rst_os_fopen(const char *path, const char *mode)
{
    return fopen(path, mode);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems write to it */
const char *rst_os_temporary_folder(char buffer[RST_OS_MAX_PATH])
{
    (void)buffer;
    const char *chosen = getenv("TMPDIR"); /* uv_os_tmpdir would take an empty one */
    return chosen && *chosen ? chosen : "/tmp";
}

void rst_os_sleep_until(uint64_t deadline_ns)
{
    struct timespec until = {(time_t)(deadline_ns / 1000000000), (long)(deadline_ns % 1000000000)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

uint64_t rst_os_own_cpu_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void rst_os_catch_interrupts(void (*handler)(int number))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        /* What nohup or a shell has set to be ignored stays so. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static bool count_entry(void *count, const char *name, rst_os_kind kind)
{
    (void)name, (void)kind;
    ++*(size_t *)count;
    return true;
}

static size_t count_entries(const char *path)
{
    size_t count = 0;
    rst_os_folder_visit(path, count_entry, &count);
    return count;
}

size_t rst_os_descriptor_count(void)
{
    size_t count = count_entries("/proc/self/fd");
    return count ? count - 1 : 0; /* one is the listing's own */
}

size_t rst_os_thread_count(void)
{
    return count_entries("/proc/self/task");
}

uint32_t rst_os_core_count(void)
{
    cpu_set_t cores;
    return (uint32_t)(sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                      : sysconf(_SC_NPROCESSORS_ONLN));
}

void *rst_os_map_block(size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

void rst_os_unmap_block(void *start, size_t bytes)
{
    munmap(start, bytes);
}
