/* Changing a placement's state, and the colliders that follow it. Workers read a second copy of the states,
 * which is brought up to date only while none is at work on the tile. */
#ifndef RST_EDITED_COLLIDERS_H
#define RST_EDITED_COLLIDERS_H

#include "scene/tile_index.h"

/* In both, a placement is hidden if `transform` is NULL. The first is for a tile without build jobs yet. */
void rst_placement_set_at_first(rst_tile_index *index, uint32_t placement, const roost_transform *transform);
void rst_placement_set(rst_tile *tile, uint32_t placement, const roost_transform *transform);

/* Has the colliders of a complete tile made anew, if they have missed a change. */
void rst_colliders_follow_edits(rst_tile *tile);

#endif
