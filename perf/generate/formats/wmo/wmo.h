/* What the writers of a WMO's root and of its groups share. */
#ifndef GENERATE_WMO_H
#define GENERATE_WMO_H

#include "formats/chunks.h"

#include <cglm/vec3.h>
#include <generate/building.h>

/* Stores an RGBA colour as BGRA. */
static inline void wmo_append_color(gen_bytes *out, const uint8_t color[4])
{
    gen_append(out, (uint8_t[]){color[2], color[1], color[0], color[3]}, 4);
}

/* The unit normal of a quad's front. */
void wmo_normal(const float corners[4][3], vec3 normal);

/* Round its quads: the lowest corner, then the highest. */
void wmo_group_box(const gen_group *group, vec3 box[2]);

#endif
