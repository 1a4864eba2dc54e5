#include "json.h"

#include "flags/complain.h"

#include <roost/base.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cJSON *json_text(const char *text)
{
    size_t capacity = strlen(text) * 4 + 8; /* a byte becomes at most \xNN */
    char *printable = or_exit(malloc(capacity));
    cJSON *string = cJSON_CreateString(roost_printable(printable, capacity, text));
    free(printable);
    return string;
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, json_text(text));
}

void json_add_names(cJSON *parent, const char *key, const names *list)
{
    cJSON *array = cJSON_AddArrayToObject(parent, key);
    for (size_t i = 0; i < list->count; i++)
        cJSON_AddItemToArray(array, json_text(list->items[i]));
}

void json_add_settings(cJSON *parent, const roost_settings *settings)
{
    cJSON *out = cJSON_AddObjectToObject(parent, "settings");
    const roost_setting_info *info = NULL;
    for (size_t i = 0; (info = roost_setting_at(i)); i++) {
        char value[512] = "";
        roost_settings_get(settings, info->name, value, sizeof value, NULL);
        char *end = NULL;
        double number = strtod(value, &end);
        if (info->type == ROOST_SETTING_NUMBER && end != value)
            cJSON_AddNumberToObject(out, info->name, number);
        else
            json_add_text(out, info->name, value);
    }
}

void json_print(cJSON *root)
{
    char *text = or_exit(cJSON_PrintUnformatted(root));
    puts(text);
    cJSON_free(text);
    cJSON_Delete(root);
}
