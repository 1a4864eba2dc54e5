/* The block that holds a mesh of any kind: the roost_mesh, then its vertices, then its indices. */
#ifndef RST_MESH_MESH_H
#define RST_MESH_MESH_H

#include <roost/m2/context.h>
#include <roost/mesh.h>

/* One for each kind of vertex. Its attributes are static. */
typedef struct rst_mesh_format {
    roost_mesh_kind kind;
    uint32_t stride; /* a multiple of 4 */
    const roost_attribute *attributes;
    uint32_t attribute_count;
} rst_mesh_format;

#define RST_MESH_FORMAT(kind, vertex_type, attributes)                                                       \
    {                                                                                                        \
        kind, sizeof(vertex_type), attributes, sizeof(attributes) / sizeof *(attributes)                     \
    }

/* Describes the mesh, and leaves `vertex_data` (16-byte aligned) and `index_data` for the caller to write.
 * Indices are 2 bytes wide, or 4 when a mesh that is not a model's has over 65,536 vertices. After NULL,
 * the caller returns ROOST_NO_MEMORY. */
roost_mesh *rst_mesh_alloc(const rst_context *context, const char *path, const rst_mesh_format *format,
                           uint32_t vertex_count, uint32_t index_count);

/* Bytes in its block; 0 for NULL. */
size_t rst_mesh_size(const roost_mesh *mesh);

static inline uint32_t rst_mesh_index(const roost_mesh *mesh, size_t at)
{
    return mesh->indices ? mesh->indices[at] : ((const uint32_t *)mesh->index_data)[at];
}

static inline void rst_mesh_set_index(const roost_mesh *mesh, size_t at, uint32_t vertex)
{
    if (mesh->indices)
        ((uint16_t *)mesh->indices)[at] = (uint16_t)vertex;
    else
        ((uint32_t *)mesh->index_data)[at] = vertex;
}

#endif
