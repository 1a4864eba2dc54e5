/* Text, and a graph of each frame's streaming time against the budget. */
#ifndef VIEWER_OVERLAY_H
#define VIEWER_OVERLAY_H

#include "camera.h"

#include <epoxy/gl.h>

#define OVERLAY_FRAMES 240U

typedef struct overlay {
    GLuint program, vertex_array, buffer;
    float frame_ms[OVERLAY_FRAMES]; /* a ring */
    uint32_t frames;                /* recorded so far */
} overlay;

bool overlay_init(overlay *panel);
void overlay_record(overlay *panel, double streaming_ms);

/* `text` may have several lines. The graph needs a recorded frame. A `budget_ms` of 0 or less is none. */
void overlay_draw(const overlay *panel, const view *from, const char *text, double budget_ms);

#endif
