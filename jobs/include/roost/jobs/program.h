/* What Roost's own programs ask of the system. It is a library of its own, roost_program, which has the calls
 * of disk.h too. Unlike those, a call here that fails sets errno. */
#ifndef RST_JOBS_PROGRAM_H
#define RST_JOBS_PROGRAM_H

#include <roost/jobs/disk.h>

#include <stdio.h>

/* First in main: standard output then carries UTF-8, unchanged. */
void rst_os_start_program(void);
/* Without its folder and extension. */
const char *rst_os_program_name(void);
bool rst_os_stderr_is_terminal(void);

/* Returns whether one of libuv's results is a success, and otherwise sets errno to match it. */
bool rst_os_succeeded(int result);

FILE *rst_os_fopen(const char *path, const char *mode);
bool rst_os_can_read(const char *path);
/* Leaves the disk as it was. */
bool rst_os_can_write(const char *path);
bool rst_os_make_folder(const char *path);
/* Replaces the XXXXXX at the end of `pattern`. */
bool rst_os_make_unique_folder(char *pattern);
/* Replaces what is at `to`. */
bool rst_os_rename(const char *from, const char *to);
/* A file, or a folder with all that is in it. It follows no links, and leaves what it cannot remove. */
void rst_os_remove(const char *path);
/* Returns `buffer` or a constant. */
const char *rst_os_temporary_folder(char buffer[RST_OS_MAX_PATH]);

/* The clock of uv_hrtime. A signal may end the sleep early. */
uint64_t rst_os_now_ns(void);
void rst_os_sleep_until(uint64_t deadline_ns);
uint64_t rst_os_own_cpu_ns(void); /* of the calling thread */

/* From now on Ctrl-C, a hang-up or a termination only calls `handler` with the signal, on any thread. */
void rst_os_catch_interrupts(void (*handler)(int number));

/* What this process holds, or 0 if the system will not say. On Windows, descriptors are handles. */
size_t rst_os_resident_bytes(void);
size_t rst_os_descriptor_count(void);
size_t rst_os_thread_count(void);
/* That the calling thread may run on, whatever its quota. */
uint32_t rst_os_core_count(void);

/* Zeroes in huge pages where those are to be had, or NULL. */
void *rst_os_map_block(size_t bytes);
void rst_os_unmap_block(void *start, size_t bytes);

#endif
