/* What houses are made of. */
#ifndef GENERATE_SURFACES_H
#define GENERATE_SURFACES_H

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

extern const gen_wall_material surface_materials[SURFACE_COUNT];

/* Writes their textures. Sets errno on failure. */
bool surfaces_save(const char *folder);

#endif
