/* Checks a map: its tiles with their buildings, and then every model that they place. */
#ifndef CHECK_MAP_H
#define CHECK_MAP_H

#include "findings.h"
#include "flags/flags.h"

/* The flags' map, or only its tiles that they name. */
void check_map(findings *found, const flags *parsed);

#endif
