#include "output_file.h"

#include "flags/complain.h"

#include <errno.h>
#include <roost/jobs/program.h>
#include <string.h>

static bool refuse(const char *path, int cause)
{
    complain(EXIT_BAD_DATA, "%s: cannot be written: %s", path, strerror(cause));
    return false;
}

bool output_check(const char *path)
{
    return !path || rst_os_can_write(path) || refuse(path, errno);
}

FILE *output_open(const char *path)
{
    FILE *file = rst_os_fopen(path, "wb");
    if (!file)
        refuse(path, errno);
    return file;
}

bool output_close(FILE *file, const char *path)
{
    bool has_failed = ferror(file);
    return (fclose(file) == 0 && !has_failed) || refuse(path, errno);
}
