#ifndef RST_TEXTURE_H
#define RST_TEXTURE_H

#include "assets/upload/upload.h"

#include <roost/m2/texture_build.h>

/* Settles when read. Its payload is a roost_texture in RGBA. */
extern const rst_resource_kind rst_pixels_kind;
/* Settles when uploaded, which for a streamed one is with its small levels. Its payload is the roost_texture
 * until then. */
extern const rst_resource_kind rst_texture_kind;

typedef struct rst_texture_resource {
    rst_resource resource;
    rst_upload upload;
    struct rst_texture_stream *stream; /* NULL unless it has levels to gain */
    uint32_t first_side;               /* a successor's: it starts with as much detail as the old one has */
    rst_resource *swaps_with;          /* a successor's: the old one, pinned, if the renderer can swap */
} rst_texture_resource;

/* What the renderer made of a settled texture: 0 for one that failed, and for NULL. */
roost_object rst_texture_object(const rst_resource *texture);

/* On the worker: reads a part of the chain of the job's file into its payload, as the settings have it. */
roost_code rst_texture_load_part(rst_work *work, uint32_t max_side, uint32_t end_level);

#endif
