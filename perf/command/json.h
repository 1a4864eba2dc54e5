/* JSON output through cJSON. */
#ifndef COMMAND_JSON_H
#define COMMAND_JSON_H

#include <cJSON.h>

/* A string that is valid UTF-8 whatever `text` holds: see roost_printable. */
cJSON *json_text(const char *text);

void json_add_text(cJSON *object, const char *key, const char *text);

/* Writes `root` to standard output as one line, and deletes it. */
void json_print(cJSON *root);

#endif
