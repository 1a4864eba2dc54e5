/* Plays the lone model as a game plays a character. Each call takes its node, and all but the first take
 * NULL. */
#ifndef VIEWER_ACTOR_H
#define VIEWER_ACTOR_H

#include "app/options.h"
#include "scene.h"

/* Sets the node's playback and `actor` as the flags say. Prints a failure. */
bool actor_start(scene_node *node, const options *wishes);

/* Cross-fades to the next sequence, or with `forwards` false to the one before. */
void actor_step(scene_node *node, bool forwards);

/* Attacks once, above the waist, while the legs go on as they were. */
void actor_attack(scene_node *node);

void actor_change_hair(scene_node *node);

#endif
