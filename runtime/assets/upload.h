/* Hands a mesh or a texture to the renderer, in steps of its resource's task. */
#ifndef RST_UPLOAD_H
#define RST_UPLOAD_H

#include "core/resource.h"

typedef struct rst_upload {
    const roost_model *model; /* with the mesh; both NULL for a texture */
    const roost_mesh *mesh;
    const roost_texture *texture;
    roost_object object, staged;
    uint32_t size, sent; /* bytes */
    uint32_t level;      /* the mip level that `sent` is in */
    bool has_begun;
    bool is_created;
} rst_upload;

/* On the worker, with `mesh` or `texture` set. */
void rst_upload_stage(const roost_streamer *s, const char *path, rst_upload *upload);

/* One step, which admits itself. True when the upload has ended: the bytes are then no longer needed, and
 * the resource has failed or the object is complete. */
bool rst_upload_step(roost_streamer *s, rst_resource *resource, rst_upload *upload);

/* One step, which admits itself, that destroys whatever was made. False when it was not admitted. */
bool rst_upload_destroy(roost_streamer *s, rst_upload *upload);

#endif
