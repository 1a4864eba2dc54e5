/* The RoostWorld node, as the rest of the add-on sees it. All of this belongs to the main thread. */
#ifndef ROOST_GODOT_WORLD_H
#define ROOST_GODOT_WORLD_H

#include "binding/class.h"
#include "render/render.h"
#include "render/ring.h"

typedef struct world_node world_node; /* see gd_instance_of */

/* The `user` of a request that is made on a world's streamer. It must last until the request's event, which
 * comes even after a release, and at the latest when the streamer ends. */
typedef struct world_listener {
    void (*on_event)(struct world_listener *listener, const roost_event *event);
} world_listener;

/* Something apart from the map that uses a world's streamer and scene, such as a RoostModel. */
typedef struct world_guest {
    /* Called before they end. It must let go of all that it has of theirs, and call world_remove_guest. */
    void (*leave)(struct world_guest *guest);
    world_node *world; /* these are NULL while it is no guest */
    roost_streamer *streamer;
    render_scene *scene;
    ring_link link;
} world_guest;

extern gd_class world_class;

void world_add_members(void);

/* Ends every streamer, such as those of nodes that were leaked, before the add-on is unloaded. */
void world_stop_all(void);

/* Brings the streamer up to date with the node's properties, which may start it or replace it. NULL without
 * data paths, or with settings that Roost refuses. */
roost_streamer *world_streamer(world_node *world);

/* The nearest world above a node in the tree, or else one that runs in the same viewport, or NULL. */
world_node *world_find(gd_object *node);

bool world_is_in_tree(const world_node *world);

/* The world must have a streamer. */
void world_add_guest(world_node *world, world_guest *guest);
void world_remove_guest(world_guest *guest);

gd_transform3d world_map_to_global(const world_node *world);

#endif
