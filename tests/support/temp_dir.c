#include "temp_dir.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

temp_dir temp_dir_create(void)
{
    temp_dir dir;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(dir.path, sizeof dir.path, "%s/roost-test-XXXXXX", parent && *parent ? parent : "/tmp");
    cr_assert_not_null(mkdtemp(dir.path), "%s: %s", dir.path, strerror(errno));
    return dir;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

void temp_dir_remove(const temp_dir *dir)
{
    cr_assert_eq(nftw(dir->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0, "%s: %s", dir->path,
                 strerror(errno));
}

test_path temp_dir_path(const temp_dir *dir, const char *name)
{
    test_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", dir->path, name);
    cr_assert_lt(length, (int)sizeof path.text);
    for (char *slash = path.text + strlen(dir->path); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path.text, 0700) != 0 && errno != EEXIST)
            cr_assert_fail("%s: %s", path.text, strerror(errno));
        *slash = '/';
    }
    return path;
}

void temp_dir_write(const temp_dir *dir, const char *name, const void *data, size_t size)
{
    test_path path = temp_dir_path(dir, name);
    FILE *file = fopen(path.text, "wb");
    if (!file || (size && fwrite(data, size, 1, file) != 1) || fclose(file) != 0)
        cr_assert_fail("%s: %s", path.text, strerror(errno));
}

void temp_dir_write_text(const temp_dir *dir, const char *name, const char *text)
{
    temp_dir_write(dir, name, text, strlen(text));
}

void *test_read_file(const char *path, size_t *size)
{
    struct stat status;
    cr_assert_eq(stat(path, &status), 0, "%s: %s", path, strerror(errno));
    size_t length = (size_t)status.st_size;
    char *data = calloc(length + 1, 1);
    FILE *file = fopen(path, "rb");
    cr_assert(data && file && fread(data, 1, length, file) == length, "%s: cannot read it", path);
    (void)fclose(file);
    if (size)
        *size = length;
    return data;
}
