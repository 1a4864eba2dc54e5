/* Overlays load as a host's own tile does, with every placement hidden until its edit shows it. */
#ifndef RST_OVERLAYS_H
#define RST_OVERLAYS_H

#include "scene/edit/editor.h"

/* Has overlays made for the cell's arrivals, in a later step. */
void rst_overlays_request(rst_cell *cell);

/* Has it unloaded, whatever holds it. */
void rst_overlay_dismiss(rst_overlay *overlay);
/* Gives up one hold; the last dismisses it. Takes NULL. */
void rst_overlay_release(rst_overlay *overlay);
/* Its tile is unloaded. */
void rst_overlay_lose_tile(rst_overlay *overlay);

static inline void rst_edit_leave_overlay(rst_edit *edit)
{
    rst_overlay *overlay = edit->overlay;
    edit->overlay = NULL;
    rst_overlay_release(overlay);
}

#endif
