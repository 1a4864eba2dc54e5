/* Checks all that a folder or an archive holds of the kinds that --content names. */
#ifndef CHECK_CONTAINER_H
#define CHECK_CONTAINER_H

#include "findings.h"
#include "flags/flags.h"

void check_container(findings *found, const flags *parsed, const char *container);

#endif
