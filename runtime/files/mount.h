/* A mount is the layers that the data paths gave when they were last looked at. It never changes: a refresh
 * makes another, which shares the archives that are still the same, and readers keep the one they started
 * with. */
#ifndef RST_FILES_MOUNT_H
#define RST_FILES_MOUNT_H

#include "layer.h"

#define RST_REMEMBERED_WARNINGS 256

typedef struct rst_mount {
    atomic_uint references;
    size_t count, capacity;
    size_t damaged_place; /* from 1: where a damaged archive would be among the layers; or 0 */
    rst_layer *layers[];  /* later ones override earlier ones */
} rst_mount;

/* Drops a reference, and with the last one frees the mount. Takes NULL. */
void rst_mount_release(rst_mount *mount, void (*release)(void *block));

/* Hashes of the warnings that were given and whose causes remain, so that a refresh does not repeat them. */
typedef struct rst_given_warnings {
    size_t count;
    size_t current_count; /* the first so many have come up in the mount that is being made */
    uint64_t hashes[RST_REMEMBERED_WARNINGS];
} rst_given_warnings;

/* Makes one mount, on one thread. */
typedef struct rst_mounter {
    const rst_context *context; /* its error is not NULL */
    rst_spellings *spellings;
    atomic_uint *generation;
    rst_given_warnings *warnings;
    const rst_mount *previous; /* may be NULL */
    rst_mount *mount;          /* NULL until it has a layer */
    /* The hash of the path of an archive that has served, and is there but damaged now; or 0. The first is
     * that of the previous mount. */
    uint64_t damaged_before, damaged_archive;
    size_t layers_beneath_damage;
    bool is_denied; /* goes with the latest ROOST_IO_ERROR */
} rst_mounter;

/* These add layers on top. A data path is an archive, or a folder over its archives. */
roost_code rst_mount_folder(rst_mounter *mounter, const char *folder, const char *stem);
roost_code rst_mount_archive(rst_mounter *mounter, const char *file);
roost_code rst_mount_data_path(rst_mounter *mounter, const char *path);

/* Gives the context's error as a warning, unless it was given already. */
void rst_mount_warn(rst_mounter *mounter);

/* Whether the failure `code` would be the same next time. Any other must fail the whole mount, or an older
 * file would be served in place of the one that was left out. */
bool rst_mount_failure_lasts(const rst_mounter *mounter, roost_code code);

/* Turns a failure that lasts into a warning, so that the other layers serve. Returns any other. */
roost_code rst_mount_tolerate(rst_mounter *mounter, roost_code code);

#endif
