#include "painter.h"

bool painter_init(scene_painter *painter, bool has_sky)
{
    const sampler_set *samplers = &painter->samplers;
    painter->has_sky = has_sky;
    samplers_init(&painter->samplers);
    return backdrop_init(&painter->backdrop) && terrain_init(&painter->terrain, samplers) &&
           buildings_init(&painter->buildings, samplers) && liquids_init(&painter->liquids, samplers) &&
           models_init(&painter->models, samplers) && boxes_init(&painter->boxes);
}

void painter_draw(scene_painter *painter, const scene *nodes, const visible_set *set, const pose_set *poses,
                  view *from)
{
    state_reset();
    glViewport(0, 0, from->width, from->height);
    glClearColor(0.2F, 0.22F, 0.26F, 1); /* dark, so that glows and untextured parts both show */
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    buildings_draw(&painter->buildings, set, from, false);
    painter->chunks_seen = 0;
    if (set->sees_outside) {
        painter->chunks_seen = terrain_draw(&painter->terrain, nodes, from);
        backdrop_draw_horizon(&painter->backdrop, nodes, from);
    }
    boxes_draw_placeholders(&painter->boxes, set, from);
    models_draw_solid(&painter->models, set, poses, from);
    if (painter->has_sky)
        backdrop_draw_sky(&painter->backdrop, from);

    liquids_draw(&painter->liquids, nodes, set, from);
    buildings_draw(&painter->buildings, set, from, true);
    models_draw_blended(&painter->models, set, poses, from);
}
