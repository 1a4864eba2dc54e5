#include "world/world.h"

#include <roost/roost.h>

gd_class world_class = {.name = "RoostWorld", .parent = "Node3D"};

static gd_variant get_version(void *self, const gd_variant *arguments)
{
    return gd_from_text(roost_version());
}

void world_add_members(void)
{
    gd_add_method(&world_class,
                  &(gd_method){.name = "get_version", .call = get_version, .result = GD_STRING});
}
