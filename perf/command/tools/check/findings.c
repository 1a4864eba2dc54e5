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

void findings_add_warning(findings *found, const char *source, const char *path, const char *text)
{
    char shown[sizeof((roost_error){0}.message)];
    const char *extension = strrchr(roost_printable(shown, sizeof shown, path), '.');
    size_t length = extension ? (size_t)(extension - shown) : strlen(shown);
    const char *name_end = strstr(text, ": ");
    if (name_end && (length == 0 || strncmp(text, shown, length) != 0)) {
        (void)snprintf(shown, sizeof shown, "%.*s", (int)(name_end - text), text);
        path = shown;
    }
    findings_add(found, FOUND_WARNING, source, path, text);
}

static int compare_files(const finding *a, const finding *b)
{
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->source, b->source);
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

static void append_text(cJSON *row, const char *key, const char *text)
{
    cJSON *list = cJSON_GetObjectItem(row, key);
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(row, key), json_text(text));
}

/* Adds a warning's row, unless another source gave the same warning. `first` is that of the same path's
 * first warning, or NULL. */
static cJSON *add_warning(cJSON *warnings, cJSON *first, const finding *warning)
{
    cJSON *added = to_row(warning);
    for (cJSON *row = first; row && *warning->path; row = row->next) {
        if (cJSON_Compare(cJSON_GetObjectItem(row, "warning"), cJSON_GetObjectItem(added, "warning"), true)) {
            cJSON_Delete(added);
            append_text(row, "other_sources", warning->source);
            return row;
        }
    }
    cJSON_AddItemToArray(warnings, added);
    return added;
}

static cJSON *to_json(const findings *found)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "models", (double)found->models);
    if (found->tiles)
        cJSON_AddNumberToObject(root, "tiles", (double)found->tiles);
    if (found->buildings)
        cJSON_AddNumberToObject(root, "buildings", (double)found->buildings);
    cJSON *failed = cJSON_AddArrayToObject(root, "failed");
    cJSON *warnings = cJSON_AddArrayToObject(root, "warnings");
    cJSON *row = NULL;           /* the latest fault of this file */
    cJSON *first_warning = NULL; /* of this path, in any source */
    for (size_t i = 0; i < found->count; i++) {
        const finding *item = &found->items[i];
        if (i > 0 && strcmp(item->path, item[-1].path) != 0)
            first_warning = NULL;
        if (i == 0 || compare_files(item, item - 1) != 0)
            row = NULL;
        else if (strcmp(item->text, item[-1].text) == 0)
            continue;
        if (item->kind == FOUND_FAILURE) {
            row = to_row(item);
            cJSON_AddItemToArray(failed, row);
        } else if (item->kind == FOUND_WARNING) {
            row = add_warning(warnings, first_warning, item);
            first_warning = first_warning ? first_warning : row;
        } else if (row) {
            append_text(row, "used_by", item->text);
        }
    }
    return root;
}

static void print_first(const char *words, const cJSON *list)
{
    if (list)
        printf("%s %s", words, list->child->valuestring);
    if (list && list->child->next)
        printf(" and %d more", cJSON_GetArraySize(list) - 1);
}

/* From the JSON, whose strings are printable. */
static void print_rows(const cJSON *rows, const char *key)
{
    for (const cJSON *row = rows->child; row; row = row->next) {
        const char *source = cJSON_GetStringValue(cJSON_GetObjectItem(row, "source"));
        printf("%s: %s%s%s", key, source ? source : "", source ? ": " : "",
               cJSON_GetStringValue(cJSON_GetObjectItem(row, key)));
        print_first("; used by", cJSON_GetObjectItem(row, "used_by"));
        print_first("; also in", cJSON_GetObjectItem(row, "other_sources"));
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
        if (found->tiles)
            printf("%zu tile%s, ", found->tiles, found->tiles == 1 ? "" : "s");
        if (found->buildings)
            printf("%zu building%s, ", found->buildings, found->buildings == 1 ? "" : "s");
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
