/* Saving files, and temporary folders. */
#include <generate/bytes.h>
#include <generate/world.h>

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool join(char *out, size_t capacity, const char *folder, const char *name)
{
    int length = snprintf(out, capacity, "%s/%s", folder, name);
    if (length >= 0 && (size_t)length < capacity)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool make_parents(char *file)
{
    for (char *slash = strchr(file + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(file, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

bool gen_save(const char *folder, const char *path, const gen_bytes *bytes)
{
    char file[PATH_MAX];
    if (!join(file, sizeof file, folder, path))
        return false;
    for (char *slash = strchr(file + strlen(folder), '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';

    FILE *stream = fopen(file, "wb");
    if (!stream && errno == ENOENT && make_parents(file))
        stream = fopen(file, "wb");
    if (!stream)
        return false;
    bool written = bytes->size == 0 || fwrite(bytes->data, bytes->size, 1, stream) == 1;
    return fclose(stream) == 0 && written;
}

bool gen_save_and_free(const char *folder, const char *path, gen_bytes bytes)
{
    bool saved = gen_save(folder, path, &bytes);
    gen_bytes_free(&bytes);
    return saved;
}

bool world_make_temporary_folder(char *folder, size_t capacity)
{
    const char *parent = getenv("TMPDIR");
    return join(folder, capacity, parent && *parent ? parent : "/tmp", "roost-XXXXXX") && mkdtemp(folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    (void)remove(path);
    return 0;
}

void world_remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
