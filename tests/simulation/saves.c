/* Files that are saved, broken and reloaded while all else goes on, and the proof that the world ends up as
 * that of a new streamer. */
#include "simulation.h"

#include <string.h>

const gen_bytes *find_saved(simulation *sim, const char *path, uint64_t *size)
{
    const world *revision = sim->world->revision;
    uint32_t number = 0;
    while (number < revision->file_count && strcmp(revision->files[number].path, path) != 0)
        number++;
    edition saved = number < revision->file_count ? sim->editions[number] : ORIGINAL;
    const gen_bytes *bytes =
        saved == ORIGINAL ? world_find(sim->world, path) : &revision->files[number].bytes;
    /* A tile that is cut later may load without some of its placements. */
    *size = !bytes ? 0 : saved != HALF_WRITTEN ? bytes->size : strstr(path, ".adt") ? 60 : bytes->size / 2;
    return bytes;
}

static void reload(simulation *sim, uint32_t number)
{
    bool is_all = happens(sim, 200);
    const char *path = is_all ? NULL : sim->world->revision->files[number].path;
    CHECK(sim, roost_reload(sim->streamer, path, NULL) == ROOST_OK);
    sim->is_unreloaded[number] = false;
    if (is_all)
        memset(sim->is_unreloaded, 0, sizeof sim->is_unreloaded);
}

static void save(simulation *sim, uint32_t number, edition saved)
{
    sim->has_saved = sim->is_touched[number] = sim->is_unreloaded[number] = true;
    sim->has_cut_inn |=
        saved == HALF_WRITTEN && strcmp(sim->world->revision->files[number].path, "inn.wmo") == 0;
    sim->editions[number] = saved;
}

void save_something(simulation *sim)
{
    const world *revision = sim->world->revision;
    uint32_t number = roll(sim, revision->file_count);
    if (happens(sim, 850) && !strstr(revision->files[number].path, ".wdt"))
        save(sim, number, happens(sim, 200) ? HALF_WRITTEN : happens(sim, 300) ? ORIGINAL : REVISED);
    if (happens(sim, 900))
        reload(sim, number);
}

/* A model and its skin must be of one edition, and so must a building and its groups. */
static bool belong_together(const char *a, const char *b)
{
    return strchr(a, '/') ? strcmp(a, b) == 0 : strncmp(a, b, 3) == 0;
}

/* A broken file keeps the old, so only those that were whole to begin with may end as they began. */
static void save_whole_files(simulation *sim)
{
    const world *revision = sim->world->revision;
    for (uint32_t i = 0; i < revision->file_count; i++) {
        const char *path = revision->files[i].path;
        edition last = world_is_mended(sim->world, path) || happens(sim, 700) ? REVISED : ORIGINAL;
        for (uint32_t other = 0; sim->is_touched[i] && other < revision->file_count; other++)
            if (belong_together(path, revision->files[other].path) && sim->editions[other] != last)
                save(sim, other, last);
    }
    for (uint32_t i = 0; i < revision->file_count; i++)
        if (sim->is_unreloaded[i])
            reload(sim, i);
}

static uint64_t look_of(const object *shown)
{
    uint64_t look = shown->content;
    for (uint32_t i = 0; i < shown->used_count; i++)
        if (shown->used[i]->kind != GROUP)
            look += rst_mix(shown->used[i]->content);
    return look;
}

/* A sum, so that the order does not count and a double does. The provider answers at random, so what its
 * models look like is left out, as is the horizon, which needs a focus. */
static uint64_t world_hash(const simulation *hashed, const simulation *edited)
{
    uint64_t sum = 0;
    for (const object *each = hashed->newest; each; each = each->older) {
        if (!each->is_live || each->kind == HORIZON)
            continue;
        uint64_t look = each->is_provided ? 0 : look_of(each);
        for (uint32_t i = 0; i < each->member_count; i++)
            if (hashed == edited || !is_replaced_by_final_placement(hashed, edited, each, each->members[i]))
                sum += rst_mix(look +
                               rst_hash(&each->transforms[i], sizeof *each->transforms, each->members[i]));
        sum += each->kind == TERRAIN || each->kind == WATER ? rst_mix(look + each->kind) : 0;
    }
    return sum;
}

/* A host asks again for what is outdated. */
static void ask_like(simulation *fresh, const simulation *sim)
{
    for (uint32_t i = 0; i < MOST_WISHES; i++) {
        const wish *w = &sim->wishes[i];
        if (w->kind != WISH_NONE && w->kind != WISH_JOB && !w->is_released && !w->is_outdated)
            repeat_wish(fresh, &fresh->wishes[i], w);
    }
    for (uint32_t tile = 0; tile < WORLD_TILES; tile++) {
        roost_tile_desc desc = {.size = sizeof desc,
                                .map = WORLD_MAP_NAME,
                                .col = WORLD_FIRST + (int32_t)tile % WORLD_SIDE,
                                .row = WORLD_FIRST + (int32_t)tile / WORLD_SIDE};
        CHECK(sim,
              !sim->focus_state[tile] || roost_request_tile(fresh->streamer, &desc, NULL, NULL) == ROOST_OK);
    }
}

static void compare(const simulation *sim, const simulation *fresh)
{
    CHECK(sim, world_hash(sim, sim) == world_hash(fresh, sim));
    for (uint32_t i = 0; i < MOST_WISHES; i++) {
        const wish *w = &sim->wishes[i];
        const wish *again = &fresh->wishes[i];
        if (again->kind == WISH_NONE)
            continue;
        CHECK(sim, w->is_complete == again->is_complete && !w->held == !again->held);
        CHECK(sim, !w->held || (w->held->content == again->held->content && !w->held->base_level));
        CHECK(sim, !w->report || memcmp(&w->report->placements, &again->report->placements,
                                        sizeof w->report->placements) == 0);
        CHECK(sim, !w->report || w->report->absent_model_count == again->report->absent_model_count);
    }
}

void check_against_fresh_streamer(simulation *sim)
{
    save_whole_files(sim);
    /* This also tries again whatever has failed for want of memory, or in a read or an upload. */
    sim->reloads |= sim->is_spoiled;
    if (sim->is_spoiled)
        CHECK(sim, roost_reload(sim->streamer, NULL, NULL) == ROOST_OK);
    settle(sim);
    for (wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        if (w->is_outdated)
            release_wish(sim, w);
    settle(sim);
    if (sim->has_lost_batch)
        return;
    simulation fresh = {.world = sim->world,
                        .seed = sim->seed,
                        .content = sim->content,
                        .settings = sim->settings,
                        .allowed = SIZE_MAX,
                        .is_calm = true,
                        .has_saved = true,
                        .is_comparison = true};
    for (uint32_t i = 0; i < WORLD_FILES; i++)
        fresh.editions[i] = sim->editions[i];
    fresh.settings.workers = 0;
    CHECK(sim, start_streamer(&fresh));
    ask_like(&fresh, sim);
    fresh.is_in_roost = true;
    CHECK(sim, roost_finish(fresh.streamer, ROOST_OFF) == ROOST_OK);
    request_final_placements(&fresh, sim);
    CHECK(sim, roost_finish(fresh.streamer, ROOST_OFF) == ROOST_OK);
    compare(sim, &fresh);
    end_streamer(&fresh);
    note(sim, world_hash(sim, sim));
}

void take_reload_event(simulation *sim, const roost_event *event)
{
    wish *asker = event->user;
    CHECK(sim, sim->reloads && !sim->is_destroying && (event->code == ROOST_OK) == !event->message[0]);
    if (event->type == ROOST_EVENT_OUTDATED) {
        CHECK(sim, asker->handle.id == event->request.id && asker->is_answered && !asker->is_released);
        CHECK(sim, !asker->is_outdated && asker->kind != WISH_JOB);
        asker->is_outdated = true;
    }
    for (wish *w = sim->wishes; event->report && w < sim->wishes + MOST_WISHES; w++)
        if (w->report && w->tile_id == event->tile->id)
            w->report = event->report;
}
