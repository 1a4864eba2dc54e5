#include "assets/texture_stream.h"

typedef struct texture_read {
    rst_work *work;
    rst_texture_options options;
} texture_read;

static roost_code read_open_file(void *user, const rst_reader *file)
{
    const texture_read *self = user;
    roost_texture *texture = NULL;
    roost_code code = rst_texture_read(&self->work->context, file, self->options, &texture);
    self->work->resource->payload = code ? NULL : texture;
    return code;
}

static roost_code read_texture(rst_work *work, rst_texture_options options)
{
    options.complete_mips = work->base->fixed_settings.complete_mips;
    return rst_files_with(work->files, &work->context, work->resource->path, read_open_file,
                          &(texture_read){work, options});
}

roost_code rst_texture_load_part(rst_work *work, uint32_t max_side, uint32_t end_level)
{
    return read_texture(work, (rst_texture_options){.decode_dxt = work->base->fixed_settings.decode_dxt,
                                                    .max_side = max_side,
                                                    .end_level = end_level});
}

static roost_code load_pixels(rst_work *work, rst_resource *resource)
{
    (void)resource;
    return read_texture(work, (rst_texture_options){.decode_dxt = true});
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
    return &((rst_texture_resource *)resource)->upload;
}

roost_object rst_texture_object(const rst_resource *texture)
{
    return texture ? upload_of(texture)->object : 0;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    rst_texture_resource *self = (rst_texture_resource *)resource;
    roost_code code = rst_texture_load_part(work, rst_streams_textures(work->base) ? RST_FIRST_SIDE : 0, 0);
    const roost_texture *texture = resource->payload;
    if (code)
        return code;
    if (texture->first_level && !(self->stream = rst_texture_stream_alloc(&work->context, self, texture))) {
        work->context.free(work->context.user, resource->payload);
        resource->payload = NULL;
        return ROOST_NO_MEMORY;
    }
    rst_upload_prepare_texture(&self->upload, work->base, resource->path, texture, NULL);
    return ROOST_OK;
}

static void upload(rst_task *task)
{
    rst_resource *resource = rst_resource_of(task);
    if (!rst_upload_step(resource, upload_of(resource)))
        return;
    rst_discard(resource->resources->tasks, resource->payload);
    upload_of(resource)->data = resource->payload = NULL;
    rst_texture_stream *stream = ((rst_texture_resource *)resource)->stream;
    if (stream && resource->state == RST_LOADING)
        rst_texture_stream_begin(stream);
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
    rst_texture_resource *self = (rst_texture_resource *)resource;
    if (self->stream)
        rst_texture_stream_end(self->stream);
    self->stream = NULL;
    return rst_upload_destroy(resource->resources->tasks, &self->upload);
}

const rst_resource_kind rst_texture_kind = {.name = "texture",
                                            .size = sizeof(rst_texture_resource),
                                            .counter = RST_COUNT_TEXTURES,
                                            .is_file = true,
                                            .is_cached = true,
                                            .is_drawn = true,
                                            .load = load,
                                            .adopt = adopt,
                                            .fill_event = fill_event,
                                            .extra_bytes = extra_bytes,
                                            .destroy = destroy};
