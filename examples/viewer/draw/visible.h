/* The part of the scene that one view shows, for drawing and picking. */
#ifndef VIEWER_VISIBLE_H
#define VIEWER_VISIBLE_H

#include "camera.h"
#include "scene.h"

/* The instances of one node that are in sight. */
typedef struct visible_run {
    const scene_node *node;
    uint32_t first, count; /* in the set's arrays */
    float distance;        /* yards to the nearest */
} visible_run;

/* The arrays are stb_ds's. Valid until the scene changes. */
typedef struct visible_set {
    visible_run *runs; /* near to far */
    roost_transform *transforms;
    const roost_identity **identities;
    GLuint buffer; /* the transforms again */
} visible_set;

/* What stands in for a model that did not load, in model space. */
extern const roost_box placeholder_box;

void visible_gather(visible_set *set, const scene *nodes, view *from);

/* Points the current vertex array's AT_TRANSFORM at the run's instances. */
void visible_bind(const visible_set *set, const visible_run *run);

/* Frees the arrays. The buffer goes with the context. */
void visible_free(visible_set *set);

#endif
