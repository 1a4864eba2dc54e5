/* The RoostWorld node, as the rest of the add-on sees it. All of this belongs to the main thread. */
#ifndef ROOST_GODOT_WORLD_H
#define ROOST_GODOT_WORLD_H

#include "binding/class.h"
#include "render/render.h"

typedef struct world_node world_node; /* see gd_instance_of */

/* The `user` of a request that is made on a world's streamer. It must last until the request's event, which
 * comes even after a release, and at the latest when the streamer ends. */
typedef struct world_listener {
    void (*on_event)(struct world_listener *listener, const roost_event *event);
} world_listener;

extern gd_class world_class;

void world_add_members(void);

/* Ends every streamer, such as those of nodes that were leaked, before the add-on is unloaded. */
void world_stop_all(void);

/* Brings the streamer up to date with the node's properties, which may start it or replace it. NULL without
 * data paths, or with settings that Roost refuses. */
roost_streamer *world_streamer(world_node *world);

#endif
