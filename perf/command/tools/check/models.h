/* Checks models, with their skins, .anim files and textures. What a source lacks is sought in the flags' data
 * paths. */
#ifndef CHECK_MODELS_H
#define CHECK_MODELS_H

#include "findings.h"
#include "flags/flags.h"
#include "list.h"

/* Models by game path: in `container`, or with NULL in the data paths alone. */
void check_models(findings *found, const flags *parsed, const char *container, const names *paths);

/* Every model in a folder or archive. */
void check_container(findings *found, const flags *parsed, const char *container);

/* Model files on disk, which all lie in `folder`. */
void check_files(findings *found, const flags *parsed, const char *folder, const char *const *files,
                 size_t count);

#endif
