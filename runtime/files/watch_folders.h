/* The folders that are watched, as a tree under each source. Linux watches one folder at a time, and allows a
 * few thousand, so only those on the way to a file that was looked for are in it. The watch's thread only. */
#ifndef RST_FILES_WATCH_FOLDERS_H
#define RST_FILES_WATCH_FOLDERS_H

#include <roost/jobs/memory.h>

#include <uv.h>

typedef struct rst_watched_folders {
    rst_memory *memory;
    uv_loop_t *loop;
    uint64_t seed;
    void *user;
    void (*on_change)(void *user, const char *path); /* a normal game path, or NULL for any file */
    void (*on_failure)(void *user, const char *disk_path, int failure);

    struct rst_watched_folder *roots;
    uint64_t *wanted; /* a hash set of the keys of game folders, in which 0 is a free slot */
    size_t wanted_count, wanted_capacity;
} rst_watched_folders;

/* Does nothing for a source that is watched already. */
void rst_watched_add_source(rst_watched_folders *folders, const char *disk_path, bool is_folder);
/* Watches a file's folder under every source, in each of its spellings, from when it exists. */
void rst_watched_add_file(rst_watched_folders *folders, const char *path);
/* Whether that has been done. Any thread, as long as no file is being added. */
bool rst_watched_covers(const rst_watched_folders *folders, const char *path);
/* The loop must run once more afterwards. */
void rst_watched_close(rst_watched_folders *folders);

#endif
