/* One step of a build job, of any kind. */
#ifndef RST_BUILD_STEP_H
#define RST_BUILD_STEP_H

#include "scene/build_queue.h"

#include <roost/scheduler/batch_planner.h>

extern const rst_step rst_build_step;

extern const rst_build_job_kind rst_model_job_kind;
extern const rst_build_job_kind rst_building_job_kind, rst_bare_building_job_kind;
extern const rst_build_job_kind rst_terrain_job_kind, rst_water_job_kind;

/* For a kind's `dispatch`: makes a batch of the slice if the budget admits it, and moves the cursor. */
void rst_build_slice(rst_build_job *job, rst_batch_plan plan, rst_slice slice);
/* For a step of `task`, which it admits: creates the first of the job's late batches. */
void rst_build_late_batch(rst_build_job *job, rst_task *task);
/* After a refusal: has the job wait for memory. Without hope of any, its remaining placements fail. */
void rst_build_hold_or_give_up(rst_build_job *job);

#endif
