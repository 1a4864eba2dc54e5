/* What models, terrain, liquids and buildings share once a worker has built them: ask for their textures,
 * upload their own bytes, and wait for the textures. */
#ifndef RST_DRAWABLE_H
#define RST_DRAWABLE_H

#include "assets/upload/upload.h"

#define RST_DRAWABLE_UPLOADS 2

typedef struct rst_drawable {
    rst_resource resource;                    /* its dependencies are its parts, and then its textures */
    rst_upload uploads[RST_DRAWABLE_UPLOADS]; /* their data is its own, and is freed when uploaded */
    bool keeps_data;                          /* unless something else owns that */
    bool has_optional_textures;               /* a missing one is no error */
    uint32_t part_count, texture_count;
    const char **texture_paths; /* "" for none */
    roost_object *textures;     /* once all have settled */
    /* Settles it, when all else is done. */
    void (*publish)(struct rst_drawable *drawable);
} rst_drawable;

/* On the worker: makes its payload, with `extra` bytes at the end, which it returns. NULL when that is
 * refused. `paths` is copied, and may be NULL to fill `texture_paths` in afterwards. */
void *rst_drawable_alloc(rst_drawable *drawable, const rst_context *context, const char *const *paths,
                         uint32_t texture_count, size_t extra);

/* The `adopt` of its kind, or the last thing that does. */
void rst_drawable_adopt(rst_resource *resource);
/* Of what the renderer holds. */
size_t rst_drawable_bytes(const rst_drawable *drawable);
/* One step, which admits itself, of destroying its uploads. True when that was the last. */
bool rst_drawable_destroy(rst_drawable *drawable);

#endif
