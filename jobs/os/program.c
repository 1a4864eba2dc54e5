/* What libuv does alike on every system. */
#include <roost/jobs/program.h>

#include <errno.h>
#include <string.h>
#include <uv.h>

static bool finish(uv_fs_t *request)
{
    int result = (int)request->result;
    uv_fs_req_cleanup(request);
    return rst_os_succeeded(result);
}

bool rst_os_stderr_is_terminal(void)
{
    return uv_guess_handle(2) == UV_TTY;
}

static bool can_access(const char *path, int mode)
{
    uv_fs_t request;
    char buffer[RST_OS_MAX_PATH];
    uv_fs_access(NULL, &request, rst_os_system_path(path, buffer), mode, NULL);
    return finish(&request);
}

bool rst_os_can_read(const char *path)
{
    return can_access(path, R_OK);
}

bool rst_os_can_write(const char *path)
{
    rst_os_status status;
    if (rst_os_path_status(path, &status) == 0)
        return can_access(path, W_OK) && rst_os_succeeded(status.kind == RST_OS_FOLDER ? UV_EISDIR : 0);
    uv_fs_t request;
    char buffer[RST_OS_MAX_PATH];
    int created = uv_fs_open(NULL, &request, rst_os_system_path(path, buffer),
                             UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666, NULL);
    if (!finish(&request))
        return false;
    rst_os_file_close(created);
    rst_os_remove(path);
    return true;
}

bool rst_os_make_folder(const char *path)
{
    uv_fs_t request;
    char buffer[RST_OS_MAX_PATH];
    uv_fs_mkdir(NULL, &request, rst_os_system_path(path, buffer), 0777, NULL);
    return finish(&request);
}

bool rst_os_make_unique_folder(char *pattern)
{
    const size_t unique = strlen("XXXXXX");
    uv_fs_t request;
    char buffer[RST_OS_MAX_PATH];
    if (uv_fs_mkdtemp(NULL, &request, rst_os_system_path(pattern, buffer), NULL) == 0)
        memcpy(pattern + strlen(pattern) - unique, request.path + strlen(request.path) - unique, unique);
    return finish(&request);
}

bool rst_os_rename(const char *from, const char *to)
{
    uv_fs_t request;
    char buffers[2][RST_OS_MAX_PATH];
    uv_fs_rename(NULL, &request, rst_os_system_path(from, buffers[0]), rst_os_system_path(to, buffers[1]),
                 NULL);
    return finish(&request);
}

static bool remove_entry(void *folder, const char *name, rst_os_kind kind)
{
    (void)kind;
    char path[RST_OS_MAX_PATH];
    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < (int)sizeof path)
        rst_os_remove(path);
    return true;
}

void rst_os_remove(const char *path)
{
    uv_fs_t request;
    char buffer[RST_OS_MAX_PATH];
    const char *system_path = rst_os_system_path(path, buffer);
    bool is_folder =
        uv_fs_lstat(NULL, &request, system_path, NULL) == 0 && (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    if (is_folder)
        rst_os_folder_visit(path, remove_entry, (void *)path);
    (is_folder ? uv_fs_rmdir : uv_fs_unlink)(NULL, &request, system_path, NULL);
    uv_fs_req_cleanup(&request);
}

uint64_t rst_os_now_ns(void)
{
    return uv_hrtime();
}

size_t rst_os_resident_bytes(void)
{
    size_t bytes;
    return uv_resident_set_memory(&bytes) == 0 ? bytes : 0;
}
