/* Where files come from: folders, archives, and a source of the host's own. */
#ifndef ROOST_SOURCE_H
#define ROOST_SOURCE_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Receives one path of a listing, valid for the call. Return false to stop. */
typedef bool (*roost_path_visitor)(void *visitor_user, const char *path);

/* Files that the host serves. Roost calls it from workers, several at once, and it may block.
 * Paths are lower-case with forward slashes. A failing callback may put its cause in `error->message`. */
typedef struct roost_source {
    size_t size; /* sizeof(roost_source) */
    void *user;
    /* Answers ROOST_NOT_FOUND to let the data paths try. After ROOST_OK, `close` is called once. */
    roost_code (*open)(void *user, const char *path, void **file, uint64_t *file_size, roost_error *error);
    /* Reads exactly `size` bytes, which lie within the file. One thread uses a file at a time. */
    roost_code (*read)(void *user, void *file, uint64_t offset, void *buffer, size_t size,
                       roost_error *error);
    /* Optional. */
    void (*close)(void *user, void *file);
    /* Optional. Visits every file under `folder` ("" for all), at any depth, by its whole path. */
    void (*list)(void *user, const char *folder, roost_path_visitor visit, void *visitor_user);
} roost_source;

/* Turns the numeric file id of a Legion or later file into a game path. Returns false for an unknown id.
 * Called from workers, several at once. */
typedef bool (*roost_file_resolver)(void *user, uint32_t file_id, char *path, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
