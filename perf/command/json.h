/* JSON output through cJSON. */
#ifndef COMMAND_JSON_H
#define COMMAND_JSON_H

#include "list.h"

#include <cJSON.h>
#include <roost/settings.h>

/* A string that is valid UTF-8 whatever `text` holds: see roost_printable. */
cJSON *json_text(const char *text);

void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_names(cJSON *parent, const char *key, const names *list);

/* Adds "settings": numbers as numbers, and the rest as a settings file spells them. */
void json_add_settings(cJSON *parent, const roost_settings *settings);

/* Writes `root` to standard output as one line, and deletes it. */
void json_print(cJSON *root);

#endif
