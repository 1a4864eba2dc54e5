#include "list.h"

#include "flags/complain.h"

#include <stdlib.h>
#include <string.h>

static void *make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count * 2 + 64;
    return or_exit(realloc(items, *capacity * item_size));
}

void numbers_add(numbers *list, double value)
{
    list->items = make_room(list->items, list->count, &list->capacity, sizeof *list->items);
    list->items[list->count++] = value;
}

void names_add(names *list, const char *name)
{
    list->items = make_room(list->items, list->count, &list->capacity, sizeof *list->items);
    list->items[list->count++] = or_exit(strdup(name));
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void names_sort(names *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_names);
}

size_t names_run(const names *list, size_t index)
{
    size_t end = index + 1;
    while (end < list->count && strcmp(list->items[index], list->items[end]) == 0)
        end++;
    return end - index;
}

void names_unique(names *list)
{
    names_sort(list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept && strcmp(list->items[kept - 1], list->items[i]) == 0)
            free(list->items[i]);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void names_free(names *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (names){0};
}

bool names_contain(const names *list, const char *name)
{
    return list->count && bsearch(&name, list->items, list->count, sizeof *list->items, compare_names);
}
