#include "disk_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static roost_code fail_by_errno(const char *path, roost_error *error)
{
    return errno == ENOENT ? fail_with(error, ROOST_NOT_FOUND, "%s: no such file", path)
                           : fail_with(error, ROOST_IO_ERROR, "%s: %s", path, strerror(errno));
}

roost_code disk_file_read(const char *path, size_t limit, gen_bytes *bytes, roost_error *error)
{
    *bytes = (gen_bytes){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_by_errno(path, error);
    if (!S_ISREG(status.st_mode)) /* opening a pipe could block */
        return fail_with(error, ROOST_UNSUPPORTED, "%s: not a regular file", path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_by_errno(path, error);
    size_t size = (uint64_t)status.st_size < limit ? (size_t)status.st_size : limit;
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
    struct stat status;
    if (has_extension(path, ".mpq") || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
        return true;
    gen_bytes head;
    roost_error error;
    disk_file_read(path, 3, &head, &error);
    bool is_archive = head.size == 3 && memcmp(head.data, "MPQ", 3) == 0;
    gen_bytes_free(&head);
    return is_archive;
}
