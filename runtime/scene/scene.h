/* What the tiles have in common. */
#ifndef RST_SCENE_H
#define RST_SCENE_H

#include "core/table.h"

#include <roost/scheduler/list.h>

/* What became of a placement, in the order of roost_placement_counts. */
typedef enum rst_outcome {
    RST_MATERIALIZED,
    RST_MISSING,
    RST_EMPTY,
    RST_FAILED,
    RST_OUTCOMES
} rst_outcome;

typedef struct rst_scene {
    rst_table shared;       /* from an object's key to the claim that draws it */
    uint32_t variant_count; /* of objects there whose id another already had */
    rst_link line;          /* see line.h */
    uint64_t tiles_made;
    uint64_t placements[RST_OUTCOMES];
    void *scratch; /* transforms, then identities, for a batch whose placements are not neighbours */
    uint32_t scratch_capacity;
} rst_scene;

static inline roost_placement_counts rst_counts_of(const uint64_t counts[RST_OUTCOMES])
{
    return (roost_placement_counts){counts[RST_MATERIALIZED], counts[RST_MISSING], counts[RST_EMPTY],
                                    counts[RST_FAILED]};
}

#endif
