#include <roost/scheduler/dispatch_planner.h>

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
