#include "os/threads.h"
#include "wide.h"

#include <roost/jobs/cores.h>
#include <roost/jobs/program.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>

#define HIGH_RESOLUTION_TIMER 2 /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which MinGW's headers lack */

static UINT console_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

/* The manifest has made the arguments UTF-8, but the console is the shell's. */
void rst_os_start_program(void)
{
    rst_os_start();
    _setmode(_fileno(stdout), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_console);
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(errors, &mode))
        SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING); /* for progress bars */
}

const char *rst_os_program_name(void)
{
    static _Thread_local char name[64];
    const char *file = rst_os_file_name(__argv[0]);
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    return name;
}

bool rst_os_succeeded(int result)
{
    static const int same[][2] = {
        {UV_ENOENT, ENOENT}, {UV_EEXIST, EEXIST}, {UV_EACCES, EACCES},   {UV_EPERM, EACCES},
        {UV_EBUSY, EBUSY},   {UV_EISDIR, EISDIR}, {UV_ENOTDIR, ENOTDIR}, {UV_ENOSPC, ENOSPC},
        {UV_EROFS, EROFS},   {UV_ENOMEM, ENOMEM}, {UV_EINVAL, EINVAL},   {UV_ENAMETOOLONG, ENAMETOOLONG}};
    if (result >= 0)
        return true;
    errno = EIO;
    for (size_t i = 0; i < sizeof same / sizeof *same; i++)
        if (result == same[i][0])
            errno = same[i][1];
    return false;
}

FILE *rst_os_fopen(const char *path, const char *mode)
{
    wchar_t wide_path[RST_OS_MAX_PATH];
    wchar_t wide_mode[8] = {0};
    MultiByteToWideChar(CP_UTF8, 0, mode, -1, wide_mode, 7);
    errno = ENOENT;
    return rst_os_wide_path(path, wide_path) ? _wfopen(wide_path, wide_mode) : NULL;
}

const char *rst_os_temporary_folder(char buffer[RST_OS_MAX_PATH])
{
    return uv_os_tmpdir(buffer, &(size_t){RST_OS_MAX_PATH}) == 0 ? buffer : ".";
}

/* Sleep alone ends on a tick of about 16 ms, which is a whole frame. */
void rst_os_sleep_until(uint64_t deadline_ns)
{
    uint64_t now_ns = uv_hrtime();
    if (now_ns >= deadline_ns)
        return;
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)((deadline_ns - now_ns) / 100 + 1)};
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION_TIMER, TIMER_ALL_ACCESS);
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)((deadline_ns - now_ns) / 1000000 + 1));
    if (timer)
        CloseHandle(timer);
}

uint64_t rst_os_own_cpu_ns(void)
{
    return rst_os_thread_cpu_ns(rst_os_clock_of(GetCurrentThread()));
}

void rst_os_catch_interrupts(void (*handler)(int number))
{
    (void)signal(SIGINT, handler);
    (void)signal(SIGBREAK, handler);
}

size_t rst_os_descriptor_count(void)
{
    DWORD count;
    return GetProcessHandleCount(GetCurrentProcess(), &count) ? count : 0;
}

size_t rst_os_thread_count(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return 0;
    size_t count = 0;
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    for (BOOL has_one = Thread32First(snapshot, &thread); has_one; has_one = Thread32Next(snapshot, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(snapshot);
    return count;
}

uint32_t rst_os_core_count(void)
{
    return rst_os_usable_cores();
}

/* Huge pages would need a privilege. */
void *rst_os_map_block(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void rst_os_unmap_block(void *start, size_t bytes)
{
    (void)bytes;
    VirtualFree(start, 0, MEM_RELEASE);
}
