#include <roost/jobs/disk.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

/* uv_fs_close bypasses the C library, so ThreadSanitizer would report the descriptor's next use as a race. */
void rst_os_file_close(int descriptor)
{
    close(descriptor);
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
    /* ThreadSanitizer does not see opendir take a descriptor, and would confuse it with one that libuv
     * closed. */
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC);
    DIR *stream = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!stream) {
        int cause = errno;
        if (descriptor >= 0)
            close(descriptor);
        return uv_translate_sys_error(cause);
    }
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

const char *rst_os_full_path(const char *path, char buffer[RST_OS_MAX_PATH])
{
    size_t length = RST_OS_MAX_PATH;
    if (!path[0] || path[0] == '/' || uv_cwd(buffer, &length) != 0)
        return path;
    size_t room = RST_OS_MAX_PATH - length;
    return (size_t)snprintf(buffer + length, room, "/%s", path) < room ? buffer : path;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems write to it */
const char *rst_os_system_path(const char *path, char buffer[RST_OS_MAX_PATH])
{
    (void)buffer;
    return path;
}

const char *rst_os_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *rst_os_game_path_fault(const char *path)
{
    (void)path;
    return NULL;
}
