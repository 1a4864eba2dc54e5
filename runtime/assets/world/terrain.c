/* A tile's terrain, as a part of its file. */
#include "assets/world/ground.h"

static void publish(rst_drawable *drawable)
{
    rst_resource_settle(&drawable->resource, ROOST_OK);
}

static size_t extra_bytes(const rst_resource *resource)
{
    const rst_terrain_resource *self = (const rst_terrain_resource *)resource;
    return rst_terrain_size(self->terrain) + rst_drawable_bytes(&self->drawable);
}

static bool destroy(rst_resource *resource)
{
    rst_terrain_resource *self = (rst_terrain_resource *)resource;
    if (!rst_drawable_destroy(&self->drawable))
        return false;
    roost_terrain_release(self->terrain);
    return true;
}

rst_resource *rst_terrain_alloc(rst_work *work, const rst_tile_contents *contents)
{
    static const rst_resource_kind kind = {.name = "terrain",
                                           .size = sizeof(rst_terrain_resource),
                                           .is_part = true,
                                           .start = rst_drawable_adopt,
                                           .extra_bytes = extra_bytes,
                                           .destroy = destroy};
    const roost_terrain *terrain = contents->terrain;
    rst_drawable *part = (rst_drawable *)rst_part_alloc(work, &kind);
    if (!part || !rst_drawable_alloc(part, &work->context, NULL, terrain->texture_count, 0))
        return rst_part_free(work, (rst_resource *)part);
    for (const roost_terrain_draw *draw = terrain->draws; draw < terrain->draws + terrain->draw_count; draw++)
        for (uint32_t slot = 0; draw->index_count && slot < draw->texture_count; slot++)
            part->texture_paths[draw->textures[slot]] = terrain->texture_paths[draw->textures[slot]];
    return &part->resource;
}

void rst_terrain_prepare(rst_resource *part, const rst_tile_contents *contents)
{
    rst_terrain_resource *self = (rst_terrain_resource *)part;
    const rst_base *base = part->resources->base;
    self->terrain = contents->terrain;
    self->drawable.publish = publish;
    if (contents->terrain_mesh)
        rst_upload_prepare_mesh(&self->drawable.uploads[0], base, part->path, contents->terrain_mesh,
                                contents->terrain);
    rst_upload_prepare_texture(&self->drawable.uploads[1], base, part->path, contents->blend,
                               contents->terrain);
}
