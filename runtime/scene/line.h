/* A released tile may draw objects that a tile just adopted lists too, and has not claimed yet. So tiles
 * that share objects form one line: a new one stands in it until each of its build jobs has had its turn,
 * and a released one waits there until those before it are through. A job that must wait for anything, be
 * it a model, memory or the renderer, has had its turn, so the line always moves. */
#ifndef RST_LINE_H
#define RST_LINE_H

#include "scene/tile.h"

void rst_line_join(roost_streamer *s, rst_tile *tile);
/* Any number of times for a job. */
void rst_line_count_turn(roost_streamer *s, rst_build *build);
/* For a dying tile's step. False when its task was parked, to be woken at the front of the line. */
bool rst_line_pass(roost_streamer *s, rst_tile *tile);

#endif
