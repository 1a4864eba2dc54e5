#include "upload.h"

#include <stdlib.h>

static void describe_vertices(const roost_mesh *mesh)
{
    static const struct {
        GLenum type;
        GLboolean is_normalized;
    } components[] = {
        [ROOST_COMPONENT_FLOAT] = {GL_FLOAT, GL_FALSE},
        [ROOST_COMPONENT_UINT8] = {GL_UNSIGNED_BYTE, GL_FALSE},
        [ROOST_COMPONENT_UNORM8] = {GL_UNSIGNED_BYTE, GL_TRUE},
        [ROOST_COMPONENT_SNORM8] = {GL_BYTE, GL_TRUE},
    };
    for (uint32_t i = 0; i < mesh->attribute_count; i++) {
        const roost_attribute *attribute = &mesh->attributes[i];
        GLuint location = attribute->semantic;
        if (location >= AT_TRANSFORM) /* from a later release */
            continue;
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, (GLint)attribute->component_count, components[attribute->type].type,
                              components[attribute->type].is_normalized, (GLsizei)mesh->layout.stride,
                              (void *)(uintptr_t)attribute->offset);
    }
}

static void destroy_mesh(void *user, roost_object object)
{
    gpu_mesh *mesh = (gpu_mesh *)(uintptr_t)object;
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(2, mesh->buffers);
    free(mesh);
}

/* Only makes room: the bytes follow in slices that fit the frame. */
static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *object)
{
    const roost_mesh *from = info->mesh;
    gpu_mesh *mesh = malloc(sizeof *mesh);
    if (!mesh)
        return ROOST_NO_MEMORY;
    *object = (uintptr_t)mesh;
    mesh->index_size = from->index_size;
    mesh->index_type = from->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    glGenBuffers(2, mesh->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[ROOST_BUFFER_VERTICES]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)from->vertex_count * from->layout.stride, NULL, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[ROOST_BUFFER_INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)from->index_count * from->index_size, NULL,
                 GL_STATIC_DRAW);
    describe_vertices(from);
    if (glGetError() == GL_NO_ERROR)
        return ROOST_OK;
    destroy_mesh(user, *object); /* Roost destroys only what was created */
    return ROOST_RENDERER_FAILED;
}

static roost_code fill_mesh(void *user, roost_object object, const roost_mesh_slice *slice)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, ((gpu_mesh *)(uintptr_t)object)->buffers[slice->buffer]);
    glBufferSubData(GL_COPY_WRITE_BUFFER, slice->offset, slice->size, slice->bytes);
    return ROOST_OK;
}

roost_renderer upload_renderer(void)
{
    roost_renderer renderer = {
        .size = sizeof renderer,
        .create_mesh = create_mesh,
        .fill_mesh = fill_mesh,
        .destroy_mesh = destroy_mesh,
    };
    textures_add_callbacks(&renderer);
    return renderer;
}

const gpu_mesh *mesh_bind(roost_object mesh)
{
    const gpu_mesh *bound = (const gpu_mesh *)(uintptr_t)mesh;
    glBindVertexArray(bound->vertex_array);
    return bound;
}

const void *mesh_offset(const gpu_mesh *mesh, uint32_t first_index)
{
    return (const void *)((uintptr_t)first_index * mesh->index_size);
}

void mesh_draw(const gpu_mesh *mesh, uint32_t first_index, uint32_t index_count)
{
    glDrawElements(GL_TRIANGLES, (GLsizei)index_count, mesh->index_type, mesh_offset(mesh, first_index));
}
