/* The model of where edited objects should be shown. */
#include "simulation.h"

#include <math.h>

/* The object that a number is, or is a doodad of. */
static uint32_t owner_of(uint32_t number)
{
    return world_is_inside_inn(number)
               ? WORLD_FIRST_BUILDING + (number - WORLD_FIRST_INSIDE) / WORLD_DOODADS_INSIDE
               : number;
}

bool is_listed_by_held_tile(const simulation *sim, uint32_t number, bool only_complete)
{
    for (uint32_t tile = 0; tile < WORLD_TILES + WORLD_LAYOUTS; tile++)
        if (times_listed(sim, tile, number) && is_held(sim, tile, only_complete))
            return true;
    return false;
}

static bool is_destination_held(const simulation *sim, const edited *known, bool only_complete)
{
    uint32_t col = (uint32_t)(known->col - WORLD_FIRST);
    uint32_t row = (uint32_t)(known->row - WORLD_FIRST);
    uint32_t tile = row * WORLD_SIDE + col;
    return col < WORLD_SIDE && row < WORLD_SIDE && is_held(sim, tile, only_complete) &&
           (only_complete || world_tile_is_sound(tile));
}

/* Whether the tiles that list it would keep it: it has crossed no border, or they have none. */
static bool has_stayed(const edited *known, uint32_t owner)
{
    return owner >= WORLD_FIRST_OF_LAYOUTS ||
           (known->col == 31 && known->row == (int32_t)floorf(32 - world_north_of(owner) / ROOST_TILE_YARDS));
}

static bool has_listed_model(const simulation *sim, uint32_t owner)
{
    return sim->edits[owner].model >= WORLD_MODELS || sim->edits[owner].model == sim->world->model_of[owner];
}

static bool is_due(const simulation *sim, uint32_t number, bool only_complete)
{
    uint32_t owner = owner_of(number);
    const edited *known = &sim->edits[owner];
    if (known->state != PLACED)
        return known->state == AS_LISTED && is_listed_by_held_tile(sim, number, only_complete);
    if (number != owner && (known->model != WORLD_MODELS || sim->has_cut_inn))
        return false;
    if (owner < WORLD_FIRST_OF_LAYOUTS && is_destination_held(sim, known, only_complete))
        return true;
    return !sim->has_saved && has_stayed(known, owner) && has_listed_model(sim, owner) &&
           is_listed_by_held_tile(sim, number, only_complete);
}

static bool is_edited(const edited *known)
{
    return known->state != AS_LISTED || known->is_unsettled;
}

static uint32_t complete_tiles(const simulation *sim)
{
    uint32_t bits = 0;
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++)
        bits |= (uint32_t)is_held(sim, tile, true) << tile;
    return bits;
}

/* An object that a held tile shows stays on show through every edit that leaves it due. A tile that goes may
 * take it along before its new tile is ready. */
void review_steady_objects(simulation *sim)
{
    uint32_t complete = complete_tiles(sim);
    bool has_lost_tile = sim->complete_tiles & ~complete;
    sim->complete_tiles = complete;
    for (uint32_t number = 0; number < WORLD_FIRST_OF_LAYOUTS; number++)
        sim->is_steady[number] = sim->is_steady[number] && !has_lost_tile && is_due(sim, number, true);
}

static void find_steady_objects(simulation *sim)
{
    review_steady_objects(sim);
    for (uint32_t number = 0; number < WORLD_FIRST_OF_LAYOUTS; number++) {
        const object *holder = sim->last_holders[number];
        if (sim->is_steady[number] || !holder || !holder->is_live ||
            !is_edited(&sim->edits[owner_of(number)]))
            continue;
        uint32_t tile =
            (uint32_t)((holder->tile.row - WORLD_FIRST) * WORLD_SIDE + holder->tile.col - WORLD_FIRST);
        sim->is_steady[number] = sim->complete_tiles >> tile & 1 && holder->tile.id == sim->tile_ids[tile] &&
                                 is_due(sim, number, true);
    }
}

/* Once an edit has settled, the tile where it stands is complete only with the object. */
static bool must_be_shown(const simulation *sim, uint32_t number)
{
    uint32_t owner = owner_of(number);
    const edited *known = &sim->edits[owner];
    bool has_one_home = owner >= WORLD_FIRST_OF_LAYOUTS || !has_stayed(known, owner);
    return sim->is_steady[number] ||
           (!known->is_unsettled && has_one_home && !sim->has_saved && is_due(sim, number, true));
}

void apply_edits_to_listers(simulation *sim, bool is_settled, uint32_t listers[WORLD_OBJECTS])
{
    bool only_complete = !is_settled || sim->has_saved;
    if (!is_settled)
        find_steady_objects(sim);
    for (uint32_t number = 0; number < WORLD_FIRST_TAG; number++)
        if (is_edited(&sim->edits[owner_of(number)]))
            listers[number] = is_settled ? is_due(sim, number, only_complete) : must_be_shown(sim, number);
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++) {
        for (uint32_t tag = 0; w->kind == WISH_LAYOUT && !w->is_released && tag < WORLD_TAGS; tag++) {
            const edited *known = &w->tags[tag];
            uint32_t listed = sim->world->listed[w->subject][WORLD_FIRST_TAG + tag];
            if (known->state != AS_LISTED || (known->is_unsettled && !is_settled))
                listers[WORLD_FIRST_TAG + tag] +=
                    (known->state == PLACED && (is_settled || !known->is_unsettled)) - listed;
        }
    }
}

/* The one model that can be hit has four triangles. */
static void check_queries(simulation *sim)
{
    const roost_box everywhere = {{-1e5F, -1e5F, -1e5F}, {1e5F, 1e5F, 1e5F}};
    const roost_world *now;
    if (roost_get_world(sim->streamer, WORLD_MAP_NAME, &now, NULL) != ROOST_OK)
        return;
    size_t count = 0;
    for (uint32_t number = 0; number < WORLD_FIRST_OF_LAYOUTS; number++) {
        const edited *known = &sim->edits[number];
        if (!sim->shown[number] ||
            (known->state == PLACED ? known->model : sim->world->model_of[number]) != WORLD_SOLID_MODEL)
            continue;
        const float *m = known->transform.m;
        roost_box near = {{m[3] - 1, m[7] - 1, m[11] - 1}, {m[3] + 1, m[7] + 1, m[11] + 1}};
        CHECK(sim,
              known->state != PLACED || roost_world_triangles(now, &near, ROOST_COLLIDER_MODEL, NULL, 0));
        count += 4;
    }
    CHECK(sim, roost_world_triangles(now, &everywhere, ROOST_COLLIDER_MODEL, NULL, 0) == count);
    roost_world_release(now);
}

void settle_edits(simulation *sim)
{
    for (uint32_t number = 0; number < WORLD_FIRST_TAG; number++)
        sim->edits[number].is_unsettled = false;
    for (wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        for (uint32_t tag = 0; tag < WORLD_TAGS; tag++)
            w->tags[tag].is_unsettled = false;
    if (sim->keeps_queries && !sim->is_spoiled && !sim->has_saved)
        check_queries(sim);
}

static void request_one(simulation *fresh, const edited *known)
{
    const char *path = edited_path(known->model);
    bool is_building = known->model >= WORLD_MODELS;
    roost_placement placement = {known->transform, known->identity, 0};
    roost_placements_desc desc = {.size = sizeof desc,
                                  .model_paths = &path,
                                  .placements = &placement,
                                  .model_path_count = !is_building,
                                  .placement_count = !is_building,
                                  .building_paths = &path,
                                  .buildings = &placement,
                                  .building_path_count = is_building,
                                  .building_count = is_building};
    CHECK(fresh, roost_request_placements(fresh->streamer, &desc, NULL, NULL) == ROOST_OK);
}

/* What the tiles list depends on the editions of their files, so the new streamer is asked. */
void request_final_placements(simulation *fresh, const simulation *sim)
{
    for (uint32_t number = 0; number < WORLD_FIRST_TAG; number++) {
        const edited *known = &sim->edits[number];
        bool is_kept = known->state == PLACED && has_stayed(known, number) && fresh->shown[number] == 1 &&
                       fresh->last_holders[number]->model == known->model;
        if (is_kept || (known->state == PLACED && number < WORLD_FIRST_OF_LAYOUTS &&
                        is_destination_held(sim, known, true)))
            request_one(fresh, known);
    }
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        for (uint32_t tag = 0; !w->is_released && tag < WORLD_TAGS; tag++)
            if (w->tags[tag].state == PLACED)
                request_one(fresh, &w->tags[tag]);
}

bool is_replaced_by_final_placement(const simulation *fresh, const simulation *sim, const object *holder,
                                    uint32_t number)
{
    const wish *asker = holder->tile.user;
    if (holder->tile.col == ROOST_NO_TILE && !asker)
        return false;
    if (number >= WORLD_FIRST_TAG)
        return sim->wishes[asker - fresh->wishes].tags[number - WORLD_FIRST_TAG].state != AS_LISTED;
    return sim->edits[owner_of(number)].state != AS_LISTED;
}
