/* Hands a list of byte ranges to the renderer, in slices, as steps of a resource's task. */
#ifndef RST_UPLOAD_H
#define RST_UPLOAD_H

#include "resources/resources.h"

typedef struct rst_upload rst_upload;

/* A slice never crosses the end of its range, and is a multiple of `grain` unless it ends there. */
typedef struct rst_byte_range {
    const uint8_t *bytes;
    uint32_t size, grain;
} rst_byte_range;

/* How ranges become one kind of the renderer's objects. */
typedef struct rst_upload_kind {
    const char *name;
    const rst_cost_kind *create_cost, *fill_cost, *destroy_cost, *part_cost;
    rst_byte_range (*range)(const rst_upload *upload, uint32_t index);
    roost_code (*create)(const roost_renderer *renderer, const rst_upload *upload, const char *path,
                         roost_object *object);
    /* The next `size` bytes, which start at `bytes`. */
    roost_code (*fill)(const roost_renderer *renderer, const rst_upload *upload, const void *bytes,
                       uint32_t size);
    void (*destroy)(const roost_renderer *renderer, roost_object object);
} rst_upload_kind;

/* Zeroed, it has nothing to send or destroy. */
struct rst_upload {
    const rst_upload_kind *kind;
    const void *data;    /* what the ranges lie in; its owner clears this when it frees that */
    const void *subject; /* what the renderer is told that they belong to, or NULL */
    roost_object object, staged;
    uint32_t size, sent;          /* bytes of all ranges */
    uint32_t range, range_offset; /* where `sent` is */
    bool has_create, has_fill;    /* the renderer has these callbacks */
    bool has_begun;
    bool is_created;
    bool extends; /* it adds to an object that another upload made */
};

/* On the worker. These run the renderer's `stage`. `drawn` is the model, terrain, liquid or group that the
 * mesh's kind calls for. It and `blended` may be NULL. */
void rst_upload_prepare_mesh(rst_upload *upload, const rst_base *base, const char *path,
                             const roost_mesh *mesh, const void *drawn);
void rst_upload_prepare_texture(rst_upload *upload, const rst_base *base, const char *path,
                                const roost_texture *texture, const roost_terrain *blended);

/* One step, which admits itself. True when the upload has ended: the bytes are then no longer needed, and
 * the resource has failed or the object is complete. */
bool rst_upload_step(rst_resource *resource, rst_upload *upload);

/* One step, which admits itself, that destroys whatever was made. False when it was not admitted. */
bool rst_upload_destroy(rst_tasks *tasks, rst_upload *upload);

#endif
