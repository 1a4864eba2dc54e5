/* What the host does between frames, and from inside callbacks. */
#include "simulation.h"

#include <string.h>

static int32_t roll_permits(simulation *sim)
{
    return happens(sim, 300) ? 1 + (int32_t)roll(sim, 4) : happens(sim, 500) ? 1000 : ROOST_OFF;
}

void shuffle_settings(simulation *sim)
{
    static const char *const animate[] = {"gryphonroost", "*", "", "flag,full"};
    static const double budgets[] = {0.05, 0.3, 2, ROOST_OFF};
    static const int32_t memories[] = {1, 2, 3, 64};
    roost_settings *settings = &sim->settings;
    settings->budget_ms = budgets[roll(sim, 4)];
    settings->permits_mailbox = roll_permits(sim);
    settings->permits_upload = roll_permits(sim);
    settings->permits_build = roll_permits(sim);
    settings->permits_release = roll_permits(sim);
    settings->upload_mb = happens(sim, 300) ? 0.05 : ROOST_OFF;
    settings->static_batch_limit = happens(sim, 500) ? 1 + (int32_t)roll(sim, 3) : 512;
    settings->animated_batch_limit = 1 + (int32_t)roll(sim, 4);
    settings->memory_mb = memories[roll(sim, 4)];
    settings->cache_mb = (int32_t)roll(sim, 3);
    settings->load_radius = roll(sim, 3) * 0.5;
    settings->unload_radius = settings->load_radius + roll(sim, 3) * 0.5;
    settings->detail_yards = happens(sim, 500) ? 100 : 1000;
    settings->texture_mb = happens(sim, 300) ? 1 : ROOST_OFF;
    settings->debug = happens(sim, 200);
    CHECK(sim, roost_settings_set(settings, "animate", animate[roll(sim, 4)], NULL) == ROOST_OK);
}

/* What was reserved under a higher cap may still be allocated, until those jobs are back. */
void apply_settings(simulation *sim)
{
    size_t cap = (size_t)sim->settings.memory_mb << 20;
    if (cap > sim->allowed || !roost_get_stats(sim->streamer)->pending_jobs)
        sim->allowed = cap;
    CHECK(sim, roost_configure(sim->streamer, &sim->settings, NULL) == ROOST_OK);
}

void move_focus(simulation *sim)
{
    /* Odd thirty-seconds of a tile are never on the edge of a radius. */
    for (unsigned axis = 0; axis < 2; axis++)
        sim->focus[axis] = WORLD_FIRST - 1 + (float)(2 * roll(sim, 16 * (WORLD_SIDE + 2)) + 1) / 32;
    sim->has_focus = sim->is_calm || happens(sim, 900);
    roost_focus_desc focus = {
        .size = sizeof focus,
        .map = sim->has_focus ? WORLD_MAP_NAME : "nowhere",
        .position = {(32 - sim->focus[1]) * ROOST_TILE_YARDS, (32 - sim->focus[0]) * ROOST_TILE_YARDS},
        .velocity = {(float)roll(sim, 400) - 200, (float)roll(sim, 400) - 200}};
    CHECK(sim, roost_focus(sim->streamer, &focus, NULL) == ROOST_OK);
}

void end_focus(simulation *sim)
{
    sim->has_focus = false;
    CHECK(sim, roost_focus(sim->streamer, NULL, NULL) == ROOST_OK);
}

static void try_stale_handle(simulation *sim)
{
    CHECK(sim, roost_release(sim->streamer, sim->stale) == ROOST_INVALID);
    CHECK(sim, roost_set_priority(sim->streamer, sim->stale, 5) == ROOST_INVALID);
    CHECK(sim, roost_get_status(sim->streamer, sim->stale) == NULL);
}

static void attend_to(simulation *sim, wish *w)
{
    if (w->kind == WISH_NONE || w->is_released || sim->is_destroying)
        return;
    CHECK(sim, roost_set_priority(sim->streamer, w->handle, (int32_t)roll(sim, 200) - 100) == ROOST_OK);
    const roost_status *status = roost_get_status(sim->streamer, w->handle);
    CHECK(sim, status && status->progress >= 0 && status->progress <= 1 && status->waited_ms >= 0);
    CHECK(sim, (status->stage >= ROOST_STAGE_COMPLETE) == w->is_answered);
    CHECK(sim, (status->waits_for == ROOST_WAIT_NOTHING) == w->is_answered);
    note(sim, strlen(status->path));
    if (!w->model)
        return;
    roost_model_prefetch(w->model, roll(sim, w->model->sequence_count + 1));
    roost_model_release(sim->retained);
    sim->retained = roost_model_retain(w->model);
}

static void forget_something(simulation *sim)
{
    const world_file *file = &sim->world->files[roll(sim, sim->world->file_count)];
    CHECK(sim, roost_forget(sim->streamer, happens(sim, 200) ? NULL : file->path, NULL) == ROOST_OK);
}

void act(simulation *sim)
{
    uint32_t choice = roll(sim, 100);
    sim->has_acted = true;
    if (sim->reloads && happens(sim, 200)) {
        save_something(sim);
    } else if (sim->is_editable && happens(sim, 400)) {
        edit_something(sim);
    } else if (choice < 35) {
        make_wish(sim);
    } else if (choice < 62) {
        release_wish(sim, &sim->wishes[roll(sim, MOST_WISHES)]);
    } else if (choice < 80) {
        attend_to(sim, &sim->wishes[roll(sim, MOST_WISHES)]);
    } else if (choice < 87) {
        move_focus(sim);
    } else if (choice < 88) {
        end_focus(sim);
    } else if (choice < 90) {
        shuffle_settings(sim);
        apply_settings(sim);
    } else if (choice < 92) {
        forget_something(sim);
    } else if (choice < 93) {
        roost_trim(sim->streamer);
    } else if (choice < 96) {
        roost_notify_provider(sim->streamer, world_models[5 + roll(sim, 2)]);
    } else if (choice < 99) {
        ask_world(sim);
    } else {
        try_stale_handle(sim);
    }
}

void maybe_call_back(simulation *sim)
{
    if (!sim->calls_back || sim->is_calm || !happens(sim, 100))
        return;
    act(sim);
    if (happens(sim, 100)) {
        roost_frame(sim->streamer);
        CHECK(sim,
              roost_finish(sim->streamer, ROOST_OFF) == ROOST_NOT_NOW && roost_destroy(sim->streamer) > 0);
    }
}
