/* Loads the .anim files that poses ask for. A pose, on any thread, can only mark its model and ring the
 * doorbell; the next frames then look through the models that have such files. */
#ifndef RST_KEYS_H
#define RST_KEYS_H

#include "core/resource.h"

typedef struct rst_key_watch {
    rst_link models;
    uint32_t count;
    uint32_t unseen; /* at the front of the list: not looked at since the doorbell rang */
    unsigned rings;
    rst_task scan;
} rst_key_watch;

void rst_key_watch_add(roost_streamer *s, rst_resource *model);
/* Takes a model that is not watched, too. */
void rst_key_watch_remove(roost_streamer *s, rst_resource *model);
void rst_key_watch_review(roost_streamer *s);

/* Uses a job that loads all that a settled model wants, and settles when it wants no more. False when
 * memory is refused. */
bool rst_keys_acquire(roost_streamer *s, rst_resource *model, rst_use *use, rst_task *waiter);

#endif
