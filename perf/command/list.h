/* Growing arrays, for use outside timed frames. Zero is an empty one; free its `items`. */
#ifndef COMMAND_LIST_H
#define COMMAND_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct numbers {
    double *items;
    size_t count, capacity;
} numbers;

/* Owns its strings: see names_free. */
typedef struct names {
    char **items;
    size_t count, capacity;
} names;

void numbers_add(numbers *list, double value);

void names_add(names *list, const char *name);
void names_sort(names *list);

/* In a sorted list, how many names from `index` on are equal. */
size_t names_run(const names *list, size_t index);

/* For a sorted list. */
bool names_contain(const names *list, const char *name);

/* Sorts, and keeps one of each. */
void names_unique(names *list);
void names_free(names *list);

#endif
