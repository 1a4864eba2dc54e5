/* Loads models on a streamer's workers, and notes what goes wrong. Textures and companions that a source
 * lacks are sought in the flags' data paths. */
#ifndef TOOLS_CHECKER_H
#define TOOLS_CHECKER_H

#include "findings.h"
#include "flags/flags.h"

/* Every model in a folder or archive. */
void check_container(findings *found, const flags *parsed, const char *container);

/* Model files on disk, which all lie in `folder`. */
void check_files(findings *found, const flags *parsed, const char *folder, const char *const *files,
                 size_t count);

#endif
