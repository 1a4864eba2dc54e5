/* Saving files, and temporary folders. */
#include <generate/bytes.h>
#include <generate/world.h>
#include <roost/jobs/program.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool join(char *out, size_t capacity, const char *folder, const char *name)
{
    int length = snprintf(out, capacity, "%s/%s", folder, name);
    if (length >= 0 && (size_t)length < capacity)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

/* From the deepest up, since the top of a path may be a drive or a server, which cannot be made. */
static bool make_parents(char *file)
{
    char *name = file + (rst_os_file_name(file) - file);
    if (name <= file + 1)
        return false;
    char separator = name[-1];
    name[-1] = '\0';
    bool exists = rst_os_make_folder(file) || errno == EEXIST ||
                  (errno == ENOENT && make_parents(file) && (rst_os_make_folder(file) || errno == EEXIST));
    name[-1] = separator;
    return exists;
}

bool gen_save(const char *folder, const char *path, const gen_bytes *bytes)
{
    char file[RST_OS_MAX_PATH];
    if (!join(file, sizeof file, folder, path))
        return false;
    for (char *slash = strchr(file + strlen(folder), '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';

    FILE *stream = rst_os_fopen(file, "wb");
    if (!stream && errno == ENOENT && make_parents(file))
        stream = rst_os_fopen(file, "wb");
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
    char buffer[RST_OS_MAX_PATH];
    return join(folder, capacity, rst_os_temporary_folder(buffer), "roost-XXXXXX") &&
           rst_os_make_unique_folder(folder);
}

void world_remove_folder(const char *folder)
{
    rst_os_remove(folder);
}
