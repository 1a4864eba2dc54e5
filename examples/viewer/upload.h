/* Meshes on the GPU: one way to take them, whatever they are for. */
#ifndef VIEWER_UPLOAD_H
#define VIEWER_UPLOAD_H

#include "textures.h"

/* A vertex attribute's location in the shaders is its roost_semantic. Those of an instance follow. */
enum {
    AT_TRANSFORM = ROOST_ATTRIBUTE_BLEND + 1, /* takes three */
    AT_LIGHT = AT_TRANSFORM + 3
};

/* A mesh's roost_object points to one of these. */
typedef struct gpu_mesh {
    GLuint vertex_array;
    GLuint buffers[2]; /* by roost_buffer */
    GLenum index_type;
    uint32_t index_size; /* bytes */
} gpu_mesh;

/* A renderer with only the callbacks for meshes and textures. */
roost_renderer upload_renderer(void);

const gpu_mesh *mesh_bind(roost_object mesh);

/* Where an index lies in the mesh's buffer, as OpenGL's draw calls take it. */
const void *mesh_offset(const gpu_mesh *mesh, uint32_t first_index);

/* Draws a run of the bound mesh's indices. */
void mesh_draw(const gpu_mesh *mesh, uint32_t first_index, uint32_t index_count);

#endif
