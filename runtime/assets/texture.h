#ifndef RST_TEXTURE_H
#define RST_TEXTURE_H

#include "assets/upload/upload.h"

/* Settles when read. Its payload is a roost_texture in RGBA. */
extern const rst_resource_kind rst_pixels_kind;
/* Settles when uploaded. Its payload is the roost_texture until then. */
extern const rst_resource_kind rst_texture_kind;

/* What the renderer made of a settled texture: 0 for one that failed, and for NULL. */
roost_object rst_texture_object(const rst_resource *texture);

#endif
