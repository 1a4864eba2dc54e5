/* The pure decisions of one build step. Nothing here keeps state, allocates or follows a reference. */
#ifndef RST_SCHEDULER_DISPATCH_H
#define RST_SCHEDULER_DISPATCH_H

#include <stdbool.h>
#include <stdint.h>

/* What one build step observed. It borrows, and keeps every value exactly as given. */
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

typedef enum rst_action {
    RST_WAIT_FOR_ANIMATION,
    RST_WAIT_FOR_MESH,
    RST_MATERIALIZE_ANIMATED,
    RST_MATERIALIZE_STATIC,
    RST_ADVANCE
} rst_action;

typedef struct rst_dispatch {
    rst_action action;
    bool rotate_queue;
    bool increment_serial;
} rst_dispatch;

/* A NULL snapshot observed nothing. */
rst_dispatch rst_plan_dispatch(int32_t batch_count, const rst_snapshot *snapshot);

typedef struct rst_slice {
    uint32_t start, count;
} rst_slice;

/* The next slice of `total` placements: always within them, and empty only at their end. */
rst_slice rst_plan_batch(uint32_t total, uint32_t cursor, int32_t limit);

#endif
