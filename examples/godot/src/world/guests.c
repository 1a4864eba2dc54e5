/* Lends a world's streamer and scene to other nodes. */
#include "world/node.h"

#include <godot/Node.h>

world_node *world_find(gd_object *node)
{
    for (gd_object *above = node; (above = gd_Node_get_parent(above));)
        if (gd_instance_of(above, &world_class))
            return gd_instance_of(above, &world_class);
    for (world_node *world = running_worlds; world; world = world->next_running)
        if (gd_Node_get_viewport(world->object) == gd_Node_get_viewport(node))
            return world;
    return NULL;
}

bool world_is_in_tree(const world_node *world)
{
    return gd_Node_is_inside_tree(world->object);
}

void world_add_guest(world_node *world, world_guest *guest)
{
    guest->world = world;
    guest->streamer = world->streamer;
    guest->scene = world->scene;
    ring_push_back(&world->guests, &guest->link);
}

void world_remove_guest(world_guest *guest)
{
    ring_leave(&guest->link);
    *guest = (world_guest){.leave = guest->leave};
}

void world_dismiss_guests(world_node *world)
{
    while (world->guests.count) {
        world_guest *guest = RING_ITEM(world->guests.ends.next, world_guest, link);
        guest->leave(guest);
    }
}
