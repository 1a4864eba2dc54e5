/* A mesh is two ranges: its vertices and its indices. */
#include "assets/upload/upload.h"

#define LEAST_SLICE 4096U

static rst_byte_range range(const rst_upload *upload, uint32_t index)
{
    const roost_mesh *mesh = upload->data;
    if (index == ROOST_BUFFER_VERTICES)
        return (rst_byte_range){mesh->vertex_data, mesh->vertex_count * mesh->layout.stride, LEAST_SLICE};
    return (rst_byte_range){mesh->index_data, mesh->index_count * mesh->index_size, LEAST_SLICE};
}

static roost_mesh_info describe(const rst_upload *upload, const char *path)
{
    const roost_mesh *mesh = upload->data;
    return (roost_mesh_info){.path = path,
                             .model = mesh->kind == ROOST_MESH_MODEL ? upload->subject : NULL,
                             .mesh = mesh,
                             .staged = upload->staged,
                             .terrain = mesh->kind == ROOST_MESH_TERRAIN ? upload->subject : NULL,
                             .liquid = mesh->kind == ROOST_MESH_LIQUID ? upload->subject : NULL,
                             .group = mesh->kind == ROOST_MESH_BUILDING ? upload->subject : NULL};
}

static roost_code create(const roost_renderer *renderer, const rst_upload *upload, const char *path,
                         roost_object *object)
{
    roost_mesh_info info = describe(upload, path);
    return renderer->create_mesh(renderer->user, &info, object);
}

static roost_code fill(const roost_renderer *renderer, const rst_upload *upload, const void *bytes,
                       uint32_t size)
{
    roost_mesh_slice slice = {.buffer = (roost_buffer)upload->range,
                              .offset = upload->range_offset,
                              .size = size,
                              .bytes = bytes,
                              .staged = upload->staged,
                              .is_last = upload->sent + size == upload->size};
    return renderer->fill_mesh(renderer->user, upload->object, &slice);
}

static void destroy(const roost_renderer *renderer, roost_object object)
{
    if (renderer->destroy_mesh)
        renderer->destroy_mesh(renderer->user, object);
}

static const rst_upload_kind kind = {"mesh",
                                     RST_COST_KIND("create mesh"),
                                     RST_COST_KIND("fill mesh"),
                                     RST_COST_KIND("destroy mesh"),
                                     RST_COST_KIND("upload a part of a mesh"),
                                     range,
                                     create,
                                     fill,
                                     destroy};

void rst_upload_prepare_mesh(rst_upload *upload, const rst_base *base, const char *path,
                             const roost_mesh *mesh, const void *drawn)
{
    const roost_renderer *renderer = &base->renderer;
    *upload = (rst_upload){.kind = &kind,
                           .data = mesh,
                           .subject = drawn,
                           .has_create = renderer->create_mesh != NULL,
                           .has_fill = renderer->fill_mesh != NULL};
    upload->size = range(upload, ROOST_BUFFER_VERTICES).size + range(upload, ROOST_BUFFER_INDICES).size;
    roost_mesh_info info = describe(upload, path);
    if (renderer->stage_mesh)
        upload->staged = renderer->stage_mesh(renderer->user, &info);
    else if (renderer->stage)
        upload->staged = renderer->stage(renderer->user, path, mesh, NULL);
}
