/* The world's models. Each stands on Z = 0 and reaches a little below, so that it meets sloping ground.
 * The first part is the one whose colour varies from model to model. */
#ifndef GENERATE_SHAPES_H
#define GENERATE_SHAPES_H

#include "shape.h"

#define FENCE_YARDS 7.0F /* a fence runs this far along +X from its origin */

void shape_oak(shape *model);
void shape_birch(shape *model);
void shape_pine(shape *model);
void shape_bush(shape *model);
void shape_fern(shape *model);
void shape_tuft(shape *model);
void shape_toadstools(shape *model);
void shape_log(shape *model);

void shape_boulders(shape *model);
void shape_menhir(shape *model);
void shape_crag(shape *model); /* 4 MB */
void shape_fence(shape *model);
void shape_campfire(shape *model);
void shape_banner(shape *model);
void shape_waterfall(shape *model); /* falls towards +X */
void shape_wisp_stone(shape *model);

void shape_roost(shape *model);

#endif
