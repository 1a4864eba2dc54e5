/* What lies under a pixel. */
#ifndef VIEWER_PICK_H
#define VIEWER_PICK_H

#include "visible.h"

/* Describes, in printable text, the nearest thing that the pixel's ray meets, or writes "". The ground and
 * buildings come from `world`. Many models have no collision triangles, so those in `set` are tested by their
 * drawn ones, at rest, and Roost must keep their meshes. */
void pick_describe(const visible_set *set, const roost_world *world, view *from, int x, int y, char *text,
                   size_t capacity);

#endif
