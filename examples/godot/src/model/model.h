/* The RoostModel and RoostAttachment nodes, as the rest of the add-on sees them. */
#ifndef ROOST_GODOT_MODEL_NODES_H
#define ROOST_GODOT_MODEL_NODES_H

#include "binding/class.h"

extern gd_class model_class, attachment_class;

void model_add_members(void);
void attachment_add_members(void);

#endif
