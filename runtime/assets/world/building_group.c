/* One group of a building, as a part of that. */
#include "assets/world/building.h"

static void publish(rst_drawable *drawable)
{
    rst_group_resource *self = (rst_group_resource *)drawable;
    self->liquid.mesh = drawable->uploads[1].object;
    self->liquid.textures = drawable->textures;
    rst_resource_settle(&drawable->resource, ROOST_OK);
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    const rst_context *context = &work->context;
    rst_group_resource *self = (rst_group_resource *)resource;
    rst_drawable *drawable = &self->drawable;
    rst_bytes file;
    const roost_building_group *group = NULL;
    rst_group_meshes meshes = {0};
    roost_code code = rst_files_read(work->files, context, resource->path, &file);
    if (!code)
        code = rst_building_group_build(context, self->root, self->index, file, &group, &meshes);
    context->free(context->user, file.data);
    if (code)
        return code;
    const roost_liquid *liquid =
        meshes.liquid && rst_wants(work->base, ROOST_CONTENT_WATER) ? group->liquid : NULL;
    bool has_memory = rst_drawable_alloc(drawable, context, liquid ? liquid->texture_paths : NULL,
                                         liquid ? liquid->texture_count : 0, 0);
    if (!has_memory || !liquid)
        context->free(context->user, meshes.liquid);
    if (!has_memory) {
        context->free(context->user, meshes.walls);
        rst_building_group_release(group);
        return ROOST_NO_MEMORY;
    }
    self->group = group;
    self->liquid.liquid = liquid;
    if (meshes.walls)
        rst_upload_prepare_mesh(&drawable->uploads[0], work->base, resource->path, meshes.walls, group);
    if (liquid)
        rst_upload_prepare_mesh(&drawable->uploads[1], work->base, resource->path, meshes.liquid, liquid);
    return ROOST_OK;
}

static size_t extra_bytes(const rst_resource *resource)
{
    const rst_group_resource *self = (const rst_group_resource *)resource;
    return rst_building_group_size(self->group) + rst_drawable_bytes(&self->drawable);
}

static void release_group(const void *group)
{
    rst_building_group_release(group);
}

static bool destroy(rst_resource *resource)
{
    rst_group_resource *self = (rst_group_resource *)resource;
    if (!rst_drawable_destroy(&self->drawable))
        return false;
    rst_discard_object(resource->resources->tasks, self->group,
                       self->group ? rst_building_group_size(self->group) : 0, release_group);
    rst_building_root_release(self->root);
    rst_resource_unpin(resource->product);
    return true;
}

bool rst_group_start(rst_building_resource *building, uint32_t index, rst_use *use)
{
    static const rst_resource_kind kind = {.name = "building group",
                                           .size = sizeof(rst_group_resource),
                                           .is_file = true,
                                           .is_part = true,
                                           .load = load,
                                           .adopt = rst_drawable_adopt,
                                           .extra_bytes = extra_bytes,
                                           .destroy = destroy};
    rst_resource *whole = &building->drawable.resource;
    rst_group_resource *self = (rst_group_resource *)rst_resource_create(
        whole->resources, &kind, whole->layer, rst_building_group_path(building->root, index));
    if (!self)
        return false;
    self->root = rst_building_root_retain(building->root);
    self->index = index;
    self->drawable.has_optional_textures = true;
    self->drawable.publish = publish;
    self->drawable.resource.product = whole;
    whole->pins++; /* a cancelled job may come back after the building has gone */
    rst_resource_start(&self->drawable.resource, use, &whole->async.task);
    return true;
}
