/* Draws the edges of boxes: in place of models that did not load, and round what is selected. */
#ifndef VIEWER_BOXES_H
#define VIEWER_BOXES_H

#include "draw/visible.h"

typedef struct box_painter {
    GLuint program;
    GLuint instanced_array, empty_array;
} box_painter;

bool boxes_init(box_painter *painter);

void boxes_draw_placeholders(const box_painter *painter, const visible_set *set, view *from);

/* It shows through whatever is in front. */
void boxes_draw_outline(const box_painter *painter, const roost_box *box, const roost_transform *placement,
                        view *from);

#endif
