/* What one build step observed. Nothing here allocates or follows a reference. */
#ifndef RST_RESOURCE_SNAPSHOT_H
#define RST_RESOURCE_SNAPSHOT_H

#include <stdbool.h>

/* It borrows, and keeps every value exactly as given. */
typedef struct rst_snapshot {
    const char *path;
    const void *prototype;
    const void *mesh;
    bool animation_pending;
    bool missing;
} rst_snapshot;

/* A snapshot that may outlive what it observed. */
typedef struct rst_snapshot_copy {
    char path[512];
    bool has_prototype, animation_pending, has_mesh, missing;
} rst_snapshot_copy;

rst_snapshot rst_snapshot_make(const char *path, const void *prototype, bool animation_pending);
/* Replaces both values. */
void rst_snapshot_adopt_static(rst_snapshot *snapshot, const void *mesh, bool missing);
bool rst_snapshot_has_prototype(const rst_snapshot *snapshot);
bool rst_snapshot_has_mesh(const rst_snapshot *snapshot);
void rst_snapshot_describe(const rst_snapshot *snapshot, rst_snapshot_copy *copy);

#endif
