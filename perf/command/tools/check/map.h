/* Checks a map: its tiles, and then all that they hold and place of the kinds that --content names. */
#ifndef CHECK_MAP_H
#define CHECK_MAP_H

#include "findings.h"
#include "flags/flags.h"

/* The flags' map, or only its tiles that they name. */
void check_map(findings *found, const flags *parsed);

#endif
