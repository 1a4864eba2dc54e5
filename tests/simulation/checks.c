/* The model of what should be. */
#include "simulation.h"

#include <math.h>

/* A handover that the renderer keeps cutting short is finished late, which may leave a gap. */
#define UNDONE_CREATES_WITHOUT_A_GAP 7

void check_frame(simulation *sim, const roost_frame_report *report, const roost_settings *settings)
{
    const int32_t permits[] = {settings->permits_mailbox, settings->permits_upload, settings->permits_build,
                               settings->permits_release};
    uint32_t steps = 0;
    for (unsigned lane = 0; lane < ROOST_LANE_COUNT; lane++) {
        CHECK(sim, permits[lane] == ROOST_OFF || report->steps[lane] <= (uint32_t)permits[lane]);
        steps += report->steps[lane];
    }
    note(sim, steps);
    CHECK(sim, steps > 0 || sim->has_acted || !sim->had_ready_work);
    CHECK(sim, report->uploaded_bytes == sim->uploaded_in_frame);
    CHECK(sim, settings->upload_mb == ROOST_OFF || sim->uploads_in_frame <= 1 ||
                   (double)sim->uploaded_in_frame <= settings->upload_mb * (1 << 20));
    sim->had_ready_work = report->limit != ROOST_WAIT_NOTHING;
    sim->has_acted = false;
}

uint32_t times_listed(const simulation *sim, uint32_t tile, uint32_t number)
{
    bool is_in_doubt =
        !sim->world->revision->listed[tile][number] || (sim->has_cut_inn && world_is_inside_inn(number));
    return sim->has_saved && is_in_doubt ? 0 : sim->world->listed[tile][number];
}

/* How many of the tiles held list each object; `only_complete` leaves out those still loading. */
static void count_listers(const simulation *sim, bool only_complete, uint32_t listers[WORLD_OBJECTS])
{
    uint32_t holds[WORLD_TILES + WORLD_LAYOUTS] = {0};
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++)
        holds[tile] =
            only_complete ? sim->focus_state[tile] == ROOST_EVENT_TILE_COMPLETE : sim->focus_state[tile] != 0;
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        if ((w->kind == WISH_TILE || w->kind == WISH_LAYOUT) && !w->is_released &&
            (w->is_complete || !only_complete))
            holds[w->subject]++;
    for (uint32_t tile = 0; tile < WORLD_TILES + WORLD_LAYOUTS; tile++)
        for (uint32_t i = 0; holds[tile] && i < WORLD_OBJECTS; i++)
            listers[i] += holds[tile] * times_listed(sim, tile, i);
}

void check_scene(simulation *sim)
{
    check_ground(sim, false);
    uint32_t listers[WORLD_OBJECTS] = {0};
    if (!sim->is_spoiled && sim->undone_creates < UNDONE_CREATES_WITHOUT_A_GAP)
        count_listers(sim, true, listers);
    if (sim->is_editable && !sim->is_spoiled && sim->undone_creates < UNDONE_CREATES_WITHOUT_A_GAP)
        apply_edits_to_listers(sim, false, listers);
    for (uint32_t i = 0; i < WORLD_OBJECTS; i++) {
        CHECK(sim, sim->shown[i] >= (i < WORLD_FIRST_TAG ? listers[i] > 0 : listers[i]));
        CHECK(sim, sim->shown[i] <= 1 || i >= WORLD_FIRST_TAG || (sim->has_saved && world_may_show_twice(i)));
    }

    const roost_stats *stats = roost_get_stats(sim->streamer);
    CHECK(sim, stats->progress >= 0 && stats->progress <= 1);
    CHECK(sim, sim->workers || sim->allocated <= stats->memory_bytes);
    CHECK(sim, stats->placements.materialized == sim->counts[SHOWN]);
    CHECK(sim, sim->is_spoiled || (stats->placements.missing == sim->counts[MISSING] &&
                                   stats->placements.empty == sim->counts[EMPTY] &&
                                   stats->placements.failed == sim->counts[FAILED]));
    uint32_t pending = 0;
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        pending += w->kind != WISH_NONE && !w->is_answered;
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++)
        pending += sim->focus_state[tile] == ROOST_EVENT_TILE_WANTED;
    CHECK(sim, stats->pending_requests == pending);
}

/* In tiles, from the camera to the tile's edge; negative inside it. */
static float distance_to(const simulation *sim, uint32_t tile)
{
    uint32_t col = WORLD_FIRST + tile % WORLD_SIDE;
    uint32_t row = WORLD_FIRST + tile / WORLD_SIDE;
    return fmaxf(fabsf((float)col + 0.5F - sim->focus[0]), fabsf((float)row + 0.5F - sim->focus[1])) - 0.5F;
}

static void check_focus(simulation *sim, uint32_t tile)
{
    float distance = distance_to(sim, tile);
    bool may_have_given_way = sim->settings.memory_mb < 64 && distance > 0;
    if (sim->focus_state[tile])
        CHECK(sim, sim->has_focus && distance < sim->settings.unload_radius);
    else
        CHECK(sim, !sim->has_focus || distance > sim->settings.load_radius || sim->is_spoiled ||
                       may_have_given_way);
}

/* Once the faults have stopped and the cap is raised, whatever had failed or given way is back. */
void check_focus_is_whole(simulation *sim)
{
    for (uint32_t tile = 0; sim->has_focus && tile < WORLD_TILES; tile++)
        if (distance_to(sim, tile) <= sim->settings.load_radius && world_tile_is_sound(tile))
            CHECK(sim, sim->focus_state[tile] == ROOST_EVENT_TILE_COMPLETE);
}

void check_settled_scene(simulation *sim)
{
    check_ground(sim, true);
    uint32_t listers[WORLD_OBJECTS] = {0};
    count_listers(sim, sim->has_saved, listers);
    if (sim->is_editable)
        apply_edits_to_listers(sim, true, listers);
    for (uint32_t i = 0; i < WORLD_OBJECTS; i++) {
        uint32_t expected = i < WORLD_FIRST_TAG ? listers[i] > 0 : listers[i];
        CHECK(sim, sim->shown[i] <= expected || sim->has_saved || (sim->has_short_edits && sim->is_spoiled));
        CHECK(sim, sim->shown[i] >= expected || sim->is_spoiled);
    }
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++)
        check_focus(sim, tile);
    const roost_stats *stats = roost_get_stats(sim->streamer);
    CHECK(sim, !stats->pending_requests && !stats->pending_jobs && stats->progress == 1);
    CHECK(sim, !stats->pending_textures);
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        if (w->kind == WISH_TEXTURE && w->held && !w->is_released)
            CHECK(sim, !w->held->base_level || sim->is_spoiled || sim->has_saved);
    CHECK(sim, stats->cache_bytes <= (uint64_t)sim->settings.cache_mb << 20);
}

void check_nothing_is_left(simulation *sim)
{
    for (const object *each = sim->newest; each; each = each->older)
        CHECK(sim, !each->is_live);
    for (const wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        CHECK(sim, w->kind == WISH_NONE || w->is_answered);
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++)
        CHECK(sim, sim->focus_state[tile] == 0);
    CHECK(sim, sim->staged == 0 && sim->open_files == 0);
}
