/* The making and the lifetime of a world. */
#include "world.h"

size_t rst_world_size(uint32_t tile_capacity)
{
    return sizeof(roost_world) + tile_capacity * sizeof(rst_world_tile);
}

roost_world *rst_world_init(void *block, uint32_t tile_capacity, roost_up_axis up_axis,
                            void (*release)(void *block))
{
    roost_world *world = block;
    *world = (roost_world){
        .tile_capacity = tile_capacity, .up = up_axis == ROOST_UP_Y ? 1 : 2, .release = release};
    atomic_init(&world->references, 1);
    return world;
}

void rst_world_set_winding(roost_world *world, roost_winding winding)
{
    world->winding = winding;
}

void rst_world_add(roost_world *world, const rst_world_tile *tile)
{
    if (world->tile_count == world->tile_capacity)
        return;
    roost_terrain_retain(tile->terrain);
    roost_liquid_retain(tile->water);
    rst_colliders_retain(tile->colliders);
    world->tiles[world->tile_count++] = *tile;
}

const roost_world *roost_world_retain(const roost_world *world)
{
    if (world)
        atomic_fetch_add_explicit(&((roost_world *)world)->references, 1, memory_order_relaxed);
    return world;
}

void roost_world_release(const roost_world *world)
{
    roost_world *owned = (roost_world *)world;
    if (!owned || atomic_fetch_sub_explicit(&owned->references, 1, memory_order_acq_rel) != 1)
        return;
    for (const rst_world_tile *tile = owned->tiles; tile < owned->tiles + owned->tile_count; tile++) {
        roost_terrain_release(tile->terrain);
        roost_liquid_release(tile->water);
        rst_colliders_release(tile->colliders);
    }
    owned->release(owned);
}
