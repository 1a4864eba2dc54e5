/* A stack of file sources over a scratch folder. Each test is a process of its own. */
#ifndef TEST_FILES_FIXTURE_H
#define TEST_FILES_FIXTURE_H

#include "files/map_files.h"
#include "support/expect.h"
#include "support/temp_dir.h"
#include "support/test_context.h"

#include <generate/bytes.h>

typedef struct files_fixture {
    test_context test;
    temp_dir dir;
    const roost_source *source; /* for the next stack_open */
    rst_files *files;
} files_fixture;

extern files_fixture stack;

void stack_set_up(void);
void stack_tear_down(void);

/* Replaces the stack with one of these data paths, which lie within the scratch folder. */
#define stack_open(...) stack_open_list((const char *const[]){__VA_ARGS__, NULL})
void stack_open_list(const char *const *names);

/* Writes a file in the scratch folder. */
void stack_put(const char *name, const char *text);

/* Reads a file and drops it. */
roost_code stack_try(const char *path);

/* A file's text, or the error's message; valid until the next call. */
const char *stack_text(const char *path);

/* Each path under `folder` with a space after it; valid until the next call. */
const char *stack_listing(const char *folder);

/* Runs `load` on a fresh stack of the data path, with each allocation refused and each yield cancelled. */
void stack_sweep(const char *data_path, roost_code (*load)(void));

#endif
