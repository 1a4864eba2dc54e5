/* A companion is a file that belongs to another and is named after it, as a .skin is after its model. */
#ifndef RST_FILES_COMPANION_H
#define RST_FILES_COMPANION_H

#include <roost/base.h>

/* If the normal `path` is named like a companion, writes the path of the file that it would belong to, and
 * returns how many bytes the two have in common by that rule. Otherwise returns 0. */
size_t rst_companion_owner(const char *path, char owner[ROOST_MAX_PATH]);

#endif
