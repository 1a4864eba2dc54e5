/* One source in the stack: a folder, an archive or the host's. Several threads use a layer at once. */
#ifndef RST_FILES_LAYER_H
#define RST_FILES_LAYER_H

#include "disk.h"
#include "spellings.h"
#include "version.h"

#include <roost/m2/world.h>
#include <roost/source.h>

#include <stdatomic.h>

/* A request to a layer for one file. */
typedef struct rst_lookup {
    const rst_context *context;
    const char *path; /* in normal form */
    roost_code (*use)(void *user, const rst_reader *file);
    void *user;
    bool is_answered;       /* set by a layer that has the file, or hides it: those below are not asked */
    bool has_passed_damage; /* an archive that is damaged now would have been asked first */
    bool wants_version;
    bool may_hash;       /* a file whose status gives no version may be read once more for one */
    bool hashes_content; /* the version is to be made from that, whatever the layer knows */
    uint64_t version;    /* set by the layer that has the file */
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
    const char *archive_path;        /* NULL for the other kinds */
    atomic_uint references;
    const char *folder_path; /* NULL for the other kinds */
};

/* Hands an open file to whoever asked. */
roost_code rst_lookup_serve(rst_lookup *lookup, const rst_reader *file);

/* Writes the normal form of `path`, and says whether it has one that lies under the walk's folder. */
bool rst_walk_covers(const rst_walk *walk, const char *path, char normal[ROOST_MAX_PATH]);

/* Drops a reference, and with the last one frees the layer. Takes NULL. */
void rst_layer_release(rst_layer *layer, void (*release)(void *block));

/* The layers that these make start with one reference. */
roost_code rst_host_layer_create(const rst_context *context, const roost_source *source, rst_layer **layer);

/* `stem`, which may be "", is the spelling that is tried first for every name that starts with it. */
roost_code rst_folder_layer_create(const rst_context *context, const char *folder, const char *stem,
                                   rst_spellings *spellings, rst_layer **layer);

/* On success the layer owns the descriptor of `file`. It raises `generation` when it finds the archive
 * overwritten. `lost_count` receives the number of entries whose files cannot be there. */
roost_code rst_archive_layer_create(const rst_disk_file *file, atomic_uint *generation, rst_layer **layer,
                                    uint32_t *lost_count);

/* Whether the file at the layer's `archive_path` is surely still the one that it opened. */
bool rst_archive_layer_is_current(const rst_layer *layer);

#endif
