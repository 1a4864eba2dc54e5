#include "file_kind.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const struct {
    const char *extension, *magic;
} marks[] = {
    [KIND_MODEL] = {".m2", "MD2"},
    [KIND_TILE] = {".adt", "REVM"},
    [KIND_TEXTURE] = {".blp", "BLP"},
    [KIND_CONTAINER] = {".mpq", "MPQ"},
};

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

file_kind file_kind_of(const char *path)
{
    struct stat status = {0};
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return KIND_CONTAINER;
    for (file_kind kind = KIND_MODEL; kind <= KIND_CONTAINER; kind++)
        if (has_extension(path, marks[kind].extension))
            return kind;

    char head[4];
    FILE *stream = S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL; /* opening a pipe could block */
    bool has_head = stream && fread(head, sizeof head, 1, stream) == 1;
    if (stream)
        (void)fclose(stream);
    for (file_kind kind = KIND_MODEL; has_head && kind <= KIND_CONTAINER; kind++)
        if (memcmp(head, marks[kind].magic, strlen(marks[kind].magic)) == 0)
            return kind;
    return KIND_MODEL;
}
