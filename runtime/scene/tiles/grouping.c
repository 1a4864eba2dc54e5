/* A tile's job: groups its placements, and makes every record that the main thread will need for them. */
#include "scene/build/build_step.h"
#include "scene/sharing/claims.h"
#include "scene/tile_index.h"
#include "scene/tiles/tiles.h"

#include <roost/m2/checked.h>

static roost_code group_placements(rst_work *work, rst_tile *tile, rst_grouping **grouping)
{
    const rst_context *context = &work->context;
    const rst_resource *resource = &tile->resource;
    const rst_building **buildings = NULL;
    if (resource->dependency_count) {
        buildings =
            rst_checked_alloc(context, resource->path, resource->dependency_count * sizeof *buildings);
        if (!buildings)
            return ROOST_NO_MEMORY;
    }
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        const rst_resource *doodads = resource->dependencies[i].resource;
        buildings[i] = doodads ? doodads->payload : NULL;
        tile->doodad_shortage = rst_shortage_with(tile->doodad_shortage, doodads);
    }
    roost_up_axis up_axis = work->base->fixed_settings.up_axis;
    bool is_by_building = rst_wants(work->base, ROOST_CONTENT_BUILDINGS);
    roost_code code = (work->base->host.editable ? rst_group_anchored_placements : rst_group_placements)(
        context, resource->path, &tile->listing, buildings, up_axis, is_by_building, grouping);
    /* Too many placements do not cost a tile its ground. */
    tile->is_listing_lost = code && !rst_may_pass(code) && tile->has_ground;
    if (tile->is_listing_lost) {
        context->warn(context->user, context->error);
        code = rst_group_placements(context, resource->path, &(roost_listing){0}, NULL, up_axis, false,
                                    grouping);
    }
    context->free(context->user, buildings);
    return code;
}

/* Writing every record here also spares the main thread the page faults. */
static roost_code write_records(const rst_context *context, rst_tile *tile)
{
    const rst_grouping *grouping = tile->grouping;
    const rst_build_job_kind *building_kind =
        grouping->parents ? &rst_building_job_kind : &rst_bare_building_job_kind;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < grouping->group_count; i++) {
        const rst_group *group = &grouping->groups[i];
        tile->jobs[i] = (rst_build_job){.task = {.step = &rst_build_step, .path = group->path},
                                        .kind = group->is_building ? building_kind : &rst_model_job_kind,
                                        .scene = tile->resource.layer,
                                        .tile = tile,
                                        .group = group,
                                        .claims = tile->claims ? &tile->claims[group->first] : NULL};
        tile->absent_models[i] = NULL;
        code = rst_checked_pace(context, tile->resource.path, i);
        for (uint32_t index = 0; !code && tile->claims && index < group->count; index++) {
            rst_claim_prepare(&tile->jobs[i], index);
            code = rst_checked_pace(context, tile->resource.path, group->first + index);
        }
    }
    return code;
}

roost_code rst_tile_group(rst_work *work, rst_resource *resource)
{
    const rst_context *context = &work->context;
    rst_tile *tile = (rst_tile *)resource;
    roost_code code = group_placements(work, tile, &tile->grouping);
    if (code)
        return code;
    bool is_split = work->base->fixed_settings.split_batches;
    uint32_t group_count = tile->grouping->group_count;
    uint32_t claim_count = tile->map[0] && !tile->overlay ? tile->grouping->placement_count : 0;
    size_t records_size = group_count * (sizeof *tile->jobs + sizeof *tile->absent_models) +
                          claim_count * (sizeof *tile->claim_keys + sizeof *tile->claims);
    size_t split_size = is_split ? 2 * sizeof(uint32_t) * tile->grouping->placement_count : 0;
    tile->jobs = rst_checked_alloc(context, resource->path, records_size + split_size);
    code = tile->jobs ? ROOST_OK : ROOST_NO_MEMORY;
    if (!code && is_split)
        code = rst_split_groups(context, resource->path, tile->grouping,
                                (uint32_t *)((char *)tile->jobs + records_size));
    if (!code) {
        tile->absent_models = (const char **)(tile->jobs + group_count);
        tile->claim_keys = (uint64_t *)(tile->absent_models + group_count);
        tile->claims = claim_count ? (rst_claim *)(tile->claim_keys + claim_count) : NULL;
        code = write_records(context, tile);
    }
    if (!code && work->base->host.editable)
        code = rst_tile_index_build(context, tile);
    if (code) {
        context->free(context->user, tile->jobs);
        context->free(context->user, tile->grouping);
        tile->jobs = NULL;
        tile->grouping = NULL;
    }
    return code;
}
