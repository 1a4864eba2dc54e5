/* Loads the .anim files that poses ask for. A pose, on any thread, can only mark its model and raise the
 * request counter; the next frames then go through the models that have such files. */
#ifndef RST_ANIM_FILES_H
#define RST_ANIM_FILES_H

#include "assets/model.h"

struct rst_assets;

typedef struct rst_anim_watch {
    rst_link models;
    uint32_t count;
    uint32_t unchecked; /* at the front of the list: not checked since the counter last rose */
    unsigned seen_requests;
    rst_task scan;
} rst_anim_watch;

void rst_anim_watch_add(rst_model_resource *model);
/* Takes a model that is not watched, too. */
void rst_anim_watch_remove(rst_model_resource *model);
/* Once a frame. */
void rst_anim_watch_review(struct rst_assets *assets);

/* Uses a job that loads all that a settled model wants, and settles when it wants no more. False when
 * memory is refused. */
bool rst_anim_files_acquire(rst_model_resource *model, rst_use *use, rst_task *waiter);

#endif
