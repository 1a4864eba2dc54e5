/* Draws a scene: the passes of one frame, in their order. */
#ifndef VIEWER_PAINTER_H
#define VIEWER_PAINTER_H

#include "content/backdrop.h"
#include "content/boxes.h"
#include "content/buildings.h"
#include "content/liquids.h"
#include "content/models.h"
#include "content/terrain.h"

typedef struct scene_painter {
    sampler_set samplers;
    backdrop_painter backdrop;
    terrain_painter terrain;
    building_painter buildings;
    liquid_painter liquids;
    model_painter models;
    box_painter boxes;
    bool has_sky;         /* otherwise the background is plain */
    uint32_t chunks_seen; /* of terrain, in the last frame */
} scene_painter;

bool painter_init(scene_painter *painter, bool has_sky);

void painter_draw(scene_painter *painter, const scene *nodes, const visible_set *set, const pose_set *poses,
                  view *from);

#endif
