/* The models in houses. Each stands on Z = 0. */
#ifndef GENERATE_FURNITURE_H
#define GENERATE_FURNITURE_H

#include "world/shapes/shape.h"

void shape_table(shape *model);
void shape_stool(shape *model);
void shape_barrel(shape *model);
void shape_bed(shape *model); /* its head is towards -X */

#endif
