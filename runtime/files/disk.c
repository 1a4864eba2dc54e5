#include "disk.h"

#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

roost_code rst_disk_fail(const rst_context *context, const char *name, const char *step, int errno_value)
{
    char cause[128];
    return rst_fail(context->error, ROOST_IO_ERROR, "%s: %s: %s", name, step,
                    uv_strerror_r(uv_translate_sys_error(errno_value), cause, sizeof cause));
}

static bool means_absent(int errno_value)
{
    return errno_value == ENOENT || errno_value == ENOTDIR || errno_value == ENAMETOOLONG;
}

roost_code rst_disk_read(void *file, uint64_t offset, void *buffer, size_t size)
{
    const rst_disk_file *self = file;
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(self->descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return rst_fail(self->context->error, ROOST_IO_ERROR,
                            "%s: read: the file shrank while it was open", self->reader.path);
        if (count < 0 && errno != EINTR)
            return rst_disk_fail(self->context, self->reader.path, "read", errno);
        done += count > 0 ? (size_t)count : 0;
    }
    return ROOST_OK;
}

static roost_code measure(rst_disk_file *file)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return rst_disk_fail(file->context, file->reader.path, "stat", errno);
    if (!S_ISREG(status.st_mode))
        return rst_fail(file->context->error, ROOST_UNSUPPORTED, "%s: open: it is a %s, not a regular file",
                        file->reader.path,
                        S_ISDIR(status.st_mode)    ? "folder"
                        : S_ISFIFO(status.st_mode) ? "FIFO"
                                                   : "device");
    file->reader = (rst_reader){file->reader.path, (uint64_t)status.st_size, file, rst_disk_read};
    return ROOST_OK;
}

roost_code rst_disk_open(rst_disk_file *file, const char *disk_path)
{
    do
        file->descriptor = open(disk_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    while (file->descriptor < 0 && errno == EINTR);
    if (file->descriptor < 0)
        return means_absent(errno) ? ROOST_NOT_FOUND
                                   : rst_disk_fail(file->context, file->reader.path, "open", errno);
    roost_code code = measure(file);
    if (code)
        close(file->descriptor);
    return code;
}

static int folded(char c)
{
    return (unsigned char)rst_lowered(c);
}

int rst_compare_folded(const char *left, const char *right, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (folded(left[i]) != folded(right[i]) || !left[i])
            return folded(left[i]) - folded(right[i]);
    return 0;
}

static int compare_entries(const void *left, const void *right)
{
    const char *names[] = {*(const char *const *)left, *(const char *const *)right};
    int order = rst_compare_folded(names[0], names[1], SIZE_MAX);
    return order ? order : strcmp(names[0], names[1]);
}

/* Entries as they are read: a type byte, a name and a NUL each. */
typedef struct entry_text {
    char *text;
    size_t size, capacity, count;
} entry_text;

static roost_code append_entry(const rst_context *context, const char *disk_path, const struct dirent *entry,
                               entry_text *entries)
{
    size_t size = strlen(entry->d_name) + 2;
    if (entries->size + size > entries->capacity) {
        size_t capacity = 4 * entries->capacity + 4096;
        char *text = rst_checked_alloc(context, disk_path, capacity);
        if (!text)
            return ROOST_NO_MEMORY;
        if (entries->text)
            memcpy(text, entries->text, entries->size);
        context->free(context->user, entries->text);
        entries->text = text;
        entries->capacity = capacity;
    }
    entries->text[entries->size] = (char)entry->d_type;
    memcpy(entries->text + entries->size + 1, entry->d_name, size - 1);
    entries->size += size;
    return rst_checked_pace(context, disk_path, entries->count++);
}

static roost_code read_entries(const rst_context *context, const char *disk_path, entry_text *entries)
{
    DIR *stream = opendir(disk_path);
    if (!stream)
        return means_absent(errno) ? ROOST_NOT_FOUND : rst_disk_fail(context, disk_path, "listing", errno);
    roost_code code = ROOST_OK;
    while (!code) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) {
            code = errno ? rst_disk_fail(context, disk_path, "listing", errno) : ROOST_OK;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            code = append_entry(context, disk_path, entry, entries);
    }
    closedir(stream);
    return code;
}

static roost_code sort_entries(const rst_context *context, const char *disk_path, const entry_text *entries,
                               rst_directory **result)
{
    size_t size =
        sizeof(rst_directory) + entries->count * sizeof(char *) + strlen(disk_path) + 1 + entries->size;
    rst_directory *directory = rst_checked_alloc(context, disk_path, size);
    if (!directory)
        return ROOST_NO_MEMORY;
    char *text = (char *)(directory->names + entries->count);
    *directory = (rst_directory){size, entries->count, text};
    text = stpcpy(text, disk_path) + 1;
    if (entries->text)
        memcpy(text, entries->text, entries->size);
    for (size_t i = 0; i < entries->count; i++, text += strlen(text + 1) + 2)
        directory->names[i] = text + 1;
    qsort(directory->names, directory->count, sizeof *directory->names, compare_entries);
    *result = directory;
    return ROOST_OK;
}

roost_code rst_directory_read(const rst_context *context, const char *disk_path, rst_directory **directory)
{
    entry_text entries = {0};
    *directory = NULL;
    roost_code code = read_entries(context, disk_path, &entries);
    if (!code)
        code = sort_entries(context, disk_path, &entries, directory);
    context->free(context->user, entries.text);
    return code;
}

const char *rst_directory_find(const rst_directory *directory, const char *name, size_t length, size_t nth)
{
    size_t low = 0;
    for (size_t high = directory->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rst_compare_folded(directory->names[middle], name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    /* Of the names that start with `name`, those that end there sort first. */
    const char *found = low + nth < directory->count ? directory->names[low + nth] : NULL;
    return found && rst_compare_folded(found, name, length) == 0 && found[length] == '\0' ? found : NULL;
}
