#include "disk_file.h"

#include <errno.h>
#include <roost/jobs/program.h>
#include <stdio.h>
#include <string.h>

static roost_code fail_by_errno(const char *path, roost_error *error)
{
    return errno == ENOENT ? fail_with(error, ROOST_NOT_FOUND, "%s: no such file", path)
                           : fail_with(error, ROOST_IO_ERROR, "%s: %s", path, strerror(errno));
}

roost_code disk_file_read(const char *path, size_t limit, gen_bytes *bytes, roost_error *error)
{
    *bytes = (gen_bytes){0};
    rst_os_status status;
    if (!rst_os_succeeded(rst_os_path_status(path, &status)))
        return fail_by_errno(path, error);
    if (status.kind != RST_OS_FILE) /* opening a pipe could block */
        return fail_with(error, ROOST_UNSUPPORTED, "%s: not a regular file", path);
    FILE *stream = rst_os_fopen(path, "rb");
    if (!stream)
        return fail_by_errno(path, error);
    size_t size = status.size < limit ? (size_t)status.size : limit;
    if (size) {
        gen_append(bytes, NULL, size);
        bytes->size = fread(bytes->data, 1, size, stream);
    }
    roost_code code = ferror(stream) ? fail_by_errno(path, error) : ROOST_OK;
    (void)fclose(stream);
    return code;
}

bool is_container(const char *path)
{
    rst_os_status status;
    if (has_extension(path, ".mpq") ||
        (rst_os_path_status(path, &status) == 0 && status.kind == RST_OS_FOLDER))
        return true;
    gen_bytes head;
    roost_error error;
    disk_file_read(path, 3, &head, &error);
    bool is_archive = head.size == 3 && memcmp(head.data, "MPQ", 3) == 0;
    gen_bytes_free(&head);
    return is_archive;
}
