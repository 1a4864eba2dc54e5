/* The renderer's textures, whole or streamed. */
#ifndef AUDIT_TEXTURE_H
#define AUDIT_TEXTURE_H

#include "audit.h"

enum {
    MOST_LEVELS = 16
};

typedef struct mip_level {
    uint8_t *bytes; /* a block of its own, or NULL */
    size_t size, filled;
} mip_level;

/* Of a texture that was created without its finest levels. Levels count in the whole chain. */
typedef struct mip_chain {
    roost_pixel_format format;
    uint32_t full_width, full_height;
    uint32_t first_level; /* of the object's own bytes */
    uint32_t base_level;  /* the finest that is sampled */
    mip_level finer[MOST_LEVELS];
} mip_chain;

/* Callbacks, whose `user` is the audit. */
roost_code texture_create(void *user, const roost_texture_info *info, roost_object *handle);
roost_code texture_fill(void *user, roost_object handle, const roost_texture_slice *slice);
void texture_destroy(void *user, roost_object handle);
void texture_swap(void *user, roost_object handle, roost_object replacement_handle);
void texture_set_base_level(void *user, roost_object handle, uint32_t level);

/* These two take any object, and NULL. */
bool texture_lacks_detail(const object *upload);
size_t texture_finer_bytes(const object *upload);

#endif
