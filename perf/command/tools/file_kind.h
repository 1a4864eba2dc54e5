/* What a path on the command line is taken to be. */
#ifndef TOOLS_FILE_KIND_H
#define TOOLS_FILE_KIND_H

#include <stdbool.h>

typedef enum file_kind {
    KIND_MODEL,
    KIND_TILE,
    KIND_TEXTURE,
    KIND_CONTAINER /* a folder or an archive */
} file_kind;

/* By its extension, or failing that its first bytes. Anything else counts as a model, whose reader says what
 * the file is instead. */
file_kind file_kind_of(const char *path);

/* In any letter case. */
bool has_extension(const char *path, const char *extension);

#endif
