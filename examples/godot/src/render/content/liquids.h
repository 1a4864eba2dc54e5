/* Liquids, of a tile or of a building. */
#ifndef ROOST_GODOT_LIQUIDS_H
#define ROOST_GODOT_LIQUIDS_H

#include "render/upload/upload.h"

/* Gives the asset's mesh its materials, or brings them up to date. False without memory. */
bool liquid_prepare(render_scene *scene, const roost_liquid_asset *asset);

#endif
