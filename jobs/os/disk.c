/* What libuv does alike on every system. Its synchronous calls need no loop. On Windows it opens a file with
 * every kind of sharing, so an archive can be read while the game holds it, and replaced while Roost does. */
#include <roost/jobs/disk.h>

#include <limits.h>
#include <stdlib.h>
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
    char buffer[RST_OS_MAX_PATH];
    uv_fs_open(NULL, &request, rst_os_system_path(path, buffer),
               UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, 0, NULL);
    return finish(&request);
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

static rst_os_kind kind_of(uint64_t mode)
{
    const uint64_t fifo = 0010000; /* MSVC has no S_IFIFO */
    uint64_t type = mode & S_IFMT;
    return type == S_IFREG   ? RST_OS_FILE
           : type == S_IFDIR ? RST_OS_FOLDER
           : type == fifo    ? RST_OS_FIFO
                             : RST_OS_DEVICE;
}

static int finish_status(uv_fs_t *request, rst_os_status *status)
{
    const uv_stat_t *found = &request->statbuf;
    if (request->result == 0)
        *status = (rst_os_status){.kind = kind_of(found->st_mode),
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
    char buffer[RST_OS_MAX_PATH];
    uv_fs_stat(NULL, &request, rst_os_system_path(path, buffer), NULL);
    return finish_status(&request, status);
}

bool rst_os_was_just_written(const rst_os_status *status)
{
    uv_timeval64_t now;
    return uv_gettimeofday(&now) != 0 || llabs(now.tv_sec - (int64_t)(status->written_ns / 1000000000)) <= 2;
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
