#include "assets/drawable.h"

#include "assets/assets.h"
#include "assets/texture.h"

#include <roost/m2/checked.h>

#define TEXTURES_A_STEP 4U

void *rst_drawable_alloc(rst_drawable *drawable, const rst_context *context, const char *const *paths,
                         uint32_t texture_count, size_t extra)
{
    size_t use_count = (size_t)drawable->part_count + texture_count;
    rst_use *uses = rst_checked_alloc(context, drawable->resource.path,
                                      use_count * sizeof *uses +
                                          texture_count * (sizeof(roost_object) + sizeof *paths) + extra);
    if (!(drawable->resource.payload = uses))
        return NULL;
    drawable->texture_count = texture_count;
    drawable->textures = (roost_object *)(uses + use_count);
    drawable->texture_paths = (const char **)(drawable->textures + texture_count);
    for (uint32_t i = 0; i < texture_count; i++)
        drawable->texture_paths[i] = paths ? paths[i] : "";
    return drawable->texture_paths + texture_count;
}

static void publish(rst_task *task)
{
    rst_drawable *self = (rst_drawable *)rst_resource_of(task);
    rst_resource *resource = &self->resource;
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        const rst_resource *dependency = resource->dependencies[i].resource;
        resource->shortage = rst_shortage_with(resource->shortage, dependency);
        if (i >= self->part_count)
            self->textures[i - self->part_count] = rst_texture_object(dependency);
    }
    self->publish(self);
}

static void drop_data(rst_drawable *self, rst_upload *upload)
{
    if (!self->keeps_data)
        rst_discard(self->resource.resources->tasks, (void *)upload->data);
    upload->data = NULL;
}

static rst_upload *next_upload(rst_drawable *self)
{
    for (rst_upload *upload = self->uploads; upload < self->uploads + RST_DRAWABLE_UPLOADS; upload++)
        if (upload->data)
            return upload;
    return NULL;
}

/* The room is wanted for others at once, and not only when its users let go. */
static void drop_all_after_failure(rst_drawable *self)
{
    for (rst_upload *upload; (upload = next_upload(self));)
        drop_data(self, upload);
    rst_resource_drop_dependencies(&self->resource);
}

static const rst_step publish_step = {publish, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};

static void upload(rst_task *task)
{
    rst_drawable *self = (rst_drawable *)rst_resource_of(task);
    rst_upload *current = next_upload(self);
    if (!rst_upload_step(&self->resource, current))
        return;
    drop_data(self, current);
    if (self->resource.state == RST_SETTLED)
        drop_all_after_failure(self);
    else if (!next_upload(self))
        rst_resource_await(&self->resource, &publish_step);
}

static void ask_for_textures(rst_task *task)
{
    static const rst_step upload_step = {upload, ROOST_LANE_UPLOAD, NULL};
    rst_drawable *self = (rst_drawable *)rst_resource_of(task);
    rst_resource *resource = &self->resource;
    uint32_t end = self->part_count + self->texture_count;
    for (unsigned i = 0; i < TEXTURES_A_STEP && resource->dependency_count < end; i++) {
        const char *path = self->texture_paths[resource->dependency_count - self->part_count];
        rst_use *use = &resource->dependencies[resource->dependency_count];
        *use = (rst_use){0};
        if (*path && !rst_asset_acquire(resource->layer, &rst_texture_kind, path, use, task)) {
            rst_resource_hold_or_fail(resource);
            if (resource->state == RST_SETTLED)
                drop_all_after_failure(self);
            return;
        }
        if (use->resource && self->has_optional_textures)
            rst_use_make_optional(use);
        resource->dependency_count++;
    }
    if (resource->dependency_count < end)
        return;
    if (next_upload(self))
        rst_resource_continue(resource, &upload_step);
    else
        rst_resource_await(resource, &publish_step);
}

void rst_drawable_adopt(rst_resource *resource)
{
    static const rst_step step = {ask_for_textures, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    resource->stage = ROOST_STAGE_UPLOADING;
    resource->dependencies = resource->payload;
    rst_resource_continue(resource, &step);
}

size_t rst_drawable_bytes(const rst_drawable *drawable)
{
    return (size_t)drawable->uploads[0].size + drawable->uploads[1].size;
}

bool rst_drawable_destroy(rst_drawable *drawable)
{
    rst_upload *upload = &drawable->uploads[drawable->uploads[1].kind ? 1 : 0];
    if (!rst_upload_destroy(drawable->resource.resources->tasks, upload))
        return false;
    drop_data(drawable, upload);
    upload->kind = NULL;
    return upload == drawable->uploads;
}
