#include "building.h"

static void retain(const rst_shared *shared)
{
    atomic_fetch_add_explicit(&((rst_shared *)shared)->references, 1, memory_order_relaxed);
}

static bool drop_last(const rst_shared *shared)
{
    return atomic_fetch_sub_explicit(&((rst_shared *)shared)->references, 1, memory_order_acq_rel) == 1;
}

const roost_building *rst_building_root_outline(const rst_building_root *root)
{
    return &root->outline;
}

const rst_building_root *rst_building_root_retain(const rst_building_root *root)
{
    if (root)
        retain(&root->shared);
    return root;
}

void rst_building_root_release(const rst_building_root *root)
{
    if (root && drop_last(&root->shared))
        root->shared.release((void *)root);
}

size_t rst_building_root_size(const rst_building_root *root)
{
    return root->shared.size;
}

const roost_building_group *rst_building_group_retain(const roost_building_group *group)
{
    if (group)
        retain(&rst_group_of(group)->shared);
    return group;
}

void rst_building_group_release(const roost_building_group *group)
{
    rst_building_group *whole = rst_group_of(group);
    if (!group || !drop_last(&whole->shared))
        return;
    rst_building_root_release(whole->root);
    whole->shared.release((void *)group->mesh);
    roost_liquid_release(group->liquid);
    whole->shared.release((void *)whole->tree);
    whole->shared.release(whole);
}

size_t rst_building_group_size(const roost_building_group *group)
{
    return rst_group_of(group)->shared.size;
}

const roost_building *roost_building_retain(const roost_building *building)
{
    if (building)
        retain(&rst_whole_of(building)->shared);
    return building;
}

void roost_building_release(const roost_building *building)
{
    rst_whole_building *whole = rst_whole_of(building);
    if (!building || !drop_last(&whole->shared))
        return;
    for (uint32_t i = 0; i < building->group_count; i++)
        if (!building->groups[i]->is_missing)
            rst_building_group_release(building->groups[i]);
    rst_building_root_release(whole->root);
    whole->shared.release(whole);
}

size_t rst_building_own_size(const roost_building *building)
{
    return rst_whole_of(building)->shared.size;
}

size_t rst_building_size(const roost_building *building)
{
    size_t size = rst_building_own_size(building) + rst_building_root_size(rst_whole_of(building)->root);
    for (uint32_t i = 0; i < building->group_count; i++)
        if (!building->groups[i]->is_missing)
            size += rst_building_group_size(building->groups[i]);
    return size;
}
