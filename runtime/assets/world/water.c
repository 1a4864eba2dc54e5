/* A tile's liquids, as a part of its file. */
#include "assets/world/ground.h"

static void publish(rst_drawable *drawable)
{
    rst_water_resource *self = (rst_water_resource *)drawable;
    self->asset.mesh = drawable->uploads[0].object;
    self->asset.textures = drawable->textures;
    rst_resource_settle(&drawable->resource, ROOST_OK);
}

static size_t extra_bytes(const rst_resource *resource)
{
    const rst_water_resource *self = (const rst_water_resource *)resource;
    return rst_liquid_size(self->asset.liquid) + rst_drawable_bytes(&self->drawable);
}

static bool destroy(rst_resource *resource)
{
    rst_water_resource *self = (rst_water_resource *)resource;
    if (!rst_drawable_destroy(&self->drawable))
        return false;
    roost_liquid_release(self->asset.liquid);
    return true;
}

rst_resource *rst_water_alloc(rst_work *work, const rst_tile_contents *contents)
{
    static const rst_resource_kind kind = {.name = "water",
                                           .size = sizeof(rst_water_resource),
                                           .is_part = true,
                                           .start = rst_drawable_adopt,
                                           .extra_bytes = extra_bytes,
                                           .destroy = destroy};
    const roost_liquid *liquid = contents->water;
    rst_drawable *part = (rst_drawable *)rst_part_alloc(work, &kind);
    if (!part || !rst_drawable_alloc(part, &work->context, liquid->texture_paths, liquid->texture_count, 0))
        return rst_part_free(work, (rst_resource *)part);
    return &part->resource;
}

void rst_water_prepare(rst_resource *part, const rst_tile_contents *contents)
{
    rst_water_resource *self = (rst_water_resource *)part;
    self->asset.liquid = contents->water;
    self->drawable.has_optional_textures = true;
    self->drawable.publish = publish;
    rst_upload_prepare_mesh(&self->drawable.uploads[0], part->resources->base, part->path,
                            contents->water_mesh, contents->water);
}
