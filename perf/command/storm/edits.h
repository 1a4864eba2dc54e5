/* The edit scenario: what it does to a block of tiles, and the proof that a new streamer agrees. */
#ifndef STORM_EDITS_H
#define STORM_EDITS_H

#include "route.h"
#include "session.h"

typedef struct edit_script edit_script;

/* Reads what the tiles list, so that no edit depends on what has loaded. Prints the cause and returns NULL if
 * there is nothing to edit. */
edit_script *edits_plan(const site *where, const block *tiles);
void edits_free(edit_script *edits);

/* Frame 0 starts over. A drag goes round its circle once in `period` frames. */
void edits_play(edit_script *edits, session *s, uint32_t frame, uint32_t period);

/* Whether `edited` is what a streamer without edits makes of the placements as the script has left them. */
bool edits_match_fresh_streamer(const edit_script *edits, const session_options *options,
                                const scene *edited);

#endif
