/* The models and buildings that one view shows, for drawing and picking. */
#ifndef VIEWER_VISIBLE_H
#define VIEWER_VISIBLE_H

#include "camera.h"
#include "scene.h"

/* A model's instance as the GPU takes it. */
typedef struct gpu_instance {
    roost_transform transform;
    uint8_t light[4]; /* indoors, its colour and 255; all 0 for daylight */
} gpu_instance;

/* The instances of one node that are in sight. */
typedef struct visible_run {
    scene_node *node;
    uint32_t first, count; /* in the set's arrays */
    float distance;        /* yards to the nearest */
} visible_run;

/* One placement of a building. */
typedef struct visible_building {
    const roost_building_asset *asset;
    const roost_transform *transform;
    uint64_t id;
    size_t first_flag;  /* in the set's `shows_group` */
    float distance;     /* yards to its middle */
    bool hides_outside; /* the camera is in it, and sees no way out */
} visible_building;

/* The arrays are stb_ds's. Valid until the scene changes. */
typedef struct visible_set {
    visible_building *buildings; /* near to far */
    bool *shows_group;           /* for each group of each of them */
    bool sees_outside;           /* false: the set has only what is in the building round the camera */

    visible_run *runs; /* near to far */
    gpu_instance *instances;
    const roost_identity **identities;
    float *distances; /* yards to the middle of each */
    GLuint buffer;    /* the instances again */
} visible_set;

/* What stands in for a model that did not load, in model space. */
extern const roost_box placeholder_box;

/* Without `use_portals`, only the frustum hides groups. */
void visible_gather(visible_set *set, const scene *nodes, view *from, bool use_portals);

uint32_t visible_group_count(const visible_set *set);

/* Points the current vertex array's AT_TRANSFORM and AT_LIGHT at the instances from `first` on. */
void visible_bind(const visible_set *set, uint32_t first);

/* Frees the arrays. The buffer goes with the context. */
void visible_free(visible_set *set);

#endif
