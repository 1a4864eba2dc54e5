/* Shows a JSON object to a person, so that both forms of a report always say the same. */
#ifndef TOOLS_OUTLINE_H
#define TOOLS_OUTLINE_H

#include <cJSON.h>

/* Prints a line for each value, then a table for each list of objects, and deletes `root`. Its strings must
 * be printable already: see json_text. */
void outline_print(cJSON *root);

#endif
