/* What there is to draw. renderer.c fills it from Roost's callbacks. */
#ifndef VIEWER_SCENE_H
#define VIEWER_SCENE_H

#include "list.h"
#include "upload.h"

/* What a model that is played as a character has beyond its playback. */
typedef struct character {
    roost_geosets geosets;
    roost_animation_layer upper_body;
    roost_bone_turn look[2];
} character;

/* A static batch, one animated instance, the placeholders of a model that did not load, or the placements
 * of one building. */
typedef struct scene_node {
    LINK_OF(scene_node) link;
    const char *path;
    const roost_asset *asset;             /* NULL for placeholders and buildings */
    const roost_building_asset *building; /* the one placed, or the one that these are doodads of; or NULL */
    float visibility_end;                 /* yards; 0 is no limit */
    bool is_animated;
    roost_playback playback;
    roost_effects *effects;                     /* its own, from when it is first seen; or NULL */
    double playback_clock_ms, effects_clock_ms; /* the scene's time that each has reached */
    character *actor;                           /* or NULL */
    uint32_t count;
    roost_transform *transforms; /* in the node's own block */
    roost_identity identities[];
} scene_node;

typedef struct terrain_node {
    LINK_OF(terrain_node) link;
    roost_terrain_info info;
    GLuint layers; /* a uniform buffer: ROOST_CHUNK_LAYERS of gpu_layer for each chunk */
} terrain_node;

/* A roost_terrain_layer as one vec4. */
typedef struct gpu_layer {
    float slot;  /* -1 without a texture */
    float scale; /* negated for a layer that glows */
    float velocity[2];
} gpu_layer;

typedef struct water_node {
    LINK_OF(water_node) link;
    const roost_liquid_asset *asset;
} water_node;

typedef struct horizon_node {
    LINK_OF(horizon_node) link;
    roost_horizon_info info;
} horizon_node;

typedef LIST_OF(scene_node) node_list;

typedef struct scene {
    node_list models, buildings;
    LIST_OF(terrain_node) terrains;
    LIST_OF(water_node) waters;
    LIST_OF(horizon_node) horizons;
    double clock_ms;
} scene;

/* The callbacks that keep `nodes` up to date. They need a current OpenGL 3.3 context. */
roost_renderer scene_renderer(scene *nodes);

/* Adds a copy of the batch. NULL when memory runs out. */
scene_node *scene_add(node_list *list, const roost_batch_info *info);

void scene_remove(scene_node *node);

#endif
