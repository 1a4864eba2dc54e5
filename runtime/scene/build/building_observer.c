/* Whether the building that a slice's doodads belong to is in the renderer, or never will be. */
#include "assets/world/building.h"
#include "scene/build/observers.h"

bool rst_observe_building(rst_build_job *job, rst_slice *slice, bool *is_pending)
{
    const uint32_t *parents = &job->tile->grouping->parents[job->group->first + slice->start];
    uint32_t count = 1;
    while (count < slice->count && parents[count] == parents[0])
        count++;
    slice->count = count;
    rst_use_end(&job->building);
    rst_build_job *parent = rst_parent_job(job, slice->start);
    rst_resource *building = parent ? rst_build_job_hold(parent, &rst_building_kind, &parent->asset) : NULL;
    *is_pending = building && building->state == RST_LOADING;
    if (*is_pending)
        rst_use_begin(&job->building, building, &job->task);
    return building || !parent;
}
