/* Makes many textures out of few pictures: each is encoded once in each form, and then only tinted. */
#ifndef GENERATE_TEXTURES_H
#define GENERATE_TEXTURES_H

#include "canvas.h"

/* One of a painter's pictures. The painter gives a DXT file, in the picture's own form for NULL. */
typedef struct subject {
    gen_bytes (*painter)(uint32_t which, const texture_form *form);
    uint32_t which;
} subject;

/* All zero is empty. */
typedef struct texture_cache {
    gen_bytes entries;
} texture_cache;

/* A form that is at least `least_width` wide. Each comes up as often as it does on a real map. */
const texture_form *textures_choose_form(dice *from, uint32_t least_width);

/* The untinted file, which the cache owns. `form` is from textures_choose_form, or NULL. */
gen_bytes textures_plain(texture_cache *cache, subject picture, const texture_form *form);

/* A new file, with the picture in a shade of its own. */
gen_bytes textures_tinted(texture_cache *cache, subject picture, const texture_form *form, dice *from);

void textures_free(texture_cache *cache);

#endif
