#include "disk.h"

#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <stdlib.h>
#include <string.h>
#include <uv.h>

static roost_code fail(const rst_context *context, const char *name, const char *step, int failure)
{
    char cause[128] = "the file shrank while it was open";
    return rst_fail(context->error, ROOST_IO_ERROR, "%s: %s: %s", name, step,
                    failure == UV_EOF ? cause : uv_strerror_r(failure, cause, sizeof cause));
}

roost_code rst_disk_read(void *file, uint64_t offset, void *buffer, size_t size)
{
    const rst_disk_file *self = file;
    int failure = rst_os_file_read(self->descriptor, offset, buffer, size);
    return failure ? fail(self->context, self->reader.path, "read", failure) : ROOST_OK;
}

static roost_code measure(rst_disk_file *file)
{
    int failure = rst_os_file_status(file->descriptor, &file->status);
    if (failure)
        return fail(file->context, file->reader.path, "stat", failure);
    if (file->status.kind != RST_OS_FILE)
        return rst_fail(file->context->error, ROOST_UNSUPPORTED, "%s: open: it is a %s, not a regular file",
                        file->reader.path,
                        file->status.kind == RST_OS_FOLDER ? "folder"
                        : file->status.kind == RST_OS_FIFO ? "FIFO"
                                                           : "device");
    file->reader = (rst_reader){file->reader.path, file->status.size, file, rst_disk_read};
    return ROOST_OK;
}

roost_code rst_disk_open(rst_disk_file *file, const char *disk_path)
{
    file->descriptor = rst_os_file_open(disk_path);
    file->is_denied = rst_os_means_denied(file->descriptor);
    if (file->descriptor < 0)
        return rst_os_means_absent(file->descriptor)
                   ? ROOST_NOT_FOUND
                   : fail(file->context, file->reader.path, "open", file->descriptor);
    roost_code code = measure(file);
    if (code)
        rst_os_file_close(file->descriptor);
    return code;
}

roost_code rst_disk_status(const rst_context *context, const char *disk_path, rst_os_status *status)
{
    int failure = rst_os_path_status(disk_path, status);
    if (rst_os_means_absent(failure) || rst_os_means_denied(failure))
        return ROOST_NOT_FOUND;
    return failure ? fail(context, disk_path, "stat", failure) : ROOST_OK;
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

bool rst_is_archive_name(const char *name)
{
    size_t length = strlen(name);
    return length > 4 && rst_compare_folded(name + length - 4, ".mpq", 4) == 0;
}

static int compare_entries(const void *left, const void *right)
{
    const char *names[] = {*(const char *const *)left, *(const char *const *)right};
    int order = rst_compare_folded(names[0], names[1], SIZE_MAX);
    return order ? order : strcmp(names[0], names[1]);
}

/* Entries as they are read: a byte for the kind, a name and a NUL each. */
typedef struct entry_text {
    const rst_context *context;
    const char *disk_path;
    roost_code code;
    char *text;
    size_t size, capacity, count;
} entry_text;

static bool append_entry(void *user, const char *name, rst_os_kind kind)
{
    entry_text *entries = user;
    const rst_context *context = entries->context;
    size_t size = strlen(name) + 2;
    if (entries->size + size > entries->capacity) {
        size_t capacity = 4 * entries->capacity + 4096;
        char *text = rst_checked_alloc(context, entries->disk_path, capacity);
        if (!text) {
            entries->code = ROOST_NO_MEMORY;
            return false;
        }
        if (entries->text)
            memcpy(text, entries->text, entries->size);
        context->free(context->user, entries->text);
        entries->text = text;
        entries->capacity = capacity;
    }
    entries->text[entries->size] = (char)kind;
    memcpy(entries->text + entries->size + 1, name, size - 1);
    entries->size += size;
    entries->code = rst_checked_pace(context, entries->disk_path, entries->count++);
    return !entries->code;
}

static roost_code sort_entries(const rst_context *context, const char *disk_path, const entry_text *entries,
                               rst_folder_listing **result)
{
    size_t size =
        sizeof(rst_folder_listing) + entries->count * sizeof(char *) + strlen(disk_path) + 1 + entries->size;
    rst_folder_listing *listing = rst_checked_alloc(context, disk_path, size);
    if (!listing)
        return ROOST_NO_MEMORY;
    char *text = (char *)(listing->names + entries->count);
    *listing = (rst_folder_listing){size, entries->count, text};
    text = rst_stpcpy(text, disk_path) + 1;
    if (entries->text)
        memcpy(text, entries->text, entries->size);
    for (size_t i = 0; i < entries->count; i++, text += strlen(text + 1) + 2)
        listing->names[i] = text + 1;
    qsort(listing->names, listing->count, sizeof *listing->names, compare_entries);
    *result = listing;
    return ROOST_OK;
}

roost_code rst_folder_listing_read(const rst_context *context, const char *disk_path,
                                   rst_folder_listing **listing, bool *is_denied)
{
    entry_text entries = {.context = context, .disk_path = disk_path};
    *listing = NULL;
    int failure = rst_os_folder_visit(disk_path, append_entry, &entries);
    roost_code code = entries.code;
    if (is_denied)
        *is_denied = rst_os_means_denied(failure);
    if (failure)
        code = rst_os_means_absent(failure) ? ROOST_NOT_FOUND : fail(context, disk_path, "listing", failure);
    if (!code)
        code = sort_entries(context, disk_path, &entries, listing);
    context->free(context->user, entries.text);
    return code;
}

const char *rst_folder_listing_find(const rst_folder_listing *listing, const char *name, size_t length,
                                    size_t nth)
{
    size_t low = 0;
    for (size_t high = listing->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rst_compare_folded(listing->names[middle], name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    /* Of the names that start with `name`, those that end there sort first. */
    const char *found = low + nth < listing->count ? listing->names[low + nth] : NULL;
    return found && rst_compare_folded(found, name, length) == 0 && found[length] == '\0' ? found : NULL;
}
