/* The RoostWorld node. */
#ifndef ROOST_GODOT_WORLD_H
#define ROOST_GODOT_WORLD_H

#include "binding/class.h"

extern gd_class world_class;

void world_add_members(void);

#endif
