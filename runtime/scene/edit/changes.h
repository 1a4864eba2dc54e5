/* What one step changes in placements, and how the renderer hears of it: in place where it can, and otherwise
 * by replacing batches. All that appears or disappears does so together, or not at all. */
#ifndef RST_CHANGES_H
#define RST_CHANGES_H

#include "scene/batch.h"
#include "scene/tile_index.h"

#define RST_PARTS_A_STEP 128U

/* Zeroed apart from `scene`, it is empty. */
typedef struct rst_changes {
    rst_scene *scene;
    struct rst_change *made;   /* one block with the rest of the arrays */
    struct rst_touch *touches; /* one for each batch, whose `touch` counts them from 1 */
    struct rst_replacement *replacements;
    roost_object *instances;
    roost_transform *transforms;
    uint32_t *indices;
    uint32_t capacity, count, touch_count;
    uint32_t weight; /* of the renderer's slow work */
} rst_changes;

/* How a step's changes ended. After any but the first, some are undone, and it must be taken again. */
typedef enum rst_change_result {
    RST_CHANGES_MADE,
    RST_CHANGES_UNFINISHED,   /* an update has failed */
    RST_CHANGES_TOO_SLOW,     /* for what is left of the frame */
    RST_CHANGES_REFUSED,      /* the renderer asks for a later frame */
    RST_CHANGES_PARTLY_TAKEN, /* it did so after taking some new batches */
    RST_CHANGES_NO_MEMORY
} rst_change_result;

/* Whether `count` more fit. An empty list grows for them, unless memory is refused. */
bool rst_changes_reserve(rst_changes *changes, uint32_t count);
void rst_changes_free(rst_changes *changes);

/* In these two, a placement is hidden if `transform` is NULL. */
void rst_changes_add(rst_changes *changes, rst_tile *tile, uint32_t placement,
                     const roost_transform *transform);
/* What that would add to `weight`. */
uint32_t rst_changes_weigh(const rst_changes *changes, const rst_tile *tile, uint32_t placement,
                           const roost_transform *transform);
#define RST_WEIGHT_A_STEP 16U

/* Tells the renderer, and empties the list. `catch_up` may change more members of a batch that is replaced.
 */
rst_change_result rst_changes_flush(rst_changes *changes, void (*catch_up)(rst_batch *batch));

#endif
