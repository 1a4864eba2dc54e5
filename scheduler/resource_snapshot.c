#include <roost/scheduler/resource_snapshot.h>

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
