#include "findings.h"

#include "flags/complain.h"
#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void findings_add(findings *found, finding_kind kind, const char *source, const char *path, const char *text)
{
    if (found->count == found->capacity) {
        found->capacity = found->capacity * 2 + 16;
        found->items = or_exit(realloc(found->items, found->capacity * sizeof *found->items));
    }
    found->items[found->count++] = (finding){kind, source, or_exit(strdup(path)), or_exit(strdup(text))};
}

static int compare_files(const finding *a, const finding *b)
{
    int order = strcmp(a->source, b->source);
    return order ? order : strcmp(a->path, b->path);
}

/* By file; then its faults before its uses; then by text, with a failure before its echo in the log. */
static int compare_findings(const void *left, const void *right)
{
    const finding *a = left;
    const finding *b = right;
    int order = compare_files(a, b);
    order = order ? order : (a->kind == FOUND_USE) - (b->kind == FOUND_USE);
    order = order ? order : strcmp(a->text, b->text);
    return order ? order : (int)a->kind - (int)b->kind;
}

static cJSON *to_row(const finding *fault)
{
    cJSON *row = cJSON_CreateObject();
    json_add_text(row, "path", fault->path);
    json_add_text(row, fault->kind == FOUND_FAILURE ? "error" : "warning", fault->text);
    if (*fault->source)
        json_add_text(row, "source", fault->source);
    return row;
}

static cJSON *to_json(const findings *found)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "models", (double)found->models);
    cJSON *failed = cJSON_AddArrayToObject(root, "failed");
    cJSON *warnings = cJSON_AddArrayToObject(root, "warnings");
    cJSON *row = NULL; /* the latest fault of this file */
    for (size_t i = 0; i < found->count; i++) {
        const finding *item = &found->items[i];
        if (i == 0 || compare_files(item, item - 1) != 0)
            row = NULL;
        else if (strcmp(item->text, item[-1].text) == 0)
            continue;
        if (item->kind != FOUND_USE) {
            row = to_row(item);
            cJSON_AddItemToArray(item->kind == FOUND_FAILURE ? failed : warnings, row);
        } else if (row) {
            cJSON *users = cJSON_GetObjectItem(row, "used_by");
            cJSON_AddItemToArray(users ? users : cJSON_AddArrayToObject(row, "used_by"),
                                 json_text(item->text));
        }
    }
    return root;
}

/* From the JSON, whose strings are printable. */
static void print_rows(const cJSON *rows, const char *key)
{
    for (const cJSON *row = rows->child; row; row = row->next) {
        const char *source = cJSON_GetStringValue(cJSON_GetObjectItem(row, "source"));
        const cJSON *users = cJSON_GetObjectItem(row, "used_by");
        printf("%s: %s%s%s", key, source ? source : "", source ? ": " : "",
               cJSON_GetStringValue(cJSON_GetObjectItem(row, key)));
        if (users)
            printf("; used by %s", users->child->valuestring);
        if (users && users->child->next)
            printf(" and %d more", cJSON_GetArraySize(users) - 1);
        putchar('\n');
    }
}

size_t findings_report(findings *found, bool wants_json)
{
    if (found->count)
        qsort(found->items, found->count, sizeof *found->items, compare_findings);
    cJSON *root = to_json(found);
    const cJSON *failed = cJSON_GetObjectItem(root, "failed");
    const cJSON *warnings = cJSON_GetObjectItem(root, "warnings");
    size_t failure_count = (size_t)cJSON_GetArraySize(failed);
    if (wants_json) {
        json_print(root);
    } else {
        int warning_count = cJSON_GetArraySize(warnings);
        print_rows(warnings, "warning");
        print_rows(failed, "error");
        printf("%zu model%s, %zu failed, %d warning%s\n", found->models, found->models == 1 ? "" : "s",
               failure_count, warning_count, warning_count == 1 ? "" : "s");
        cJSON_Delete(root);
    }
    for (size_t i = 0; i < found->count; i++) {
        free(found->items[i].path);
        free(found->items[i].text);
    }
    free(found->items);
    *found = (findings){0};
    return failure_count;
}
