#include "text_file.h"

#include "complain.h"

#include <errno.h>
#include <roost/jobs/program.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool refuse(text_file *file, const char *cause)
{
    complain(EXIT_BAD_DATA, "%s: %s", file->path, cause);
    free(file->bytes);
    file->bytes = NULL;
    return false;
}

/* Returns 0 or an errno. A pipe has no size, so it gets room for the limit; unused pages cost nothing. */
static int read_all(FILE *stream, const char *path, size_t limit, char **bytes, size_t *size)
{
    rst_os_status status;
    size_t room =
        rst_os_path_status(path, &status) == 0 && status.kind == RST_OS_FILE ? (size_t)status.size : limit;
    if (room > limit)
        return EFBIG;
    *bytes = or_exit(calloc(room + 2, 1));
    *size = fread(*bytes, 1, room + 1, stream);
    if (ferror(stream))
        return errno;
    return *size > limit ? EFBIG : 0;
}

bool text_file_read(text_file *file, const char *path, size_t limit_mb)
{
    *file = (text_file){.path = path};
    FILE *stream = rst_os_fopen(path, "rb");
    if (!stream)
        return refuse(file, strerror(errno));
    size_t size = 0;
    int failure = read_all(stream, path, limit_mb << 20, &file->bytes, &size);
    fclose(stream);
    char too_large[64];
    snprintf(too_large, sizeof too_large, "size: over the limit of %zu MB", limit_mb);
    if (failure || !file->bytes)
        return refuse(file, failure == EFBIG ? too_large : strerror(failure));
    if (strlen(file->bytes) != size)
        return refuse(file, "line 1: the file is UTF-16 or not text; save it as UTF-8");
    file->next = file->bytes + (strncmp(file->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    return true;
}

static char *trim(char *text)
{
    text += strspn(text, " \t");
    char *end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        *--end = '\0';
    return text;
}

char *text_file_line(text_file *file)
{
    char *line = file->next;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    file->next = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    file->line++;
    return trim(line);
}

char *text_unquote(char *text)
{
    text = trim(text);
    size_t length = strlen(text);
    if (length < 2 || (text[0] != '"' && text[0] != '\'') || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text + 1;
}
