#ifndef RST_HANDOVER_H
#define RST_HANDOVER_H

#include "scene/batch.h"

/* One step, which admits itself, of destroying the first batch of a dying job's list. Those of its objects
 * that living tiles list too are created under those tiles in the same step. Instances are slow to create and
 * to destroy, so a step takes only as many members, from the batch's end, as fit the frame. */
void rst_hand_over_and_destroy(rst_batch **list);

#endif
