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
                                           .reloader = &rst_announced_reloader,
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
    bool is_streamed = rst_streams_textures(work->base);
    uint32_t side = self->first_side > RST_FIRST_SIDE ? self->first_side : RST_FIRST_SIDE;
    roost_code code = rst_texture_load_part(work, is_streamed ? side : 0, 0);
    const roost_texture *texture = resource->payload;
    if (code)
        return code;
    if (is_streamed && rst_coarsest_level(texture) &&
        !(self->stream = rst_texture_stream_alloc(&work->context, self, texture))) {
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
    if (stream && resource->state == RST_LOADING && !resource->is_successor)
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
    if (!rst_upload_destroy(resource->resources->tasks, &self->upload))
        return false;
    if (self->swaps_with)
        rst_resource_unpin(self->swaps_with);
    return true;
}

static void inherit(rst_resource *resource, rst_resource *old)
{
    rst_texture_resource *self = (rst_texture_resource *)resource;
    const rst_texture_stream *stream = ((const rst_texture_resource *)old)->stream;
    if (stream)
        self->first_side = rst_texture_stream_side(stream, stream->detail.held);
    if (!upload_of(old)->is_created || !old->resources->base->renderer.swap_textures)
        return;
    /* A renderer may keep a replacement's path for as long as the texture lives. */
    resource->path = old->path;
    self->swaps_with = old;
    old->pins++;
}

/* A renderer that can swap textures keeps the name, so nothing that uses it has to be made again. */
static bool swap(rst_resource *successor, rst_resource *old)
{
    rst_texture_resource *from = (rst_texture_resource *)successor;
    rst_texture_resource *to = (rst_texture_resource *)old;
    const roost_renderer *renderer = &old->resources->base->renderer;
    if (from->stream)
        rst_texture_stream_begin(from->stream);
    if (!from->swaps_with)
        return false;
    if (to->stream)
        rst_texture_stream_end(to->stream);
    if ((to->stream = from->stream)) {
        to->stream->texture = to;
        to->stream->task.path = old->path;
    }
    from->stream = NULL;
    uint32_t old_size = to->upload.size;
    to->upload.size = from->upload.size;
    from->upload.size = old_size;
    rst_cache_recount(old);
    renderer->swap_textures(renderer->user, to->upload.object, from->upload.object);
    return true;
}

static const rst_reloader reloader = {.is_announced = true, .inherit = inherit, .swap = swap};

const rst_resource_kind rst_texture_kind = {.name = "texture",
                                            .size = sizeof(rst_texture_resource),
                                            .counter = RST_COUNT_TEXTURES,
                                            .is_file = true,
                                            .is_cached = true,
                                            .is_drawn = true,
                                            .reloader = &reloader,
                                            .load = load,
                                            .adopt = adopt,
                                            .fill_event = fill_event,
                                            .extra_bytes = extra_bytes,
                                            .destroy = destroy};
