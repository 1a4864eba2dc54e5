/* Geometry, ready to upload. A model's one mesh serves static and animated use. */
#ifndef ROOST_MESH_H
#define ROOST_MESH_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One vertex of a model. Every float is finite. */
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

/* What a mesh is for. A host meets only the kinds of the content that it asks for. */
typedef enum roost_mesh_kind {
    ROOST_MESH_MODEL = 0,
    ROOST_MESH_TERRAIN = 1,
    ROOST_MESH_LIQUID = 2,
    ROOST_MESH_BUILDING = 3,
    ROOST_MESH_HORIZON = 4
} roost_mesh_kind;

/* What a vertex attribute means. Ignore those that you do not know. */
typedef enum roost_semantic {
    ROOST_ATTRIBUTE_POSITION = 0,
    ROOST_ATTRIBUTE_NORMAL = 1,
    ROOST_ATTRIBUTE_UV0 = 2,
    ROOST_ATTRIBUTE_UV1 = 3,
    ROOST_ATTRIBUTE_UV2 = 4,
    ROOST_ATTRIBUTE_COLOR = 5, /* red first */
    ROOST_ATTRIBUTE_WEIGHTS = 6,
    ROOST_ATTRIBUTE_BONES = 7,
    ROOST_ATTRIBUTE_CHUNK = 8, /* terrain: the index of the vertex's chunk */
    ROOST_ATTRIBUTE_DEPTH = 9, /* liquids */
    ROOST_ATTRIBUTE_BLEND = 10 /* buildings: how two textures mix */
} roost_semantic;

/* How one component of an attribute is stored. */
typedef enum roost_component_type {
    ROOST_COMPONENT_FLOAT = 0,
    ROOST_COMPONENT_UINT8 = 1,
    ROOST_COMPONENT_UNORM8 = 2, /* 255 is 1 */
    ROOST_COMPONENT_SNORM8 = 3  /* 127 is 1 */
} roost_component_type;

/* One attribute of every vertex of a mesh. */
typedef struct roost_attribute {
    roost_semantic semantic;
    roost_component_type type;
    uint32_t component_count;
    uint32_t offset; /* bytes from the start of the vertex */
} roost_attribute;

/* An indexed triangle list. Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_mesh {
    const roost_vertex *vertices; /* a model's; NULL for other kinds */
    const uint16_t *indices;      /* three a triangle, each below `vertex_count`; NULL unless 2 bytes wide */
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t index_size;        /* bytes an index: 2, or 4 in a mesh that is not a model's and needs them */
    roost_vertex_layout layout; /* for other kinds than models, only `stride` is set */

    /* These describe a mesh of any kind. */
    const void *vertex_data;
    const void *index_data;
    const roost_attribute *attributes; /* static */
    uint32_t attribute_count;
    roost_mesh_kind kind;
} roost_mesh;

#ifdef __cplusplus
}
#endif

#endif
