/* Roost's renderer callbacks on OpenGL 3.3: the file to start from for a renderer of your own. */
#include "scene.h"

#include <stdlib.h>
#include <string.h>

static void attribute(GLuint index, GLint count, GLenum type, const roost_mesh *mesh, uintptr_t offset)
{
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, GL_FALSE, (GLsizei)mesh->layout.stride, (void *)offset);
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
    glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    glGenBuffers(2, mesh->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[ROOST_BUFFER_VERTICES]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)from->vertex_count * from->layout.stride, NULL, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[ROOST_BUFFER_INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)from->index_count * from->index_size, NULL,
                 GL_STATIC_DRAW);
    attribute(AT_POSITION, 3, GL_FLOAT, from, from->layout.position);
    attribute(AT_WEIGHTS, 4, GL_UNSIGNED_BYTE, from, from->layout.weights);
    attribute(AT_BONES, 4, GL_UNSIGNED_BYTE, from, from->layout.bones);
    attribute(AT_NORMAL, 3, GL_FLOAT, from, from->layout.normal);
    attribute(AT_UV0, 2, GL_FLOAT, from, from->layout.uv0);
    attribute(AT_UV1, 2, GL_FLOAT, from, from->layout.uv1);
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

static const GLenum gl_formats[] = {
    [ROOST_PIXELS_RGBA8] = GL_RGBA8,
    [ROOST_PIXELS_DXT1] = GL_COMPRESSED_RGB_S3TC_DXT1_EXT,
    [ROOST_PIXELS_DXT1A] = GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,
    [ROOST_PIXELS_DXT3] = GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
    [ROOST_PIXELS_DXT5] = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
};

static void destroy_texture(void *user, roost_object object)
{
    glDeleteTextures(1, &(GLuint){(GLuint)object});
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *object)
{
    const roost_texture *from = info->texture;
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)from->level_count - 1);
    for (GLint i = 0; i < (GLint)from->level_count; i++)
        glTexImage2D(GL_TEXTURE_2D, i, (GLint)gl_formats[from->format], (GLsizei)from->levels[i].width,
                     (GLsizei)from->levels[i].height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    *object = name;
    if (glGetError() == GL_NO_ERROR)
        return ROOST_OK;
    destroy_texture(user, name);
    return ROOST_RENDERER_FAILED;
}

static roost_code fill_texture(void *user, roost_object object, const roost_texture_slice *slice)
{
    GLint level = (GLint)slice->level, y = (GLint)slice->y;
    GLsizei width = (GLsizei)slice->width, height = (GLsizei)slice->height;
    glBindTexture(GL_TEXTURE_2D, (GLuint)object);
    if (slice->format == ROOST_PIXELS_RGBA8)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, slice->bytes);
    else
        glCompressedTexSubImage2D(GL_TEXTURE_2D, level, 0, y, width, height, gl_formats[slice->format],
                                  (GLsizei)slice->size, slice->bytes);
    return ROOST_OK;
}

/* The path and the asset last as long as the batch; the two arrays must be copied. */
scene_node *scene_add(scene *nodes, const roost_batch_info *info)
{
    scene_node *node =
        malloc(sizeof *node + info->count * (sizeof(roost_identity) + sizeof(roost_transform)));
    if (!node)
        return NULL;
    *node = (scene_node){.path = info->path,
                         .asset = info->asset,
                         .visibility_end = info->appearance.visibility_end,
                         .count = info->count,
                         .transforms = (roost_transform *)(node->identities + info->count)};
    memcpy(node->identities, info->identities, info->count * sizeof(roost_identity));
    memcpy(node->transforms, info->transforms, info->count * sizeof(roost_transform));
    LIST_INSERT_HEAD(nodes, node, link);
    return node;
}

void scene_remove(scene_node *node)
{
    LIST_REMOVE(node, link);
    free(node);
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    *object = (uintptr_t)scene_add(user, info);
    return *object ? ROOST_OK : ROOST_NO_MEMORY;
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *object)
{
    scene_node *node = scene_add(user, &(roost_batch_info){.path = info->path,
                                                           .asset = info->asset,
                                                           .transforms = info->transform,
                                                           .identities = info->identity,
                                                           .count = 1,
                                                           .appearance = info->appearance});
    if (!node)
        return ROOST_NO_MEMORY;
    node->is_animated = true;
    node->playback = *info->playback;
    *object = (uintptr_t)node;
    return ROOST_OK;
}

static void destroy_node(void *user, roost_object object)
{
    scene_remove((scene_node *)(uintptr_t)object);
}

roost_renderer scene_renderer(scene *nodes)
{
    return (roost_renderer){
        .size = sizeof(roost_renderer),
        .user = nodes,
        .create_mesh = create_mesh,
        .fill_mesh = fill_mesh,
        .destroy_mesh = destroy_mesh,
        .create_texture = create_texture,
        .fill_texture = fill_texture,
        .destroy_texture = destroy_texture,
        .create_batch = create_batch,
        .destroy_batch = destroy_node,
        .create_instance = create_instance,
        .destroy_instance = destroy_node,
        .create_placeholders = create_batch,
        .destroy_placeholders = destroy_node,
    };
}
