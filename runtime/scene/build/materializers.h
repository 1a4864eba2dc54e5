/* The kinds of batch that a model's slice can become. Each plan is made from what the step observed. */
#ifndef RST_MATERIALIZERS_H
#define RST_MATERIALIZERS_H

#include "scene/build_queue.h"

rst_batch_plan rst_static_batch_plan(const rst_snapshot *snapshot);
/* `emitting` is the model, if its emitters are handed over; otherwise NULL. */
rst_batch_plan rst_animated_batch_plan(const rst_snapshot *snapshot, const roost_asset *emitting);
/* For a settled model that the snapshot calls missing. */
rst_batch_plan rst_placeholder_plan(const rst_resource *model);

#endif
