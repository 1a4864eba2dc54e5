/* What the renderer would draw now. */
#ifndef AUDIT_SCENE_H
#define AUDIT_SCENE_H

#include "audit.h"

#include <roost/request.h>

/* Bytes that the scene draws from. What only Roost's cache keeps in the renderer is left out. */
typedef struct renderer_bytes {
    uint64_t textures, meshes;
    uint64_t terrain; /* its meshes, blend images and draws, and the tiles' water */
} renderer_bytes;

/* It has no padding, for memcmp. */
typedef struct scene {
    roost_placement_counts placements;
    uint64_t animated; /* among the materialized */
    /* A sum over instances, each hashed with its mesh and texture bytes: order, batching and animation do
     * not change it, and a duplicate does. */
    uint64_t hash;
    uint64_t world_hash;  /* the same sum, with terrain, water, horizons, buildings and effects added */
    uint64_t ground_hash; /* what terrain, water and horizons add to that */
    uint64_t terrain_tiles, terrain_triangles, water_cells, horizon_tiles;
    roost_placement_counts buildings;    /* all 0 unless they were asked for */
    uint64_t building_triangles;         /* summed over placements */
    uint64_t effect_instances, emitters; /* summed over placements; 0 unless effects were asked for */
    renderer_bytes bytes;
    uint64_t has_detail_by_distance; /* as in the audit */
} scene;

/* Reads every byte that is in use, so keep it out of timed frames. */
scene audit_scene(audit *a);

bool scenes_match(const scene *one, const scene *other);

uint64_t placements_total(const roost_placement_counts *counts);

#endif
