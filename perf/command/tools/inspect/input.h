/* The file that `roost inspect` describes: one on disk, or with --data a game path. */
#ifndef INSPECT_INPUT_H
#define INSPECT_INPUT_H

#include "data/game_data.h"
#include "flags/flags.h"

#include <limits.h>

/* It must not move once opened. */
typedef struct input {
    const char *name; /* as given */
    listfile *listfile;
    roost_load_desc load; /* for the blocking loads of what input_on_disk gives */
    names warnings;       /* each once, in the order in which they came */
    game_data *data;      /* NULL for a file on disk */
    char copy_folder[PATH_MAX];
    char copy[PATH_MAX + ROOST_MAX_PATH];
} input;

/* Whatever the result, input_close must follow. */
roost_code input_open(input *self, const char *name, const flags *parsed, roost_error *error);
void input_close(input *self);

/* At least the first `size` bytes, if it has that many. Give them to gen_bytes_free, whatever the result. */
roost_code input_read(input *self, size_t size, gen_bytes *bytes, roost_error *error);

roost_code input_load_model(input *self, const roost_model **model, roost_error *error);

/* A path for a blocking load, which takes only files on disk: a game path is copied to a temporary folder,
 * with its companion if there is one. `companion` replaces the extension, and may be NULL. */
roost_code input_on_disk(input *self, const char *companion, const char **file, roost_error *error);

/* Rewrites a message about that copy so that it names the game path. */
void input_restore_name(const input *self, roost_error *error);

#endif
