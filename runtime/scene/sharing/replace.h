/* Replacing batches within one step, so that no frame shows a placement twice or not at all. */
#ifndef RST_REPLACE_H
#define RST_REPLACE_H

#include "scene/batch.h"

/* `old` is committed, and `fresh` is not yet created. Either may be NULL. */
typedef struct rst_replacement {
    rst_batch *old, *fresh;
} rst_replacement;

/* A batch of the first `count` members, to be made by `plan`; NULL when memory is refused. */
rst_batch *rst_batch_copy(const rst_batch *old, const rst_batch_plan *plan, uint32_t count);

/* For a step that is admitted: creates every fresh batch, and then destroys and frees every old one. Returns
 * how many pairs the renderer took. If that is not all, it has answered ROOST_NOT_NOW: the old batches stay,
 * and the fresh ones are freed. */
uint32_t rst_replace_batches(const rst_replacement *pairs, uint32_t count);

#endif
