#include <roost/scheduler/batch_planner.h>

rst_slice rst_plan_batch(uint32_t total, uint32_t cursor, int32_t limit)
{
    uint32_t start = cursor < total ? cursor : total;
    uint32_t most = limit > 0 ? (uint32_t)limit : 1;
    return (rst_slice){start, total - start < most ? total - start : most};
}
