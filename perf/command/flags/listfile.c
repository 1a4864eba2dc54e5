#include "listfile.h"

#include "complain.h"
#include "text_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTFILE_MB = 1024
};

typedef struct entry {
    uint32_t id;
    uint32_t path; /* offset into the file's bytes */
} entry;

struct listfile {
    text_file file;
    entry *entries; /* by id; of equal ids, the later line comes later and wins */
    size_t count, capacity;
};

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->path > b->path) - (a->path < b->path);
}

static bool parse_id(const char *text, uint32_t *id)
{
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, 10);
    *id = (uint32_t)value;
    return isdigit((unsigned char)text[0]) && !*end && value <= UINT32_MAX;
}

static void append(listfile *list, uint32_t id, const char *path)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 1024;
        list->entries = or_exit(realloc(list->entries, list->capacity * sizeof(entry)));
    }
    list->entries[list->count++] = (entry){id, (uint32_t)(path - list->file.bytes)};
}

/* Cuts the line after its first column and after its second, which it returns; "" if there is none. */
static char *split(char *line)
{
    char *cut = strpbrk(line, ";\t");
    cut = cut ? cut : line + strcspn(line, ",");
    char separator = *cut;
    if (!separator)
        return cut;
    while (*cut == separator)
        *cut++ = '\0';
    char *closing_quote = *cut == '"' ? strchr(cut + 1, '"') : NULL;
    char *end = strchr(closing_quote ? closing_quote : cut, separator);
    if (end)
        *end = '\0';
    return cut;
}

/* A spreadsheet may have changed the separator, added quotes or empty columns, or put headings on top. */
static bool take_line(listfile *list, char *line)
{
    line += strspn(line, ";,\t");
    bool is_heading = list->count == 0 && !isdigit((unsigned char)line[0]) && !strpbrk(line, "/\\");
    bool is_comment = line[0] == '#' && !isupper((unsigned char)line[1]); /* "#REF!" is a damaged id */
    if (!line[0] || is_comment || is_heading)
        return true;
    const char *path = text_unquote(split(line));
    const char *id_text = text_unquote(line);
    uint32_t id = 0;
    if (!parse_id(id_text, &id)) {
        complain(EXIT_BAD_DATA,
                 "%s: line %u: expected \"id;path\" with an id in plain digits, found \"%.80s\"",
                 list->file.path, list->file.line, id_text);
        return false;
    }
    if (*path)
        append(list, id, path);
    return true;
}

static bool take_lines(listfile *list)
{
    for (char *line = NULL; (line = text_file_line(&list->file));)
        if (!take_line(list, line))
            return false;
    if (list->count == 0) {
        complain(EXIT_BAD_DATA, "%s: no line has the form \"id;path\"", list->file.path);
        return false;
    }
    qsort(list->entries, list->count, sizeof(entry), compare_entries);
    return true;
}

listfile *listfile_load(const char *path)
{
    listfile *list = or_exit(calloc(1, sizeof *list));
    if (text_file_read(&list->file, path, MAX_LISTFILE_MB) && take_lines(list))
        return list;
    listfile_free(list);
    return NULL;
}

void listfile_free(listfile *list)
{
    if (!list)
        return;
    free(list->file.bytes);
    free(list->entries);
    free(list);
}

bool listfile_resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    const listfile *list = user;
    size_t low = 0;
    for (size_t high = list ? list->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->entries[middle].id <= file_id)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0 || list->entries[low - 1].id != file_id)
        return false;
    return (size_t)snprintf(path, capacity, "%s", list->file.bytes + list->entries[low - 1].path) < capacity;
}
