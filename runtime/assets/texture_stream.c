#include "assets/assets.h"

#include <roost/m2/checked.h>

#include <math.h>

/* Changes hold their bytes until they are uploaded, and cannot be taken back, so only a few are under way. */
#define MOST_CHANGE_BYTES ((size_t)16 << 20)
#define CHANGES_IN_A_CAP 8U

/* Reads and uploads the levels that take a texture to `level`. */
typedef struct change {
    rst_resource resource; /* its path is the texture's, which it pins */
    rst_upload upload;
    rst_resource *texture;
    rst_texture_stream before; /* a copy, for the worker */
    uint8_t level;
} change;

bool rst_streams_textures(const rst_base *base)
{
    const roost_renderer *renderer = &base->renderer;
    return base->fixed_settings.texture_streaming && renderer->create_texture &&
           (renderer->swap_textures || (renderer->set_base_level && renderer->fill_texture));
}

static bool has_base_level(const rst_base *base)
{
    return base->renderer.set_base_level && base->renderer.fill_texture;
}

static rst_texture_streams *streams_of(const rst_texture_stream *stream)
{
    return &((rst_assets *)stream->texture->resource.layer)->streams;
}

static uint32_t side_at(uint32_t full_side, uint32_t level)
{
    return full_side >> level ? full_side >> level : 1;
}

static uint32_t level_bytes(const roost_texture *texture, uint32_t level)
{
    uint32_t width = side_at(texture->full_width, level);
    uint32_t height = side_at(texture->full_height, level);
    if (texture->format == ROOST_PIXELS_RGBA8)
        return width * height * 4;
    bool has_small_blocks = texture->format == ROOST_PIXELS_DXT1 || texture->format == ROOST_PIXELS_DXT1A;
    return (width + 3) / 4 * ((height + 3) / 4) * (has_small_blocks ? 8 : 16);
}

uint8_t rst_coarsest_level(const roost_texture *texture)
{
    uint32_t side = texture->full_width > texture->full_height ? texture->full_width : texture->full_height;
    uint32_t level = texture->first_level;
    while (side >> level > RST_FIRST_SIDE && level + 1 < texture->first_level + texture->level_count)
        level++;
    return (uint8_t)level;
}

uint32_t rst_texture_stream_side(const rst_texture_stream *stream, uint32_t level)
{
    return side_at(stream->full_width > stream->full_height ? stream->full_width : stream->full_height,
                   level);
}

rst_texture_stream *rst_texture_stream_alloc(const rst_context *context, rst_texture_resource *texture,
                                             const roost_texture *first)
{
    rst_texture_stream *stream = rst_checked_alloc(context, texture->resource.path, sizeof *stream);
    if (!stream)
        return NULL;
    uint8_t level = (uint8_t)first->first_level;
    *stream = (rst_texture_stream){.task.path = texture->resource.path,
                                   .texture = texture,
                                   .detail = {.held = level, .coarsest = rst_coarsest_level(first)},
                                   .format = first->format,
                                   .full_width = first->full_width,
                                   .full_height = first->full_height,
                                   .end_level = first->first_level + first->level_count,
                                   .wanted = level,
                                   .failed = RST_NO_LEVEL,
                                   .distance = INFINITY};
    stream->detail.bytes[level] = first->size;
    for (uint32_t coarser = level; coarser < stream->detail.coarsest; coarser++)
        stream->detail.bytes[coarser + 1] = stream->detail.bytes[coarser] - level_bytes(first, coarser);
    while (level--)
        stream->detail.bytes[level] = stream->detail.bytes[level + 1] + level_bytes(first, level);
    return stream;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    change *self = (change *)resource;
    const rst_texture_stream *before = &self->before;
    uint32_t end_level = has_base_level(work->base) ? before->detail.held : before->end_level;
    roost_code code = rst_texture_load_part(work, rst_texture_stream_side(before, self->level), end_level);
    const roost_texture *part = resource->payload;
    if (code)
        return code;
    if (part->format != before->format || part->full_width != before->full_width ||
        part->full_height != before->full_height || part->first_level != self->level ||
        part->first_level + part->level_count != end_level) {
        work->context.free(work->context.user, resource->payload);
        resource->payload = NULL;
        return rst_fail(&work->error, ROOST_CORRUPT,
                        "%s: detail: the file has changed since its small levels were read", resource->path);
    }
    rst_upload_prepare_texture(&self->upload, work->base, resource->path, part, NULL);
    return ROOST_OK;
}

static void upload(rst_task *task)
{
    change *self = (change *)rst_resource_of(task);
    if (!rst_upload_step(&self->resource, &self->upload))
        return;
    rst_discard(self->resource.resources->tasks, self->resource.payload);
    self->upload.data = self->resource.payload = NULL;
    rst_resource_settle(&self->resource, ROOST_OK);
}

static void adopt(rst_resource *resource)
{
    static const rst_step step = {upload, ROOST_LANE_UPLOAD, NULL};
    change *self = (change *)resource;
    if (has_base_level(resource->resources->base)) {
        self->upload.object = rst_texture_object(self->texture);
        self->upload.has_begun = self->upload.extends = true;
    }
    rst_resource_continue(resource, &step);
}

static bool destroy(rst_resource *resource)
{
    change *self = (change *)resource;
    if (!rst_upload_destroy(resource->resources->tasks, &self->upload))
        return false;
    rst_resource_unpin(self->texture);
    return true;
}

static void dispatch(rst_task *task);

static void wake_dispatcher(rst_texture_streams *streams)
{
    static const rst_step step = {dispatch, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (streams->waiting.count)
        rst_schedule_once(streams->resources->tasks, &streams->dispatcher, &step);
}

static void end_change(rst_texture_stream *stream)
{
    rst_texture_streams *streams = streams_of(stream);
    if (!stream->change.resource)
        return;
    streams->change_count--;
    streams->change_bytes -= stream->detail.bytes[((change *)stream->change.resource)->level];
    rst_use_end(&stream->change);
    wake_dispatcher(streams);
}

static void finish(rst_task *task);

static const rst_step finish_step = {finish, ROOST_LANE_UPLOAD, RST_COST_KIND("change a texture's detail")};

static void queue_change(rst_texture_stream *stream)
{
    rst_texture_streams *streams = streams_of(stream);
    stream->task.step = &finish_step;
    if (stream->wanted == stream->detail.held || stream->wanted == stream->failed ||
        rst_resource_is_dying(&stream->texture->resource)) {
        rst_park(&stream->task);
    } else if (stream->wanted > stream->detail.held && has_base_level(streams->resources->base)) {
        rst_schedule(streams->resources->tasks, &stream->task, &finish_step);
    } else if (stream->task.entry.queue != &streams->waiting) {
        rst_queue_push(&streams->waiting, &stream->task.entry);
        wake_dispatcher(streams);
    }
}

/* Without a change, it drops levels of a texture that has a base level. */
static void finish(rst_task *task)
{
    rst_texture_stream *stream = RST_OWNER(task, rst_texture_stream, task);
    rst_texture_resource *texture = stream->texture;
    rst_texture_streams *streams = streams_of(stream);
    const rst_base *base = streams->resources->base;
    change *made = (change *)stream->change.resource;
    bool has_failed = made && made->resource.code != ROOST_OK;
    uint8_t level = has_failed ? stream->detail.held : made ? made->level : stream->wanted;
    stream->failed = has_failed ? made->level : RST_NO_LEVEL;
    if (has_base_level(base)) {
        base->renderer.set_base_level(base->renderer.user, texture->upload.object, level);
    } else if (made && !has_failed) {
        base->renderer.swap_textures(base->renderer.user, texture->upload.object, made->upload.object);
        made->upload.size = texture->upload.size;
    }
    streams->bytes += (uint64_t)stream->detail.bytes[level] - texture->upload.size;
    texture->upload.size = stream->detail.bytes[level];
    stream->detail.held = level;
    rst_cache_recount(&texture->resource);
    end_change(stream);
    queue_change(stream);
}

static void start_change(rst_texture_streams *streams, rst_texture_stream *stream)
{
    static const rst_resource_kind kind = {.name = "texture detail",
                                           .size = sizeof(change),
                                           .is_file = true,
                                           .load = load,
                                           .adopt = adopt,
                                           .destroy = destroy};
    rst_resource *texture = &stream->texture->resource;
    change *self = (change *)rst_resource_create(streams->resources, &kind, texture->layer, "");
    if (!self && rst_pressure_hold_task(streams->resources, &streams->dispatcher))
        return;
    rst_park(&stream->task);
    if (!self) {
        stream->failed = stream->wanted;
        rst_log_refusal(streams->resources->base, texture->path);
        return;
    }
    /* A renderer may keep a replacement's path for as long as the texture lives. */
    self->resource.path = self->resource.async.task.path = texture->path;
    self->texture = texture;
    texture->pins++;
    self->before = *stream;
    self->level = stream->wanted;
    streams->change_count++;
    streams->change_bytes += stream->detail.bytes[self->level];
    rst_resource_start(&self->resource, &stream->change, &stream->task);
}

static void dispatch(rst_task *task)
{
    rst_texture_streams *streams = RST_OWNER(task, rst_texture_streams, dispatcher);
    const rst_base *base = streams->resources->base;
    size_t share = ((size_t)base->settings.memory_mb << 20) / CHANGES_IN_A_CAP;
    bool has_room = streams->change_bytes < MOST_CHANGE_BYTES && streams->change_bytes < share;
    if (streams->waiting.count && has_room && !base->is_closing)
        start_change(streams, RST_OWNER(rst_queue_first(&streams->waiting), rst_texture_stream, task.entry));
    else
        rst_park(task);
}

void rst_texture_streams_init(rst_texture_streams *streams, rst_resources *resources)
{
    streams->resources = resources;
    streams->dispatcher.entry.level = RST_LEVEL_BACKGROUND;
    rst_list_init(&streams->all);
    rst_queue_init(&streams->waiting);
}

void rst_texture_stream_begin(rst_texture_stream *stream)
{
    rst_texture_streams *streams = streams_of(stream);
    rst_list_append(&streams->all, &stream->link);
    streams->count++;
    streams->bytes += stream->texture->upload.size;
}

void rst_texture_stream_end(rst_texture_stream *stream)
{
    rst_texture_streams *streams = streams_of(stream);
    rst_park(&stream->task);
    end_change(stream);
    if (rst_link_is_listed(&stream->link)) {
        rst_link_remove(&stream->link);
        streams->count--;
        streams->bytes -= stream->texture->upload.size;
    }
    rst_free(stream);
}

/* Losing detail goes first, since it makes room. */
void rst_texture_stream_want(rst_texture_stream *stream, uint8_t level, unsigned urgency)
{
    unsigned rank = level > stream->detail.held ? RST_LEVEL_BACKGROUND : RST_LEVEL_BACKGROUND + 1 + urgency;
    stream->wanted = level;
    stream->failed = level == stream->failed ? level : RST_NO_LEVEL;
    if (stream->change.resource)
        return;
    rst_queue_set_level(&stream->task.entry, rank < RST_LEVEL_LAST ? (uint8_t)rank : RST_LEVEL_LAST);
    queue_change(stream);
}
