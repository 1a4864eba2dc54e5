/* The `watch` setting. A thread of its own runs a libuv loop, which watches the folders in which files have
 * been looked for, and reports each file once it has been quiet for a moment. */
#ifndef RST_FILES_WATCH_H
#define RST_FILES_WATCH_H

#include <roost/base.h>
#include <roost/jobs/pool.h>

typedef struct rst_watch rst_watch;

/* Changes are reported as the hash of their path under `seed`, and wake the pool's host. NULL, with libuv's
 * code in `failure`, when the system refuses. */
rst_watch *rst_watch_start(rst_memory *memory, rst_pool *pool, uint64_t seed, int *failure);
/* After the workers have stopped. Takes NULL. */
void rst_watch_stop(rst_watch *watch);

/* On a worker, before it reads there. Each waits until the watch is in place, so that no change is missed.
 * The first takes a folder that holds game paths or an archive, and the second a normal game path. */
void rst_watch_source(rst_watch *watch, const char *disk_path, bool is_folder);
void rst_watch_file(rst_watch *watch, const char *path);

/* The rest belong to the main thread, and take no lock. */
bool rst_watch_has_news(const rst_watch *watch);
/* Takes one change: the file's key, or 0 when any file may have changed. False when there is none. */
bool rst_watch_take_change(rst_watch *watch, uint64_t *key);
/* Takes the warning about the first folder that could not be watched. False when there is none. */
bool rst_watch_take_warning(rst_watch *watch, roost_error *warning);

#endif
