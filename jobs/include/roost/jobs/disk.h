/* The system's calls for files and folders, from any thread. A failure is one of libuv's negative codes.
 * Paths are UTF-8. On Windows, one that is not valid as such is read in the process's code page. */
#ifndef RST_JOBS_DISK_H
#define RST_JOBS_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RST_OS_MAX_PATH 4096 /* bytes, with the NUL */

typedef enum rst_os_kind {
    RST_OS_FILE,
    RST_OS_FOLDER,
    RST_OS_FIFO,
    RST_OS_DEVICE, /* or anything else */
    /* Only in a folder's entries. rst_os_path_status tells what these are. */
    RST_OS_LINK,
    RST_OS_UNKNOWN
} rst_os_kind;

typedef struct rst_os_status {
    rst_os_kind kind;
    uint64_t size;
    uint64_t device, inode; /* together they identify it, whatever its path */
    uint64_t written_ns;    /* when its bytes last changed, unless a program set this */
    uint64_t changed_ns;    /* when anything about it last changed, its name and owner included */
} rst_os_status;

/* Returns a descriptor for reading. It never waits for a FIFO's writer, and child processes do not get it. */
int rst_os_file_open(const char *path);
void rst_os_file_close(int descriptor);

/* Fills all of `buffer`, or gives UV_EOF. Threads may share a descriptor. */
int rst_os_file_read(int descriptor, uint64_t offset, void *buffer, size_t size);

int rst_os_file_status(int descriptor, rst_os_status *status);
/* Follows links. */
int rst_os_path_status(const char *path, rst_os_status *status);

/* Disks keep times in steps of up to two seconds. Within one, a second write may leave the status as it is.
 */
bool rst_os_was_just_written(const rst_os_status *status);

/* Visits each entry but "." and "..", in no order, until `visit` returns false. */
int rst_os_folder_visit(const char *path, bool (*visit)(void *user, const char *name, rst_os_kind kind),
                        void *user);

/* These two return `buffer`, or `path` itself when that needs no change or the result would not fit. */
/* An absolute path in UTF-8 with forward slashes, to which more can be appended. */
const char *rst_os_full_path(const char *path, char buffer[RST_OS_MAX_PATH]);
/* What to give libuv for `path`, however long it is. */
const char *rst_os_system_path(const char *path, char buffer[RST_OS_MAX_PATH]);

/* What follows the last folder or drive. */
const char *rst_os_file_name(const char *path);

/* Why a normal game path would name something other than a file below its folder, or NULL. */
const char *rst_os_game_path_fault(const char *path);

/* Whether a failure means that the path names nothing of the kind that was wanted. */
bool rst_os_means_absent(int failure);
/* Whether it will last until someone changes the disk, as a lack of permission does and one of descriptors
 * does not. */
bool rst_os_means_denied(int failure);

#endif
