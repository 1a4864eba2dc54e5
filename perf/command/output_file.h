/* Files that a command writes when its work is done. Each call prints the cause of a failure. */
#ifndef COMMAND_OUTPUT_FILE_H
#define COMMAND_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* Finds out before the work whether `path` can be written, leaving it as it is. NULL passes. */
bool output_check(const char *path);

FILE *output_open(const char *path);
bool output_close(FILE *file, const char *path);

#endif
