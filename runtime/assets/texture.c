#include "assets/texture.h"

#include <roost/m2/texture_build.h>

typedef struct texture_resource {
    rst_resource resource;
    rst_upload upload;
} texture_resource;

static roost_code build(rst_work *work, rst_resource *resource, bool decode_dxt)
{
    rst_bytes file;
    roost_code code = rst_files_read(work->files, &work->context, resource->path, &file);
    if (code)
        return code;
    rst_texture_options options = {decode_dxt, work->base->fixed_settings.complete_mips};
    roost_texture *texture = NULL;
    code = rst_texture_build(&work->context, resource->path, file, options, &texture);
    resource->payload = code ? NULL : texture;
    return code;
}

static roost_code load_pixels(rst_work *work, rst_resource *resource)
{
    return build(work, resource, true);
}

static void fill_pixels_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    event->pixels = is_complete ? resource->payload : NULL;
}

const rst_resource_kind rst_pixels_kind = {.name = "pixels",
                                           .size = sizeof(rst_resource),
                                           .counter = RST_COUNT_TEXTURES,
                                           .is_file = true,
                                           .is_cached = true,
                                           .load = load_pixels,
                                           .fill_event = fill_pixels_event};

static rst_upload *upload_of(const rst_resource *resource)
{
    return &((texture_resource *)resource)->upload;
}

roost_object rst_texture_object(const rst_resource *texture)
{
    return texture ? upload_of(texture)->object : 0;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    roost_code code = build(work, resource, work->base->fixed_settings.decode_dxt);
    if (!code)
        rst_upload_prepare_texture(upload_of(resource), work->base, resource->path, resource->payload, NULL);
    return code;
}

static void upload(rst_task *task)
{
    rst_resource *resource = rst_resource_of(task);
    if (!rst_upload_step(resource, upload_of(resource)))
        return;
    rst_discard(resource->resources->tasks, resource->payload);
    upload_of(resource)->data = resource->payload = NULL;
    rst_resource_settle(resource, ROOST_OK);
}

static void adopt(rst_resource *resource)
{
    static const rst_step step = {upload, ROOST_LANE_UPLOAD, NULL};
    resource->stage = ROOST_STAGE_UPLOADING;
    rst_resource_continue(resource, &step);
}

static void fill_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    event->texture = is_complete ? rst_texture_object(resource) : 0;
}

static size_t extra_bytes(const rst_resource *resource)
{
    return upload_of(resource)->size;
}

static bool destroy(rst_resource *resource)
{
    return rst_upload_destroy(resource->resources->tasks, upload_of(resource));
}

const rst_resource_kind rst_texture_kind = {.name = "texture",
                                            .size = sizeof(texture_resource),
                                            .counter = RST_COUNT_TEXTURES,
                                            .is_file = true,
                                            .is_cached = true,
                                            .load = load,
                                            .adopt = adopt,
                                            .fill_event = fill_event,
                                            .extra_bytes = extra_bytes,
                                            .destroy = destroy};
