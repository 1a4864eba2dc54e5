#include "outline.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    KEY_WIDTH = 21,
    CELL_WIDTH = 9
};

/* Returns how many bytes it printed. */
static int print_value(const cJSON *value)
{
    if (cJSON_IsString(value))
        return printf("%s", *value->valuestring ? value->valuestring : "-");
    if (cJSON_IsNumber(value))
        return printf("%.*g", value->valuedouble == floor(value->valuedouble) ? 10 : 6, value->valuedouble);
    if (cJSON_IsBool(value))
        return printf("%s", cJSON_IsTrue(value) ? "yes" : "no");
    int length = value->child ? 0 : printf("-");
    for (const cJSON *item = value->child; item; item = item->next) {
        length += print_value(item);
        length += printf("%s", item->next ? ", " : "");
    }
    return length;
}

static void print_row(const cJSON *row, bool as_heading)
{
    int gap = 2;
    for (const cJSON *cell = row->child; cell; cell = cell->next) {
        int heading = (int)strlen(cell->string);
        printf("%*s", gap, "");
        int length = as_heading ? printf("%s", cell->string) : print_value(cell);
        int width = heading > CELL_WIDTH ? heading : CELL_WIDTH;
        gap = 2 + (length < width ? width - length : 0);
    }
    putchar('\n');
}

static void print_values(const cJSON *object, int indent)
{
    for (const cJSON *value = object->child; value; value = value->next) {
        if (cJSON_IsObject(value)) {
            printf("%*s%s\n", indent, "", value->string);
            print_values(value, indent + 2);
        } else if (!cJSON_IsArray(value) || cJSON_IsNumber(value->child)) {
            printf("%*s%-*s", indent, "", KEY_WIDTH - indent, value->string);
            print_value(value);
            putchar('\n');
        }
    }
}

static void print_tables(const cJSON *object)
{
    for (const cJSON *list = object->child; list; list = list->next) {
        if (cJSON_IsObject(list))
            print_tables(list);
        if (!cJSON_IsArray(list) || !cJSON_IsObject(list->child))
            continue;
        printf("\n%s%s%s\n", object->string ? object->string : "", object->string ? "." : "", list->string);
        print_row(list->child, true);
        for (const cJSON *row = list->child; row; row = row->next)
            print_row(row, false);
    }
}

void outline_print(cJSON *root)
{
    print_values(root, 0);
    print_tables(root);
    cJSON_Delete(root);
}
