/* What all blocking loads share: options, memory, and the way to the file and its companions. */
#ifndef RST_LOADER_H
#define RST_LOADER_H

#include "files/disk.h"
#include "files/files.h"

#include <roost/jobs/memory.h>
#include <roost/load.h>

/* One blocking load. It must not move once started. */
typedef struct rst_loader {
    roost_load_desc desc;
    roost_settings settings;
    rst_memory *memory;
    rst_context context;
    rst_fetcher companions;
    const char *path; /* for messages and builders: the path on disk, or the normal game path */
    const char *name; /* what `files` calls it, so that the names of companions can be made from it */
    bool is_on_disk;
    rst_disk_file file; /* open if it is on disk */
    rst_files *files;   /* the data; for a file on disk, its folder once that is wanted */
    char normal[ROOST_MAX_PATH];
    roost_error error;
} rst_loader;

/* Whatever the outcome, rst_loader_finish must follow. `result` is only checked against NULL. */
roost_code rst_loader_start(rst_loader *self, const char *file, const roost_load_desc *desc,
                            const void *result);
/* The same for a load of no one file, which needs data. `subject` is for messages. */
roost_code rst_loader_start_in_data(rst_loader *self, const char *subject, const roost_load_desc *desc,
                                    const void *result);
/* Returns `code`, and for a failure fills `error`. */
roost_code rst_loader_finish(rst_loader *self, roost_code code, roost_error *error);

/* Makes sure that `files` is there. */
roost_code rst_loader_open_files(rst_loader *self);

/* Calls `use` with the file open, and returns its result. */
roost_code rst_loader_with(rst_loader *self, roost_code (*use)(void *user, const rst_reader *file),
                           void *user);

/* Reads all of the file into a new block. */
roost_code rst_loader_read(rst_loader *self, rst_bytes *bytes);

/* `path`, or if that would leave no room for a companion's suffix, `name`. */
const char *rst_loader_short_path(const rst_loader *self);

#endif
