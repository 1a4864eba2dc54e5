/* A model's geometry, ready to upload. One mesh serves static and animated use. */
#ifndef ROOST_MESH_H
#define ROOST_MESH_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One vertex. Every float is finite. */
typedef struct roost_vertex {
    float position[3];  /* model space */
    uint8_t weights[4]; /* out of 255; all four 0 means unskinned */
    uint8_t bones[4];   /* each below the model's bone count, or 0 in a model without bones */
    float normal[3];    /* as stored: normalise it in the shader */
    float uv[2][2];     /* two sets; (0, 0) is a texture's first texel */
} roost_vertex;

/* Where the attributes of roost_vertex lie, in bytes, for code that cannot use offsetof. */
typedef struct roost_vertex_layout {
    uint32_t stride;
    uint32_t position, weights, bones, normal, uv0, uv1;
} roost_vertex_layout;

/* An indexed triangle list. Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_mesh {
    const roost_vertex *vertices;
    const uint16_t *indices; /* three a triangle, each below `vertex_count` */
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t index_size; /* bytes an index: 2 */
    roost_vertex_layout layout;
} roost_mesh;

#ifdef __cplusplus
}
#endif

#endif
