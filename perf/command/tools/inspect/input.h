/* The file that `roost inspect` describes: one on disk, or with --data a game path. */
#ifndef INSPECT_INPUT_H
#define INSPECT_INPUT_H

#include "data/game_data.h"
#include "flags/flags.h"

/* It must not move once opened. */
typedef struct input {
    const char *name; /* as given */
    listfile *listfile;
    roost_settings settings;
    roost_load_desc load; /* for the blocking loads of `name` */
    names warnings;       /* each once, in the order in which they came */
} input;

/* Whatever the result, input_close must follow. */
roost_code input_open(input *self, const char *name, const flags *parsed, roost_error *error);
void input_close(input *self);

/* Prints and keeps a warning, unless it has come before. */
void input_warn(input *self, const char *text);

/* At least the first `size` bytes if it has that many, and none if it cannot be read. For gen_bytes_free. */
gen_bytes input_head(input *self, size_t size);

#endif
