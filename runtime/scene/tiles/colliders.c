/* What queries need of a tile's buildings, or of its models. A worker indexes their placements once they are
 * built, as the last build job of that content. */
#include "assets/world/building.h"
#include "assets/world/ground.h"
#include "scene/build/build_step.h"
#include "scene/tile_index.h"
#include "scene/tiles/tiles.h"

#include <roost/m2/checked.h>
#include <roost/m2/query_build.h>

#include <string.h>

typedef struct collider_resource {
    rst_resource resource;
    const rst_build_job *job; /* its tile is not unloaded while the worker reads it */
    const rst_colliders *colliders;
} collider_resource;

static rst_collider_set set_of(const rst_build_job *job, const roost_transform *transforms, uint32_t first,
                               uint32_t end)
{
    const rst_grouping *grouping = job->tile->grouping;
    const rst_resource *asset = job->asset.resource;
    const roost_building_asset *building = rst_building_asset_of(job);
    bool has_model = asset && asset->kind == &rst_model_kind && asset->code == ROOST_OK;
    return (rst_collider_set){.model = has_model ? ((const rst_model_resource *)asset)->asset.model : NULL,
                              .building = building ? building->building : NULL,
                              .transforms = &transforms[first],
                              .identities = &grouping->identities[first],
                              .count = end - first};
}

/* One set for each run of placements that edits have not hidden. With NULL it only counts them. */
static uint32_t list_sets(const rst_build_job *whole, rst_collider_set *sets)
{
    const rst_tile *tile = whole->tile;
    const rst_query_state *edited = tile->index ? &tile->index->queries : NULL;
    uint32_t count = 0;
    for (const rst_build_job *job = tile->jobs; job < tile->jobs + tile->grouping->group_count; job++) {
        if (job->kind->content != whole->kind->content || job->has_given_up)
            continue;
        uint32_t last_end = job->group->first + job->group->count;
        for (uint32_t first = job->group->first, end; first < last_end; first = end + 1) {
            for (end = edited ? first : last_end; end < last_end && !edited->hidden[end];)
                end++;
            if (sets && end > first)
                sets[count] =
                    set_of(job, edited ? edited->transforms : tile->grouping->transforms, first, end);
            count += end > first;
        }
    }
    return count;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    const rst_context *context = &work->context;
    collider_resource *self = (collider_resource *)resource;
    rst_collider_set *sets =
        rst_checked_alloc(context, resource->path, list_sets(self->job, NULL) * sizeof *sets);
    if (!sets)
        return ROOST_NO_MEMORY;
    uint32_t count = list_sets(self->job, sets);
    roost_code code = rst_colliders_build(context, resource->path, sets, count, &self->colliders);
    context->free(context->user, sets);
    return code;
}

static void release_colliders(const void *colliders)
{
    rst_colliders_release(colliders);
}

static bool destroy(rst_resource *resource)
{
    rst_tasks *tasks = resource->resources->tasks;
    const rst_colliders *colliders = ((collider_resource *)resource)->colliders;
    if (!rst_admit_bookkeeping(tasks))
        return false;
    /* It may hold the last references to many models, so its own size says little. */
    rst_discard_object(tasks, colliders, colliders ? rst_colliders_size(colliders) + RST_LARGE_BYTES : 0,
                       release_colliders);
    return true;
}

bool rst_colliders_start(const rst_build_job *job, rst_use *use, rst_task *waiter)
{
    static const rst_resource_kind kind = {
        .name = "colliders", .size = sizeof(collider_resource), .load = load, .destroy = destroy};
    rst_resource *resource = rst_resource_create(job->scene->resources, &kind, job->scene, job->group->path);
    if (resource) {
        ((collider_resource *)resource)->job = job;
        resource->borrows = true;
        rst_resource_start(resource, use, waiter);
    }
    return resource != NULL;
}

static void dispatch(rst_build_job *job)
{
    if (!job->asset.resource && !rst_colliders_start(job, &job->asset, &job->task))
        rst_build_hold_or_give_up(job);
    else if (job->asset.resource->state == RST_LOADING)
        rst_build_queue_rotate(job);
    else
        rst_build_queue_advance(job, 1);
}

const rst_build_job_kind rst_model_colliders_job_kind = {.content = RST_MODELS, .dispatch = dispatch};
const rst_build_job_kind rst_building_colliders_job_kind = {.content = RST_BUILDINGS, .dispatch = dispatch};

/* The resource of a tile-wide job that has ended well, or NULL. */
static const void *result_of(const rst_tile *tile, rst_content content)
{
    const rst_build_job *job = &tile->whole_jobs[content];
    const rst_resource *asset = job->asset.resource;
    return asset && rst_build_job_is_done(job) && asset->code == ROOST_OK ? asset : NULL;
}

static void add_to_world(roost_world *world, const rst_tile *tile)
{
    const rst_terrain_resource *terrain = result_of(tile, RST_TERRAIN);
    const rst_water_resource *water = result_of(tile, RST_WATER);
    const collider_resource *buildings = result_of(tile, RST_BUILDINGS);
    const collider_resource *models = result_of(tile, RST_MODELS);
    rst_world_add(world,
                  &(rst_world_tile){terrain ? terrain->terrain : NULL, water ? water->asset.liquid : NULL,
                                    buildings ? buildings->colliders : NULL});
    if (models)
        rst_world_add(world, &(rst_world_tile){.colliders = models->colliders});
}

const roost_world *rst_scene_world(rst_scene *scene, const char *map)
{
    uint32_t capacity = 2 * scene->resources->counts[RST_COUNT_TILES];
    void *block = rst_main_alloc(scene->base, rst_world_size(capacity));
    if (!block)
        return NULL;
    roost_world *world = rst_world_init(block, capacity, scene->base->settings.up_axis, rst_free);
    rst_world_set_winding(world, scene->base->settings.winding);
    for (const rst_link *link = scene->tiles.next; link != &scene->tiles; link = link->next) {
        const rst_tile *tile = RST_OWNER(link, const rst_tile, in_scene);
        bool is_of_map = !map || !tile->map[0] || strcmp(tile->map, map) == 0;
        bool is_in_place = !tile->resource.is_successor && !tile->resource.is_replaced;
        if (is_of_map && is_in_place && tile->whole_jobs && !rst_resource_is_dying(&tile->resource))
            add_to_world(world, tile);
    }
    return world;
}
