/* Checks files with the blocking loads, in jobs, and then their textures. The extension and --content say
 * what a file is; all the rest count as models. What a source lacks is sought in the flags' data paths. */
#ifndef CHECK_FILES_H
#define CHECK_FILES_H

#include "findings.h"
#include "flags/flags.h"
#include "list.h"

/* Whether --content has any of these roost_content bits. */
bool wants_content(const flags *parsed, uint32_t bits);

/* Files on disk, which all lie in `folder`. */
void check_disk_files(findings *found, const flags *parsed, const char *folder, const char *const *files,
                      size_t count);

/* Tiles, buildings and horizons by game path: in `container`, or with NULL in the data paths alone. Counts
 * none of them. Unless `buildings` is NULL, it gains those that the tiles, or a WDT among the paths, place.
 */
void check_world_files(findings *found, const flags *parsed, const char *container, const names *paths,
                       names *buildings);

#endif
