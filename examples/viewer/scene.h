/* What there is to draw. renderer.c fills it from Roost's callbacks. */
#ifndef VIEWER_SCENE_H
#define VIEWER_SCENE_H

#include <roost/roost.h>

#include <epoxy/gl.h>
#include <sys/queue.h>

/* Vertex attributes, as the shaders number them. An instance's transform takes the last three. */
enum {
    AT_POSITION,
    AT_WEIGHTS,
    AT_BONES,
    AT_NORMAL,
    AT_UV0,
    AT_UV1,
    AT_TRANSFORM
};

typedef struct gpu_mesh {
    GLuint vertex_array;
    GLuint buffers[2]; /* by roost_buffer */
} gpu_mesh;

/* A static batch, one animated instance, or the placeholders of a model that did not load. */
typedef struct scene_node {
    LIST_ENTRY(scene_node) link;
    const char *path;
    const roost_asset *asset; /* NULL for placeholders */
    float visibility_end;     /* yards; 0 is no limit */
    bool is_animated;
    roost_playback playback;
    uint32_t count;
    roost_transform *transforms; /* in the node's own block */
    roost_identity identities[];
} scene_node;

typedef LIST_HEAD(scene, scene_node) scene;

/* The callbacks that keep `nodes` up to date. They need a current OpenGL 3.3 context. */
roost_renderer scene_renderer(scene *nodes);

/* Adds a copy of the batch. NULL when memory runs out. */
scene_node *scene_add(scene *nodes, const roost_batch_info *info);

void scene_remove(scene_node *node);

#endif
