/* Which placement lies under a pixel. */
#ifndef VIEWER_PICK_H
#define VIEWER_PICK_H

#include "visible.h"

/* Describes, in printable text, the nearest placement that the pixel's ray meets, or writes "". Models
 * are tested triangle by triangle, at rest, so Roost must keep their meshes. */
void pick_describe(const visible_set *set, view *from, int x, int y, char *text, size_t capacity);

#endif
