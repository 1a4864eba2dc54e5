/* A texture is one range for each mip level, sliced by rows. */
#include "assets/upload/upload.h"

static rst_byte_range range(const rst_upload *upload, uint32_t index)
{
    const roost_texture *texture = upload->data;
    const roost_texture_level *level = &texture->levels[index];
    return (rst_byte_range){texture->bytes + level->offset, level->size, level->row_size};
}

static roost_code create(const roost_renderer *renderer, const rst_upload *upload, const char *path,
                         roost_object *object)
{
    return renderer->create_texture(
        renderer->user, &(roost_texture_info){path, upload->data, upload->staged, upload->subject != NULL},
        object);
}

static roost_code fill(const roost_renderer *renderer, const rst_upload *upload, const void *bytes,
                       uint32_t size)
{
    const roost_texture *texture = upload->data;
    const roost_texture_level *level = &texture->levels[upload->range];
    uint32_t row_height = texture->format == ROOST_PIXELS_RGBA8 ? 1 : 4;
    uint32_t y = upload->range_offset / level->row_size * row_height;
    uint32_t height = size / level->row_size * row_height;
    roost_texture_slice slice = {.format = texture->format,
                                 .level = upload->range,
                                 .y = y,
                                 .width = level->width,
                                 .height = height < level->height - y ? height : level->height - y,
                                 .offset = upload->sent,
                                 .size = size,
                                 .bytes = bytes,
                                 .staged = upload->staged,
                                 .is_last = upload->sent + size == upload->size,
                                 .first_level = texture->first_level};
    return renderer->fill_texture(renderer->user, upload->object, &slice);
}

static void destroy(const roost_renderer *renderer, roost_object object)
{
    if (renderer->destroy_texture)
        renderer->destroy_texture(renderer->user, object);
}

static const rst_upload_kind kind = {"texture",
                                     RST_COST_KIND("create texture"),
                                     RST_COST_KIND("fill texture"),
                                     RST_COST_KIND("destroy texture"),
                                     RST_COST_KIND("upload a part of a texture"),
                                     range,
                                     create,
                                     fill,
                                     destroy};

void rst_upload_prepare_texture(rst_upload *upload, const rst_base *base, const char *path,
                                const roost_texture *texture, const roost_terrain *blended)
{
    const roost_renderer *renderer = &base->renderer;
    *upload = (rst_upload){.kind = &kind,
                           .data = texture,
                           .subject = blended,
                           .size = texture->size,
                           .has_create = renderer->create_texture != NULL,
                           .has_fill = renderer->fill_texture != NULL};
    if (renderer->stage_texture)
        upload->staged =
            renderer->stage_texture(renderer->user, &(roost_texture_info){path, texture, 0, blended != NULL});
    else if (renderer->stage)
        upload->staged = renderer->stage(renderer->user, path, NULL, texture);
}
