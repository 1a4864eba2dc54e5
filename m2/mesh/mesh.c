#include "mesh.h"

#define HEADER_SPACE ((sizeof(roost_mesh) + 15) & ~(size_t)15)
#define NARROW_INDEX_VERTICES 65536U

size_t rst_mesh_size(const roost_mesh *mesh)
{
    if (!mesh)
        return 0;
    return HEADER_SPACE + (size_t)mesh->vertex_count * mesh->layout.stride +
           (size_t)mesh->index_count * mesh->index_size;
}

roost_mesh *rst_mesh_alloc(const rst_context *context, const char *path, const rst_mesh_format *format,
                           uint32_t vertex_count, uint32_t index_count)
{
    bool is_model = format->kind == ROOST_MESH_MODEL;
    bool is_narrow = is_model || vertex_count <= NARROW_INDEX_VERTICES;
    roost_mesh draft = {
        .vertex_count = vertex_count,
        .index_count = index_count,
        .index_size = is_narrow ? sizeof(uint16_t) : sizeof(uint32_t),
        .layout.stride = format->stride,
        .attributes = format->attributes,
        .attribute_count = format->attribute_count,
        .kind = format->kind,
    };
    size_t size = rst_mesh_size(&draft);
    roost_mesh *mesh = context->alloc(context->user, size);
    if (!mesh) {
        rst_fail(context->error, ROOST_NO_MEMORY, "%s: mesh: no memory for %zu bytes", path, size);
        return NULL;
    }
    draft.vertex_data = (char *)mesh + HEADER_SPACE;
    draft.index_data = (const char *)draft.vertex_data + (size_t)vertex_count * format->stride;
    draft.vertices = is_model ? draft.vertex_data : NULL;
    draft.indices = is_narrow ? draft.index_data : NULL;
    *mesh = draft;
    return mesh;
}
