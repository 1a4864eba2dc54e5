/* The materials that all of a model's placements share. They have no bones, but their water still flows:
 * all play one stand together. */
#ifndef ROOST_GODOT_STILL_H
#define ROOST_GODOT_STILL_H

#include "render/upload/upload.h"

/* Any thread. */
bool still_has_moving_materials(const roost_model *model);

/* Gives the asset's mesh those materials, or brings them up to date. False without memory. */
bool still_prepare(render_scene *scene, const roost_asset *asset);

#endif
