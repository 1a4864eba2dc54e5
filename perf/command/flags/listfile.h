/* The community's list of file ids: one "id;path" a line. */
#ifndef FLAGS_LISTFILE_H
#define FLAGS_LISTFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct listfile listfile;

/* Prints the line and cause, and returns NULL, for a bad file. */
listfile *listfile_load(const char *path);

/* Takes NULL. */
void listfile_free(listfile *list);

/* A roost_file_resolver, whose `user` is a listfile or NULL. Any thread. */
bool listfile_resolve(void *user, uint32_t file_id, char *path, size_t capacity);

#endif
