/* A scratch folder for one test. Every call fails the test when the disk refuses. */
#ifndef TEST_TEMP_DIR_H
#define TEST_TEMP_DIR_H

#include <stddef.h>

/* A path by value, so that temp_dir_path(&dir, "a").text can be an argument. */
typedef struct test_path {
    char text[2048];
} test_path;

typedef struct temp_dir {
    char path[512]; /* under TMPDIR, or /tmp */
} temp_dir;

temp_dir temp_dir_create(void);

/* Removes the folder and all in it, without following links. */
void temp_dir_remove(const temp_dir *dir);

/* The path of `name` within the folder. The folders that lead to it are made. */
test_path temp_dir_path(const temp_dir *dir, const char *name);

void temp_dir_write(const temp_dir *dir, const char *name, const void *data, size_t size);
void temp_dir_write_text(const temp_dir *dir, const char *name, const char *text);

/* Any file's bytes with a NUL after them, for the caller to free. `size` may be NULL. */
void *test_read_file(const char *path, size_t *size);

#endif
