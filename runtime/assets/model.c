/* A model's way in: read and build, ask for its textures, upload its mesh, wait for the textures. */
#include "assets/assets.h"

#include "core/streamer.h"
#include "core/work.h"

#include <roost/m2/checked.h>

#define SLOTS_A_STEP 4U

static rst_model_asset *asset_of(rst_task *task)
{
    return (rst_model_asset *)rst_resource_of(task);
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    const roost_streamer *s = work->streamer;
    const rst_context *context = &work->context;
    rst_model_asset *asset = (rst_model_asset *)resource;
    rst_model_options options = {s->first_settings.up_axis, s->first_settings.winding, asset->keeps_mesh,
                                 rst_memory_request_counter(s->memory)};
    rst_bytes file;
    roost_model *model = NULL;
    roost_mesh *mesh = NULL;
    roost_code code = rst_files_read(s->files, context, resource->path, &file);
    if (!code)
        code = rst_model_build(context, resource->path, file, &work->companions, &options, &model, &mesh);
    if (code)
        return code;
    resource->payload = rst_checked_alloc(context, resource->path,
                                          model->texture_count * (sizeof(rst_use) + sizeof(roost_object)));
    if (!resource->payload) {
        rst_free(asset->keeps_mesh ? NULL : mesh);
        roost_model_release(model);
        return ROOST_NO_MEMORY;
    }
    asset->motion = s->build_prototype(context, model);
    asset->shown = (roost_asset){.path = resource->path, .model = model};
    asset->upload = (rst_upload){.model = model, .mesh = mesh};
    if (mesh)
        rst_upload_stage(s, resource->path, &asset->upload);
    return ROOST_OK;
}

static void drop_mesh(roost_streamer *s, rst_model_asset *asset)
{
    if (!asset->keeps_mesh)
        rst_discard(s, (void *)asset->upload.mesh);
    asset->upload.mesh = NULL;
}

static void publish(roost_streamer *s, rst_task *task)
{
    rst_model_asset *asset = asset_of(task);
    rst_resource *resource = &asset->resource;
    roost_object *textures = (roost_object *)(resource->dependencies + resource->dependency_count);
    for (uint32_t i = 0; i < resource->dependency_count; i++) {
        const rst_texture_asset *texture = (rst_texture_asset *)resource->dependencies[i].resource;
        textures[i] = texture ? texture->upload.object : 0;
    }
    asset->shown.textures = textures;
    asset->shown.mesh = asset->upload.object;
    if (rst_model_has_anim_files(asset->shown.model))
        rst_key_watch_add(s, resource);
    rst_resource_settle(s, resource, ROOST_OK);
}

static const rst_step publish_step = {publish, ROOST_LANE_MAILBOX, RST_COST_CHORE};

static void upload(roost_streamer *s, rst_task *task)
{
    rst_model_asset *asset = asset_of(task);
    if (!rst_upload_step(s, &asset->resource, &asset->upload))
        return;
    drop_mesh(s, asset);
    if (asset->resource.state == RST_SETTLED)
        rst_resource_drop_dependencies(s, &asset->resource);
    rst_resource_await(s, &asset->resource, &publish_step);
}

static const rst_step upload_step = {upload, ROOST_LANE_UPLOAD, RST_ADMITS_ITSELF};

static void ask_for_textures(roost_streamer *s, rst_task *task)
{
    rst_model_asset *asset = asset_of(task);
    rst_resource *resource = &asset->resource;
    const roost_model *model = asset->shown.model;
    for (unsigned i = 0; i < SLOTS_A_STEP && resource->dependency_count < model->texture_count; i++) {
        const char *path = model->textures[resource->dependency_count].path;
        rst_use *use = &resource->dependencies[resource->dependency_count];
        *use = (rst_use){0};
        if (*path && !rst_acquire(s, &rst_texture_kind, path, use, task)) {
            rst_resource_hold_or_fail(s, resource);
            return;
        }
        resource->dependency_count++;
    }
    if (resource->dependency_count < model->texture_count)
        return;
    if (asset->upload.mesh)
        rst_resource_continue(s, resource, &upload_step);
    else
        rst_resource_await(s, resource, &publish_step);
}

static void loaded(roost_streamer *s, rst_resource *resource)
{
    static const rst_step step = {ask_for_textures, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    resource->stage = ROOST_STAGE_UPLOADING;
    resource->dependencies = resource->payload;
    rst_resource_continue(s, resource, &step);
}

static void ask_about_mesh(roost_streamer *s, rst_task *task)
{
    rst_model_asset *asset = asset_of(task);
    asset->keeps_mesh = s->host.keep_mesh(s->host.user, asset->resource.path);
    rst_work_submit(s, &asset->resource);
}

static void start(roost_streamer *s, rst_resource *resource)
{
    static const rst_step step = {ask_about_mesh, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    if (s->host.keep_mesh)
        rst_resource_continue(s, resource, &step);
    else
        rst_work_submit(s, resource);
}

static size_t weigh(const rst_resource *resource)
{
    const rst_model_asset *asset = (const rst_model_asset *)resource;
    return rst_model_size(asset->shown.model) + asset->upload.size;
}

static bool dismantle(roost_streamer *s, rst_resource *resource)
{
    rst_model_asset *asset = (rst_model_asset *)resource;
    if (!rst_upload_destroy(s, &asset->upload))
        return false;
    rst_key_watch_remove(s, resource);
    drop_mesh(s, asset);
    rst_discard_model(s, asset->shown.model);
    return true;
}

const rst_kind rst_model_kind = {.name = "model",
                                 .size = sizeof(rst_model_asset),
                                 .tally = RST_TALLY_MODELS,
                                 .is_file = true,
                                 .is_cached = true,
                                 .start = start,
                                 .load = load,
                                 .loaded = loaded,
                                 .weigh = weigh,
                                 .dismantle = dismantle};
