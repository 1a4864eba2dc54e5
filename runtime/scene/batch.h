/* Placements of one build job that the renderer is shown together. The record stays when the renderer
 * fails, so that its objects still count once and can be passed on. */
#ifndef RST_BATCH_H
#define RST_BATCH_H

#include "scene/animated.h"
#include "scene/tile.h"

struct rst_batch {
    rst_batch *next;
    rst_build *build;
    roost_object object;
    rst_instance *instances; /* one for each member of an animated group; otherwise NULL */
    uint32_t count;
    uint32_t failed_count;
    rst_look look;
    rst_outcome outcome; /* of the members that did not fail */
    bool is_created;     /* the renderer has it */
    bool is_inherited;   /* its objects were another tile's to draw */
    bool is_counted;     /* the scene has it */
    uint32_t members[];  /* indices within the job, in the order of its transforms */
};

static inline bool rst_look_is_animated(rst_look look)
{
    return look == RST_LOOK_NATIVE || look == RST_LOOK_IMPORTED;
}

/* An empty batch in the job's look, with all the memory that showing it takes; NULL when that is refused. */
rst_batch *rst_batch_create(roost_streamer *s, rst_build *build, uint32_t capacity);

/* Has the renderer create it. With ROOST_NOT_NOW nothing is shown, unless the batch `is_divisible` and its
 * `count` has shrunk to the instances that were made. Failures are logged, and give ROOST_OK. */
roost_code rst_batch_show(roost_streamer *s, rst_batch *batch, bool is_divisible);
/* Enters a shown batch in the scene's totals and its job's list. */
void rst_batch_commit(roost_streamer *s, rst_batch *batch);
/* Undoes both, apart from the job's list, and keeps the record. */
void rst_batch_hide(roost_streamer *s, rst_batch *batch);

rst_cost_kind rst_cost_of_showing(rst_look look);
rst_cost_kind rst_cost_of_hiding(rst_look look);
/* The setting that limits a slice. */
int32_t rst_batch_limit(const roost_streamer *s, rst_look look);

#endif
