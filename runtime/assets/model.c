/* A model's way in: read and build, ask for its textures, upload its mesh, wait for the textures. */
#include "assets/assets.h"
#include "assets/texture.h"

#include <roost/m2/checked.h>

#define SLOTS_A_STEP 4U

static rst_model_resource *model_of(rst_task *task)
{
    return (rst_model_resource *)rst_resource_of(task);
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    const rst_base *base = work->base;
    const rst_context *context = &work->context;
    rst_model_resource *self = (rst_model_resource *)resource;
    rst_model_options options = {base->fixed_settings.up_axis, base->fixed_settings.winding, self->keeps_mesh,
                                 rst_memory_request_counter(base->memory)};
    rst_bytes file;
    roost_model *model = NULL;
    roost_mesh *mesh = NULL;
    roost_code code = rst_files_read(work->files, context, resource->path, &file);
    if (!code)
        code = rst_model_build(context, resource->path, file, &work->companions, &options, &model, &mesh);
    if (code)
        return code;
    resource->payload = rst_checked_alloc(context, resource->path,
                                          model->texture_count * (sizeof(rst_use) + sizeof(roost_object)));
    if (!resource->payload) {
        rst_free(self->keeps_mesh ? NULL : mesh);
        roost_model_release(model);
        return ROOST_NO_MEMORY;
    }
    self->motion = ((const rst_assets *)resource->layer)->build_prototype(context, model);
    self->asset = (roost_asset){.path = resource->path, .model = model};
    self->prototype.asset = &self->asset;
    if (mesh)
        rst_upload_prepare_mesh(&self->upload, base, resource->path, mesh, model);
    return ROOST_OK;
}

static void drop_mesh(rst_model_resource *self)
{
    if (!self->keeps_mesh)
        rst_discard(self->resource.resources->tasks, (void *)self->upload.data);
    self->upload.data = NULL;
}

static void publish(rst_task *task)
{
    rst_model_resource *self = model_of(task);
    rst_resource *resource = &self->resource;
    roost_object *textures = (roost_object *)(resource->dependencies + resource->dependency_count);
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        textures[i] = rst_texture_object(resource->dependencies[i].resource);
        resource->shortage = rst_shortage_with(resource->shortage, resource->dependencies[i].resource);
    }
    self->asset.textures = textures;
    self->asset.mesh = self->upload.object;
    if (rst_model_has_anim_files(self->asset.model))
        rst_anim_watch_add(self);
    rst_resource_settle(resource, ROOST_OK);
}

static const rst_step publish_step = {publish, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};

static void upload(rst_task *task)
{
    rst_model_resource *self = model_of(task);
    if (!rst_upload_step(&self->resource, &self->upload))
        return;
    drop_mesh(self);
    if (self->resource.state == RST_SETTLED)
        rst_resource_drop_dependencies(&self->resource);
    rst_resource_await(&self->resource, &publish_step);
}

static void ask_for_textures(rst_task *task)
{
    static const rst_step upload_step = {upload, ROOST_LANE_UPLOAD, NULL};
    rst_model_resource *self = model_of(task);
    rst_resource *resource = &self->resource;
    const roost_model *model = self->asset.model;
    for (unsigned i = 0; i < SLOTS_A_STEP && resource->dependency_count < model->texture_count; i++) {
        const char *path = model->textures[resource->dependency_count].path;
        rst_use *use = &resource->dependencies[resource->dependency_count];
        *use = (rst_use){0};
        if (*path && !rst_asset_acquire(resource->layer, &rst_texture_kind, path, use, task)) {
            rst_resource_hold_or_fail(resource);
            return;
        }
        resource->dependency_count++;
    }
    if (resource->dependency_count < model->texture_count)
        return;
    if (self->upload.data)
        rst_resource_continue(resource, &upload_step);
    else
        rst_resource_await(resource, &publish_step);
}

static void adopt(rst_resource *resource)
{
    static const rst_step step = {ask_for_textures, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    resource->stage = ROOST_STAGE_UPLOADING;
    resource->dependencies = resource->payload;
    rst_resource_continue(resource, &step);
}

static void ask_about_mesh(rst_task *task)
{
    rst_model_resource *self = model_of(task);
    const roost_desc *host = &self->resource.resources->base->host;
    self->keeps_mesh = host->keep_mesh(host->user, self->resource.path);
    rst_work_submit(&self->resource);
}

static void start(rst_resource *resource)
{
    static const rst_step step = {ask_about_mesh, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (resource->resources->base->host.keep_mesh)
        rst_resource_continue(resource, &step);
    else
        rst_work_submit(resource);
}

static void fill_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    if (is_complete)
        event->asset = &((const rst_model_resource *)resource)->asset;
}

static size_t extra_bytes(const rst_resource *resource)
{
    const rst_model_resource *self = (const rst_model_resource *)resource;
    return rst_model_size(self->asset.model) + self->upload.size;
}

static void release_model(const void *model)
{
    roost_model_release(model);
}

static bool destroy(rst_resource *resource)
{
    rst_model_resource *self = (rst_model_resource *)resource;
    const roost_model *model = self->asset.model;
    if (!rst_upload_destroy(resource->resources->tasks, &self->upload))
        return false;
    rst_anim_watch_remove(self);
    drop_mesh(self);
    rst_discard_object(resource->resources->tasks, model, model ? rst_model_size(model) : 0, release_model);
    return true;
}

const rst_resource_kind rst_model_kind = {.name = "model",
                                          .size = sizeof(rst_model_resource),
                                          .counter = RST_COUNT_MODELS,
                                          .is_file = true,
                                          .is_cached = true,
                                          .start = start,
                                          .load = load,
                                          .adopt = adopt,
                                          .fill_event = fill_event,
                                          .extra_bytes = extra_bytes,
                                          .destroy = destroy};
