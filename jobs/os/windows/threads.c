#include "os/threads.h"

#include <roost/compiler.h>
#include <roost/jobs/cores.h>

#include <intrin.h>
#include <wchar.h>

#define CALIBRATION_NS 200000U
#define CALIBRATION_TRIES 3U

static uv_once_t start_once = UV_ONCE_INIT;

static void start(void)
{
    /* libuv and mimalloc leave callbacks with the system, so FreeLibrary must not take their code away. */
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)&start_once, &module);
    /* libuv's first call turns the process's crash reports off, which is for the host to decide. */
    UINT error_mode = GetErrorMode();
    (void)uv_hrtime();
    SetErrorMode(error_mode);
}

void rst_os_start(void)
{
    uv_once(&start_once, start);
}

/* The masks are 0 for a process that spans several groups of 64 cores. */
uint32_t rst_os_usable_cores(void)
{
    DWORD_PTR given = 0;
    DWORD_PTR all;
    GetProcessAffinityMask(GetCurrentProcess(), &given, &all);
    return given ? rst_popcount(given) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

/* Here a new thread has the process's affinity already. */
void rst_os_give_process_cores(uv_thread_t thread)
{
    (void)thread;
}

/* MinGW's import library lacks this call. */
static void name_thread(const wchar_t *name)
{
    typedef HRESULT(WINAPI * describer)(HANDLE thread, const wchar_t *description);
    FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    if (found)
        ((describer)(void (*)(void))found)(GetCurrentThread(), name);
}

void rst_os_become_worker(uint32_t number, rst_os_priority priority)
{
    wchar_t name[16];
    (void)swprintf(name, sizeof name / sizeof *name, L"roost-%u", number % 1000);
    name_thread(number ? name : L"roost-watcher");

    /* Windows raises the priority of a thread that wakes, which would preempt the thread that woke it. */
    if (priority != RST_OS_INHERITED)
        SetThreadPriorityBoost(GetCurrentThread(), TRUE);
    /* Not the idle priority or the background mode, in which reads wait behind those of every other program.
     */
    if (priority == RST_OS_LOWEST)
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

void rst_os_yield(void)
{
    SwitchToThread();
}

bool rst_os_try_join(uv_thread_t thread)
{
    return WaitForSingleObject(thread, 0) == WAIT_OBJECT_0 && uv_thread_join(&thread) == 0;
}

rst_os_thread_clock rst_os_clock_of(uv_thread_t thread)
{
    return (rst_os_thread_clock)thread;
}

static double ns_a_cycle;

/* A preemption can only add cycles to a try, so the try with the fewest is the best. */
static void calibrate(void)
{
    for (unsigned i = 0; i < CALIBRATION_TRIES; i++) {
        uint64_t first_cycle = __rdtsc();
        uint64_t began_ns = uv_hrtime();
        uint64_t elapsed_ns = 0;
        while (elapsed_ns < CALIBRATION_NS)
            elapsed_ns = uv_hrtime() - began_ns;
        double measured = (double)elapsed_ns / (double)(__rdtsc() - first_cycle);
        ns_a_cycle = measured > ns_a_cycle ? measured : ns_a_cycle;
    }
}

static uint64_t nanoseconds(FILETIME time)
{
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

/* A thread's times move in ticks of about 16 ms, while its cycles are exact. Wine counts no cycles. */
uint64_t rst_os_thread_cpu_ns(rst_os_thread_clock clock)
{
    static uv_once_t once = UV_ONCE_INIT;
    ULONG64 cycles;
    if (QueryThreadCycleTime((HANDLE)clock, &cycles) && cycles) {
        uv_once(&once, calibrate);
        return (uint64_t)((double)cycles * ns_a_cycle);
    }
    FILETIME created, ended, kernel, user;
    return GetThreadTimes((HANDLE)clock, &created, &ended, &kernel, &user)
               ? nanoseconds(kernel) + nanoseconds(user)
               : 0;
}

int rst_os_thread_id(void)
{
    return (int)GetCurrentThreadId();
}

/* No documented call tells a thread that waits for a core from one that waits for anything else. */
rst_os_thread_state rst_os_state_of(int thread_id)
{
    (void)thread_id;
    return RST_OS_STATE_UNKNOWN;
}
