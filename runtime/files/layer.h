/* One source in the stack: a folder, an archive or the host's. Several threads use a layer at once. */
#ifndef RST_FILES_LAYER_H
#define RST_FILES_LAYER_H

#include <roost/m2/world.h>
#include <roost/source.h>

#include <stdatomic.h>

/* A request to a layer for one file. */
typedef struct rst_lookup {
    const rst_context *context;
    const char *path; /* in normal form */
    roost_code (*use)(void *user, const rst_reader *file);
    void *user;
    bool is_answered; /* set by a layer that has the file, or hides it: those below are not asked */
} rst_lookup;

/* A visit to every file under a folder. */
typedef struct rst_walk {
    const rst_context *context;
    const char *folder; /* in normal form, or "" */
    roost_path_visitor visit;
    void *user;
    bool is_stopped;      /* by the visitor */
    const char *unlisted; /* set by a layer that cannot list, to its name */
} rst_walk;

typedef struct rst_layer rst_layer;

/* The start of each kind's own struct. */
struct rst_layer {
    /* Calls `use` with the file open. A bare ROOST_NOT_FOUND, without a message, says that it is not here. */
    roost_code (*with)(rst_layer *layer, rst_lookup *lookup);
    roost_code (*list)(rst_layer *layer, rst_walk *walk);
    void (*close)(rst_layer *layer); /* releases all but the layer's own block; may be NULL */
    rst_layer *below;
};

/* Hands an open file to whoever asked. */
roost_code rst_lookup_serve(rst_lookup *lookup, const rst_reader *file);

/* Writes the normal form of `path`, and says whether it has one that lies under the walk's folder. */
bool rst_walk_covers(const rst_walk *walk, const char *path, char normal[ROOST_MAX_PATH]);

/* Frees a layer and those below it. Takes NULL. */
void rst_layers_destroy(rst_layer *top, void (*release)(void *block));

/* These put a new layer on `*top`. A folder's listings are dropped whenever `generation` changes. */
roost_code rst_push_folder(const rst_context *context, const char *folder, const atomic_uint *generation,
                           rst_layer **top);
roost_code rst_push_archive(const rst_context *context, const char *file, rst_layer **top);
roost_code rst_push_host_source(const rst_context *context, const roost_source *source, rst_layer **top);

/* Puts on `*top` whatever a data path is: an archive, or a folder over its archives. */
roost_code rst_push_data_path(const rst_context *context, const char *path, const atomic_uint *generation,
                              rst_layer **top);

#endif
