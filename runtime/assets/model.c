#include "assets/assets.h"

static rst_model_resource *model_of(rst_task *task)
{
    return (rst_model_resource *)rst_resource_of(task);
}

static void publish(rst_drawable *drawable)
{
    rst_model_resource *self = (rst_model_resource *)drawable;
    self->asset.textures = drawable->textures;
    self->asset.mesh = drawable->uploads[0].object;
    if (rst_model_has_anim_files(self->asset.model))
        rst_anim_watch_add(self);
    rst_resource_settle(&drawable->resource, ROOST_OK);
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    const rst_base *base = work->base;
    const rst_context *context = &work->context;
    rst_model_resource *self = (rst_model_resource *)resource;
    rst_model_options options = {.up_axis = base->fixed_settings.up_axis,
                                 .winding = base->fixed_settings.winding,
                                 .keep_mesh = self->drawable.keeps_data,
                                 .request_counter = rst_memory_request_counter(base->memory),
                                 .read_emitters = rst_wants(base, ROOST_CONTENT_EFFECTS)};
    rst_bytes file;
    roost_model *model = NULL;
    roost_mesh *mesh = NULL;
    roost_code code = rst_files_read(work->files, context, resource->path, &file);
    if (!code)
        code = rst_model_build(context, resource->path, file, &work->companions, &options, &model, &mesh);
    if (code)
        return code;
    if (!rst_drawable_alloc(&self->drawable, context, NULL, model->texture_count, 0)) {
        rst_free(self->drawable.keeps_data ? NULL : mesh);
        roost_model_release(model);
        return ROOST_NO_MEMORY;
    }
    for (uint32_t i = 0; i < model->texture_count; i++)
        self->drawable.texture_paths[i] = model->textures[i].path;
    self->drawable.publish = publish;
    self->motion = ((const rst_assets *)resource->layer)->build_prototype(context, model);
    if (options.read_emitters) {
        self->has_billboards = rst_model_has_billboards(model);
        self->has_emitters = model->particle_count || model->ribbon_count;
    }
    self->asset = (roost_asset){.path = resource->path, .model = model};
    self->prototype.asset = &self->asset;
    if (mesh)
        rst_upload_prepare_mesh(&self->drawable.uploads[0], base, resource->path, mesh, model);
    return ROOST_OK;
}

static void ask_about_mesh(rst_task *task)
{
    rst_model_resource *self = model_of(task);
    const roost_desc *host = &self->drawable.resource.resources->base->host;
    self->drawable.keeps_data = host->keep_mesh(host->user, self->drawable.resource.path);
    rst_work_submit(&self->drawable.resource);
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
    return rst_model_size(self->asset.model) + rst_drawable_bytes(&self->drawable);
}

static void release_model(const void *model)
{
    roost_model_release(model);
}

static bool destroy(rst_resource *resource)
{
    rst_model_resource *self = (rst_model_resource *)resource;
    const roost_model *model = self->asset.model;
    if (!rst_drawable_destroy(&self->drawable))
        return false;
    rst_anim_watch_remove(self);
    rst_discard_object(resource->resources->tasks, model, model ? rst_model_size(model) : 0, release_model);
    return true;
}

/* A successor first loads the .anim files that the old one has read, so that no pose is lost and a
 * half-written one is noticed. */
static roost_code approve(rst_reload *reload, roost_error *error)
{
    const roost_model *old = ((const rst_model_resource *)reload->old)->asset.model;
    rst_model_resource *successor = (rst_model_resource *)reload->awaited.resource;
    const roost_model *model = successor->asset.model;
    const rst_resource *anim_job = reload->extra.resource;
    if (anim_job && anim_job->code != ROOST_OK)
        rst_resource_describe(anim_job, error);
    if (anim_job || !rst_model_has_anim_files(old))
        return anim_job ? anim_job->code : ROOST_OK;
    for (uint32_t i = 0; i < old->sequence_count; i++)
        if (roost_model_sequence_state(old, i) != ROOST_NOT_NOW)
            roost_model_prefetch(model, i);
    if (!rst_model_wants_anim_files(model))
        return ROOST_OK;
    return rst_anim_files_acquire(successor, &reload->extra, &reload->task)
               ? ROOST_NOT_NOW
               : rst_describe_refusal(reload->old->resources->base, reload->old->path, error);
}

static const rst_reloader reloader = {.is_announced = true, .approve = approve};

const rst_resource_kind rst_model_kind = {.name = "model",
                                          .size = sizeof(rst_model_resource),
                                          .counter = RST_COUNT_MODELS,
                                          .is_file = true,
                                          .is_cached = true,
                                          .is_drawn = true,
                                          .reloader = &reloader,
                                          .start = start,
                                          .load = load,
                                          .adopt = rst_drawable_adopt,
                                          .fill_event = fill_event,
                                          .extra_bytes = extra_bytes,
                                          .destroy = destroy};
