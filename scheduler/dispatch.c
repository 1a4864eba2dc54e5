#include <roost/scheduler/dispatch.h>

#include <stdio.h>

rst_snapshot rst_snapshot_make(const char *path, const void *prototype, bool animation_pending)
{
    return (rst_snapshot){.path = path, .prototype = prototype, .animation_pending = animation_pending};
}

void rst_snapshot_adopt_static(rst_snapshot *snapshot, const void *mesh, bool missing)
{
    snapshot->mesh = mesh;
    snapshot->missing = missing;
}

bool rst_snapshot_has_prototype(const rst_snapshot *snapshot)
{
    return snapshot->prototype != NULL;
}

bool rst_snapshot_has_mesh(const rst_snapshot *snapshot)
{
    return snapshot->mesh != NULL;
}

void rst_snapshot_describe(const rst_snapshot *snapshot, rst_snapshot_copy *copy)
{
    (void)snprintf(copy->path, sizeof copy->path, "%s", snapshot->path ? snapshot->path : "");
    copy->has_prototype = rst_snapshot_has_prototype(snapshot);
    copy->animation_pending = snapshot->animation_pending;
    copy->has_mesh = rst_snapshot_has_mesh(snapshot);
    copy->missing = snapshot->missing;
}

rst_dispatch rst_plan_dispatch(int32_t batch_count, const rst_snapshot *snapshot)
{
    static const rst_snapshot nothing;
    if (!snapshot)
        snapshot = &nothing;
    if (snapshot->animation_pending)
        return (rst_dispatch){.action = RST_WAIT_FOR_ANIMATION, .rotate_queue = true};
    if (batch_count <= 0)
        return (rst_dispatch){.action = RST_ADVANCE};
    if (rst_snapshot_has_prototype(snapshot))
        return (rst_dispatch){.action = RST_MATERIALIZE_ANIMATED, .increment_serial = true};
    if (rst_snapshot_has_mesh(snapshot))
        return (rst_dispatch){.action = RST_MATERIALIZE_STATIC, .increment_serial = true};
    if (snapshot->missing)
        return (rst_dispatch){.action = RST_ADVANCE, .increment_serial = true};
    return (rst_dispatch){.action = RST_WAIT_FOR_MESH, .rotate_queue = true};
}

rst_slice rst_plan_batch(uint32_t total, uint32_t cursor, int32_t limit)
{
    uint32_t start = cursor < total ? cursor : total;
    uint32_t most = limit > 0 ? (uint32_t)limit : 1;
    return (rst_slice){start, total - start < most ? total - start : most};
}
