/* M2 bytes to a checked model, and the late loading of its external keys. */
#ifndef RST_M2_MODEL_BUILD_H
#define RST_M2_MODEL_BUILD_H

#include <roost/m2/context.h>
#include <roost/mesh.h>
#include <roost/model.h>

#include <stdatomic.h>

/* Fetches a companion file whole, into a block from the context's `alloc`; fills the context's error. */
typedef struct rst_fetcher {
    void *user;
    roost_code (*fetch)(void *user, const char *path, rst_bytes *file);
} rst_fetcher;

typedef struct rst_model_options {
    roost_up_axis up_axis;
    roost_winding winding;
    bool keep_mesh;               /* the model owns the mesh and shows it as `mesh` */
    atomic_uint *request_counter; /* incremented when an external sequence becomes wanted; may be NULL */
    bool read_emitters;           /* for roost_model_emitters; otherwise they are only counted */
} rst_model_options;

/* Takes `file` whatever the outcome. The model starts with one reference. The mesh is NULL for a model
 * without triangles; otherwise it is the start of one block, the caller's unless `keep_mesh` is set. */
roost_code rst_model_build(const rst_context *context, const char *path, rst_bytes file,
                           const rst_fetcher *companions, const rst_model_options *options,
                           roost_model **model, roost_mesh **mesh);

/* Bytes that the model holds now, a kept mesh and loaded external keys included. */
size_t rst_model_size(const roost_model *model);

bool rst_model_has_anim_files(const roost_model *model);

/* These two take constant time and run on any thread. Neither touches the request counter. */
void rst_model_want_all_anim_files(const roost_model *model);
bool rst_model_wants_anim_files(const roost_model *model);

/* Loads every wanted sequence and publishes each in its write-once slot; one thread at a time. A missing
 * or bad file is a warning and settles that sequence as unavailable; after an I/O error it can be wanted
 * again. Fails only with ROOST_NO_MEMORY or ROOST_CANCELLED, and what is left then stays wanted. */
roost_code rst_model_load_anim_files(const rst_context *context, const roost_model *model,
                                     const rst_fetcher *companions);

/* Withdraws every wish that is still open; a later pose may make it again. */
void rst_model_unwant_anim_files(const roost_model *model);

/* How a placed model plays when nobody chooses for it. */
typedef struct rst_motion {
    uint32_t sequence; /* see roost_model_default_sequence */
    uint32_t animation_id;
    uint32_t length_ms;
    float activity;         /* of that sequence, global sequences included; 0 when nothing moves */
    uint32_t surface_count; /* draws that bones, colour, transparency or UV tracks animate */
} rst_motion;

/* Takes time in proportion to the file. */
rst_motion rst_model_motion(const rst_context *context, const roost_model *model);

/* Whether anything that it draws turns to face the viewer. */
bool rst_model_has_billboards(const roost_model *model);

#endif
