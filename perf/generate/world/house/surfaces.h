/* What houses are made of. */
#ifndef GENERATE_SURFACES_H
#define GENERATE_SURFACES_H

#include "world/cast.h"
#include "world/paint/textures.h"

#include <generate/building.h>

typedef enum surface {
    PLASTER,
    BEAMS,
    BOARDS,
    MASONRY,
    SHINGLES,
    LAMPLIT_GLASS,
    DAYLIT_GLASS,
    SURFACE_COUNT
} surface;

/* One house's materials. It points into itself, so it must not move. */
typedef struct surfaces {
    gen_wall_material materials[SURFACE_COUNT];
    char paths[SURFACE_COUNT][CAST_PATH_CAPACITY + 24];
} surfaces;

/* Fills `out` and writes its textures. With `own`, all but the glass are of real weight and are named after
 * the house; with NULL, every house has the same. Sets errno on failure. */
bool surfaces_save(surfaces *out, const char *folder, const char *house_path, texture_cache *textures,
                   dice *own);

#endif
