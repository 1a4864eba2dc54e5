/* A released tile may own objects that a tile just adopted lists too, and has not claimed yet. So tiles that
 * share objects pass one barrier, in order: a new tile holds it until each of its build jobs has had a turn,
 * and a released tile waits behind those that came before it. A job that must wait for anything, be it a
 * model, memory or the renderer, has had its turn, so the barrier always opens. */
#ifndef RST_UNLOAD_BARRIER_H
#define RST_UNLOAD_BARRIER_H

#include "scene/build_queue.h"

void rst_barrier_hold(rst_tile *tile);
/* Any number of times for a job. */
void rst_barrier_count_turn(rst_build_job *job);
/* For a dying tile's step. False when its task was parked, to be woken when it is first. */
bool rst_barrier_pass(rst_tile *tile);

#endif
