/* Taking steps from the lanes, and reporting what a frame did. */
#ifndef RST_LANES_H
#define RST_LANES_H

#include "tasks/task.h"

/* Takes one step from the lane that the budget has chosen, if the budget admits it. */
void rst_take_step(rst_tasks *tasks, unsigned lane);

/* Of the `ready` lanes, those that should take turns. Background work would take most of the time from
 * another lane's small steps, so it goes only first in a frame, or when nothing else can. */
unsigned rst_foremost_lanes(const rst_tasks *tasks, unsigned ready);

/* Fills in the report, and lets paused levels go on in the next frame. */
void rst_report_steps(rst_tasks *tasks, uint64_t ended_ns);

/* Why the last frame left this lane's work undone, or ROOST_WAIT_NOTHING. */
roost_wait rst_lane_limit(const rst_tasks *tasks, roost_lane lane);

#endif
