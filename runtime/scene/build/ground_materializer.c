/* A tile's terrain and its water: each is one build job, and one batch. */
#include "assets/world/ground.h"
#include "scene/build/build_step.h"
#include "scene/sharing/replace.h"

static const rst_tile_file *file_of(const rst_build_job *job)
{
    return (const rst_tile_file *)job->tile->file.resource;
}

/* False when the job waits, or has ended for want of the part. */
static bool is_ready(rst_build_job *job, rst_resource *part)
{
    if (part && !job->asset.resource)
        rst_use_begin(&job->asset, part, &job->task);
    /* The file settled before its parts, and must not be found again without what they lack. */
    rst_resource *file = job->tile->file.resource;
    file->shortage = rst_shortage_with(file->shortage, part);
    if (part && part->state == RST_LOADING) {
        rst_build_queue_rotate(job);
    } else if (!part || part->code != ROOST_OK) {
        rst_build_job_count(job, RST_FAILED, part != NULL);
        rst_build_queue_advance(job, 1);
    }
    return part && part->state == RST_SETTLED && part->code == ROOST_OK;
}

/* A tile that fails after its ground was shown keeps that until its request is released, or until another
 * request has brought the same ground. */
static void take_over_from_failed_tile(const rst_build_job *job)
{
    const rst_link *tiles = &job->scene->tiles;
    for (const rst_link *link = tiles->next; link != tiles; link = link->next) {
        const rst_tile *other = RST_OWNER(link, const rst_tile, in_scene);
        bool has_failed = other->resource.state == RST_SETTLED && other->resource.code != ROOST_OK;
        rst_batch *old =
            has_failed && other->whole_jobs ? other->whole_jobs[job->kind->content].batches : NULL;
        if (old && strcmp(other->resource.path, job->tile->resource.path) == 0) {
            rst_replace_batches(&(rst_replacement){old, NULL}, 1);
            return;
        }
    }
}

/* While a reload's old tile shows its own, the batch is only made ready for the handover. */
static void build(rst_build_job *job, const rst_batch_kind *kind)
{
    const rst_tile *old = job->tile->predecessor;
    rst_batch_plan plan = {.kind = kind};
    if (!old || !old->whole_jobs[job->kind->content].batches) {
        rst_build_slice(job, plan, (rst_slice){0, 1});
        if (job->batches)
            take_over_from_failed_tile(job);
    } else if ((job->late_batches = rst_batch_alloc(job, &plan, 1))) {
        job->late_batches->members[job->late_batches->count++] = 0;
        rst_build_queue_advance(job, 1);
    } else {
        rst_build_hold_or_give_up(job);
    }
}

static void tell_of_terrain(const rst_build_job *job, bool is_shown)
{
    job->tile->has_terrain = is_shown;
    if (job->scene->on_terrain)
        job->scene->on_terrain(job->scene->horizon, &job->tile->info);
}

static roost_code create_terrain(rst_batch *batch, roost_batch_info *info)
{
    const roost_renderer *renderer = &batch->job->scene->base->renderer;
    const rst_terrain_resource *part = (const rst_terrain_resource *)batch->job->asset.resource;
    roost_terrain_info terrain = {.tile = info->tile,
                                  .path = part->drawable.resource.path,
                                  .terrain = part->terrain,
                                  .mesh = part->drawable.uploads[0].object,
                                  .blend = part->drawable.uploads[1].object,
                                  .textures = part->drawable.textures,
                                  .appearance = info->appearance};
    info->bounds = part->terrain->bounds;
    if (!renderer->create_terrain || !part->terrain->triangle_count)
        return ROOST_OK;
    roost_code code =
        rst_batch_take_answer(batch, renderer->create_terrain(renderer->user, &terrain, &batch->object));
    if (code == ROOST_OK)
        tell_of_terrain(batch->job, true);
    return code;
}

static void destroy_terrain(const roost_renderer *renderer, rst_batch *batch)
{
    if (renderer->destroy_terrain)
        renderer->destroy_terrain(renderer->user, batch->object);
    tell_of_terrain(batch->job, false);
}

static const rst_batch_kind terrain_kind = {.name = "terrain",
                                            .create_cost = RST_COST_KIND("create terrain"),
                                            .destroy_cost = RST_COST_KIND("destroy terrain"),
                                            .create = create_terrain,
                                            .destroy = destroy_terrain};

static void dispatch_terrain(rst_build_job *job)
{
    if (is_ready(job, file_of(job)->terrain))
        build(job, &terrain_kind);
}

const rst_build_job_kind rst_terrain_job_kind = {.content = RST_TERRAIN, .dispatch = dispatch_terrain};

static roost_code create_water(rst_batch *batch, roost_batch_info *info)
{
    const roost_renderer *renderer = &batch->job->scene->base->renderer;
    const rst_water_resource *part = (const rst_water_resource *)batch->job->asset.resource;
    roost_water_info water = {info->tile, part->drawable.resource.path, &part->asset, info->appearance};
    info->bounds = part->asset.liquid->bounds;
    return renderer->create_water
               ? rst_batch_take_answer(batch, renderer->create_water(renderer->user, &water, &batch->object))
               : ROOST_OK;
}

static void destroy_water(const roost_renderer *renderer, rst_batch *batch)
{
    if (renderer->destroy_water)
        renderer->destroy_water(renderer->user, batch->object);
}

static const rst_batch_kind water_kind = {.name = "water",
                                          .create_cost = RST_COST_KIND("create water"),
                                          .destroy_cost = RST_COST_KIND("destroy water"),
                                          .create = create_water,
                                          .destroy = destroy_water};

static void dispatch_water(rst_build_job *job)
{
    if (is_ready(job, file_of(job)->water))
        build(job, &water_kind);
}

const rst_build_job_kind rst_water_job_kind = {.content = RST_WATER, .dispatch = dispatch_water};
