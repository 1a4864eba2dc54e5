#include "os/threads.h"

#include <roost/compiler.h>
#include <roost/jobs/cores.h>

#include <intrin.h>
#include <wchar.h>
#include <winternl.h>

#define CALIBRATION_NS 200000U
#define CALIBRATION_TRIES 3U

#define SYSTEM_THREAD_INFORMATION_CLASS 40 /* since Windows 10; the headers have no name for it */
#define STATE_WAITING 5U

static uv_once_t start_once = UV_ONCE_INIT;

/* Calls that the usual import libraries lack. They are found at the start, since that takes the loader's
 * lock. */
typedef HRESULT WINAPI describe_call(HANDLE thread, const wchar_t *description);
typedef NTSTATUS NTAPI query_call(HANDLE thread, int kind, void *answer, ULONG size, ULONG *written);
static describe_call *describe_thread;
static query_call *query_thread;

static void (*find_call(const wchar_t *library, const char *name))(void)
{
    return (void (*)(void))GetProcAddress(GetModuleHandleW(library), name);
}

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
    describe_thread = (describe_call *)find_call(L"kernelbase.dll", "SetThreadDescription");
    query_thread = (query_call *)find_call(L"ntdll.dll", "NtQueryInformationThread");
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

void rst_os_become_worker(uint32_t number, rst_os_priority priority)
{
    wchar_t name[16];
    (void)swprintf(name, sizeof name / sizeof *name, L"roost-%u", number % 1000);
    if (describe_thread)
        describe_thread(GetCurrentThread(), number ? name : L"roost-watcher");

    /* Windows raises the priority of a thread that wakes, which would preempt the thread that woke it. */
    if (priority != RST_OS_INHERITED)
        SetThreadPriorityBoost(GetCurrentThread(), TRUE);
    /* Not the idle priority or the background mode, in which reads wait behind every other program's. */
    if (priority >= RST_OS_LOW)
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

/* Priorities are strict here, so on a busy core a low thread would wait for seconds. */
void rst_os_raise(uv_thread_t thread, bool is_raised)
{
    SetThreadPriority(thread, is_raised ? THREAD_PRIORITY_NORMAL : THREAD_PRIORITY_LOWEST);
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

/* Wine does not answer this. */
rst_os_thread_state rst_os_state_of(int thread_id)
{
    HANDLE thread = query_thread ? OpenThread(THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread_id) : NULL;
    if (!thread)
        return RST_OS_STATE_UNKNOWN;
    SYSTEM_THREAD_INFORMATION found;
    NTSTATUS status = query_thread(thread, SYSTEM_THREAD_INFORMATION_CLASS, &found, sizeof found, NULL);
    CloseHandle(thread);
    return status < 0                           ? RST_OS_STATE_UNKNOWN
           : found.ThreadState == STATE_WAITING ? RST_OS_BLOCKED
                                                : RST_OS_RUNNABLE;
}
