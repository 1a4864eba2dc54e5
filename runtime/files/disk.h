/* Files and folders on disk, by their exact paths. A ROOST_IO_ERROR may pass, as a lack of descriptors does,
 * unless it comes with `is_denied` set. */
#ifndef RST_FILES_DISK_H
#define RST_FILES_DISK_H

#include <roost/jobs/disk.h>
#include <roost/m2/world.h>

/* Set the context and `reader.path`, which names the file in messages. It must not move once open. */
typedef struct rst_disk_file {
    const rst_context *context;
    rst_reader reader;
    int descriptor;
    rst_os_status status; /* when it was opened */
    bool is_denied;
} rst_disk_file;

/* Never blocks on a FIFO: all but regular files are refused. ROOST_NOT_FOUND comes without a message. */
roost_code rst_disk_open(rst_disk_file *file, const char *disk_path);

/* The `read` of an open file. Threads may share a descriptor, each with its own rst_disk_file. */
roost_code rst_disk_read(void *file, uint64_t offset, void *buffer, size_t size);

/* Gives a bare ROOST_NOT_FOUND for a path that is absent or denied. */
roost_code rst_disk_status(const rst_context *context, const char *disk_path, rst_os_status *status);

/* A folder's entries, sorted by rst_compare_folded and then by their bytes. */
typedef struct rst_folder_listing {
    size_t size; /* of the block that this starts */
    size_t count;
    const char *path;
    const char *names[]; /* the byte before each is its rst_os_kind */
} rst_folder_listing;

/* Gives a bare ROOST_NOT_FOUND when there is no folder at `disk_path`. `is_denied` may be NULL. */
roost_code rst_folder_listing_read(const rst_context *context, const char *disk_path,
                                   rst_folder_listing **listing, bool *is_denied);

/* Entry number `nth` among those that equal `length` bytes of `name` in any letter case, or NULL. */
const char *rst_folder_listing_find(const rst_folder_listing *listing, const char *name, size_t length,
                                    size_t nth);

/* Whether it ends in ".mpq", in any letter case. */
bool rst_is_archive_name(const char *name);

/* ASCII only, like rst_lowered. */
static inline char rst_raised(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

/* strncmp on lower-cased ASCII. The C library's own version follows the host's locale. */
int rst_compare_folded(const char *left, const char *right, size_t length);

#endif
