/* Terrain, water, the horizon and queries: the renderer's side of them, and the model of what should be. */
#include "simulation.h"

static uint32_t tile_number(simulation *sim, int32_t col, int32_t row)
{
    CHECK(sim, col >= WORLD_FIRST && col < WORLD_FIRST + WORLD_SIDE && row >= WORLD_FIRST &&
                   row < WORLD_FIRST + WORLD_SIDE);
    return (uint32_t)((row - WORLD_FIRST) * WORLD_SIDE + col - WORLD_FIRST);
}

static roost_code create(simulation *sim, object_kind kind, uint32_t tile, roost_object mesh,
                         roost_object *handle)
{
    roost_code code = renderer_answer(sim, true);
    if (code != ROOST_OK)
        return code;
    object *made = object_make(sim, kind, 0);
    made->counter = &sim->ground[kind - TERRAIN][tile];
    ++*made->counter;
    object_use(sim, made, mesh, MESH);
    *handle = (uintptr_t)made;
    return ROOST_OK;
}

static roost_code create_terrain(void *user, const roost_terrain_info *info, roost_object *handle)
{
    simulation *sim = user;
    CHECK(sim, sim->content & ROOST_CONTENT_TERRAIN && (info->textures[0] || !sim->is_fresh));
    roost_code code =
        create(sim, TERRAIN, tile_number(sim, info->tile->col, info->tile->row), info->mesh, handle);
    if (code == ROOST_OK)
        object_use(sim, object_of(sim, *handle, TERRAIN), info->blend, TEXTURE);
    if (code == ROOST_OK && info->textures[0])
        object_use(sim, object_of(sim, *handle, TERRAIN), info->textures[0], TEXTURE);
    return code;
}

static roost_code create_water(void *user, const roost_water_info *info, roost_object *handle)
{
    simulation *sim = user;
    CHECK(sim, sim->content & ROOST_CONTENT_WATER && info->asset->liquid->cell_count == 64);
    return create(sim, WATER, tile_number(sim, info->tile->col, info->tile->row), info->asset->mesh, handle);
}

static roost_code create_horizon(void *user, const roost_horizon_info *info, roost_object *handle)
{
    simulation *sim = user;
    CHECK(sim, sim->content & ROOST_CONTENT_HORIZON && info->index_count);
    return create(sim, HORIZON, tile_number(sim, info->col, info->row), info->mesh, handle);
}

DESTROYER(destroy_terrain, TERRAIN)
DESTROYER(destroy_water, WATER)
DESTROYER(destroy_horizon, HORIZON)

void add_ground_callbacks(roost_renderer *renderer)
{
    renderer->create_terrain = create_terrain;
    renderer->destroy_terrain = destroy_terrain;
    renderer->create_water = create_water;
    renderer->destroy_water = destroy_water;
    renderer->create_horizon = create_horizon;
    renderer->destroy_horizon = destroy_horizon;
}

bool is_held(const simulation *sim, uint32_t tile, bool only_complete)
{
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        if ((w->kind == WISH_TILE || w->kind == WISH_LAYOUT) && w->subject == tile && !w->is_released &&
            (w->is_complete || !only_complete))
            return true;
    uint8_t state = tile < WORLD_TILES ? sim->focus_state[tile] : 0;
    return only_complete ? state == ROOST_EVENT_TILE_COMPLETE : state != 0;
}

void check_ground(simulation *sim, bool is_settled)
{
    for (uint32_t tile = 0; sim->content && tile < WORLD_TILES; tile++) {
        uint32_t terrain = sim->ground[0][tile];
        uint32_t water = sim->ground[WATER - TERRAIN][tile];
        uint32_t horizon = sim->ground[HORIZON - TERRAIN][tile];
        uint32_t content = world_tile_has_ground(tile) && is_held(sim, tile, !is_settled) ? sim->content : 0;
        uint32_t due_terrain = (content & ROOST_CONTENT_TERRAIN) != 0;
        uint32_t due_water = (content & ROOST_CONTENT_WATER) != 0;
        CHECK(sim, horizon + (terrain > 0) <= 1);
        bool may_lack = sim->is_spoiled || (sim->has_saved && !is_held(sim, tile, true));
        CHECK(sim, may_lack || (terrain >= due_terrain && water >= due_water));
        CHECK(sim,
              !is_settled || (terrain <= due_terrain && water <= due_water && (sim->has_focus || !horizon)));
        bool has_horizon = sim->content & ROOST_CONTENT_HORIZON && sim->has_focus;
        CHECK(sim,
              !is_settled || sim->is_spoiled || sim->has_saved || !has_horizon || horizon + terrain == 1);
    }
}

/* The last world is asked again first, so that it is used after its tiles have gone. */
void ask_world(simulation *sim)
{
    roost_ray ray = {{20, 5, 100}, {0, 0, -1}, 1000};
    if (!sim->keeps_queries || sim->is_destroying)
        return;
    note(sim, roost_world_raycast(sim->snapshot, &ray, ~0U, &(roost_hit){0}, NULL));
    roost_world_release(sim->snapshot);
    roost_code code = roost_get_world(sim->streamer, NULL, &sim->snapshot, NULL);
    CHECK(sim, code == ROOST_OK || (code == ROOST_NO_MEMORY && !sim->is_fresh));
}
