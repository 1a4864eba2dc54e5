/* Checks models, with their skins, .anim files and textures. What a source lacks is sought in the flags' data
 * paths. */
#ifndef CHECK_MODELS_H
#define CHECK_MODELS_H

#include "findings.h"
#include "flags/flags.h"
#include "list.h"

/* Models by game path: in `container`, or with NULL in the data paths alone. */
void check_models(findings *found, const flags *parsed, const char *container, const names *paths);

#endif
