/* Finding out what holds a request up. */
#ifndef RST_STATUS_H
#define RST_STATUS_H

#include "core/resource.h"

/* Fills in what a queued task waits for. False, with nothing changed, for one that is parked. */
bool rst_explain_task(const roost_streamer *s, const rst_task *task, roost_status *status);
/* Takes NULL. */
void rst_explain_resource(const roost_streamer *s, const rst_resource *resource, roost_status *status);

#endif
