#ifndef RST_HANDOVER_H
#define RST_HANDOVER_H

#include "scene/batch.h"

/* For a batch that is about to go: creates those of its objects that living tiles list too under those tiles,
 * and ends its claims. False, with nothing changed, when the budget or the renderer asks for a later frame.
 */
bool rst_hand_over(rst_batch *old);

#endif
