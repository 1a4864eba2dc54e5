#include "output_file.h"

#include "flags/complain.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const char *path, int cause)
{
    complain(EXIT_BAD_DATA, "%s: cannot be written: %s", path, strerror(cause));
    return false;
}

bool output_check(const char *path)
{
    if (!path)
        return true;
    int created = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (created >= 0) {
        close(created);
        unlink(path);
        return true;
    }
    struct stat status;
    if (errno != EEXIST || stat(path, &status) != 0 || access(path, W_OK) != 0)
        return refuse(path, errno);
    return !S_ISDIR(status.st_mode) || refuse(path, EISDIR);
}

FILE *output_open(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        refuse(path, errno);
    return file;
}

bool output_close(FILE *file, const char *path)
{
    bool has_failed = ferror(file);
    return (fclose(file) == 0 && !has_failed) || refuse(path, errno);
}
