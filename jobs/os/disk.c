/* libuv's synchronous calls need no loop and allocate nothing, except those that read a folder. */
#include <roost/jobs/disk.h>

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static int finish(uv_fs_t *request)
{
    int result = (int)request->result;
    uv_fs_req_cleanup(request);
    return result;
}

int rst_os_file_open(const char *path)
{
    uv_fs_t request;
    uv_fs_open(NULL, &request, path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, 0, NULL);
    return finish(&request);
}

/* uv_fs_close bypasses the C library, so ThreadSanitizer would report the descriptor's next use as a race. */
void rst_os_file_close(int descriptor)
{
    close(descriptor);
}

int rst_os_file_read(int descriptor, uint64_t offset, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        uv_fs_t request;
        uv_buf_t rest =
            uv_buf_init((char *)buffer + done, size - done < INT_MAX ? (unsigned)(size - done) : INT_MAX);
        uv_fs_read(NULL, &request, descriptor, &rest, 1, (int64_t)(offset + done), NULL);
        int count = finish(&request);
        if (count <= 0 && count != UV_EINTR)
            return count ? count : UV_EOF;
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

static uint64_t nanoseconds(uv_timespec_t time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static int finish_status(uv_fs_t *request, rst_os_status *status)
{
    const uv_stat_t *found = &request->statbuf;
    if (request->result == 0)
        *status = (rst_os_status){.kind = S_ISREG(found->st_mode)    ? RST_OS_FILE
                                          : S_ISDIR(found->st_mode)  ? RST_OS_FOLDER
                                          : S_ISFIFO(found->st_mode) ? RST_OS_FIFO
                                                                     : RST_OS_DEVICE,
                                  .size = found->st_size,
                                  .device = found->st_dev,
                                  .inode = found->st_ino,
                                  .written_ns = nanoseconds(found->st_mtim),
                                  .changed_ns = nanoseconds(found->st_ctim)};
    return finish(request);
}

int rst_os_file_status(int descriptor, rst_os_status *status)
{
    uv_fs_t request;
    uv_fs_fstat(NULL, &request, descriptor, NULL);
    return finish_status(&request, status);
}

int rst_os_path_status(const char *path, rst_os_status *status)
{
    uv_fs_t request;
    uv_fs_stat(NULL, &request, path, NULL);
    return finish_status(&request, status);
}

bool rst_os_was_just_written(const rst_os_status *status)
{
    uv_timeval64_t now;
    return uv_gettimeofday(&now) != 0 || llabs(now.tv_sec - (int64_t)(status->written_ns / 1000000000)) <= 2;
}

static rst_os_kind kind_of(const struct dirent *entry)
{
    switch (entry->d_type) {
    case DT_REG:
        return RST_OS_FILE;
    case DT_DIR:
        return RST_OS_FOLDER;
    case DT_FIFO:
        return RST_OS_FIFO;
    case DT_LNK:
        return RST_OS_LINK;
    case DT_UNKNOWN:
        return RST_OS_UNKNOWN;
    default:
        return RST_OS_DEVICE;
    }
}

/* uv_fs_readdir would copy each name to the heap. */
int rst_os_folder_visit(const char *path, bool (*visit)(void *user, const char *name, rst_os_kind kind),
                        void *user)
{
    DIR *stream = opendir(path);
    if (!stream)
        return uv_translate_sys_error(errno);
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(stream);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                       visit(user, entry->d_name, kind_of(entry))));
    int failure = entry ? 0 : uv_translate_sys_error(errno);
    closedir(stream);
    return failure;
}

void rst_os_working_folder(char path[RST_OS_MAX_PATH])
{
    if (uv_cwd(path, &(size_t){RST_OS_MAX_PATH}) != 0)
        path[0] = '\0';
}

bool rst_os_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool rst_os_means_absent(int failure)
{
    return failure == UV_ENOENT || failure == UV_ENOTDIR || failure == UV_ENAMETOOLONG;
}

bool rst_os_means_denied(int failure)
{
    return failure == UV_EACCES || failure == UV_EPERM || failure == UV_ELOOP || failure == UV_ENXIO ||
           failure == UV_ENODEV || failure == UV_EINVAL;
}
