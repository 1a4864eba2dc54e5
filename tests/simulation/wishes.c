/* Requests of every kind, and the events that must end them. */
#include "simulation.h"

#include <stdlib.h>
#include <string.h>

#define JOB_MARK 42

static roost_code read_for(const wish *w, roost_job *job, roost_error *error)
{
    CHECK(w->sim, *(const uint8_t *)w->lent == JOB_MARK);
    void *bytes;
    size_t size;
    roost_code code = roost_job_read(job, world_textures[w->subject], &bytes, &size, error);
    if (code != ROOST_OK)
        return code;
    uint8_t *result = roost_job_alloc(job, size);
    roost_job_free(job, bytes);
    if (!result)
        return ROOST_NO_MEMORY;
    result[0] = *(const uint8_t *)w->lent;
    roost_job_set_result(job, result);
    return roost_job_proceed(job) ? ROOST_OK : ROOST_CANCELLED;
}

static roost_code run_job(void *user, roost_job *job, roost_error *error)
{
    wish *w = user;
    w->is_running = true;
    roost_code code = read_for(w, job, error);
    w->is_running = false;
    return code;
}

static roost_code finish_job(void *user, void *result)
{
    wish *w = user;
    CHECK(w->sim,
          w->kind == WISH_JOB && !w->is_answered && !w->is_released && *(uint8_t *)result == JOB_MARK);
    CHECK(w->sim, w->sim->frame >= w->next_finish_frame);
    maybe_call_back(w->sim);
    if (happens(w->sim, 200)) {
        w->next_finish_frame = w->sim->frame + 1;
        return ROOST_NEXT_FRAME;
    }
    if (happens(w->sim, w->sim->faults.renderer_failure))
        return ROOST_RENDERER_FAILED;
    return w->finish_steps-- ? ROOST_NOT_NOW : ROOST_OK;
}

static roost_code request_layout(simulation *sim, wish *w, int32_t priority, roost_error *error)
{
    size_t size = sizeof sim->world->layouts[0];
    roost_placements_desc desc = {.size = sizeof desc,
                                  .model_paths = world_models,
                                  .placements = w->lent = malloc(size),
                                  .model_path_count = WORLD_MODELS,
                                  .placement_count = WORLD_LAYOUT_SIZE,
                                  .map = "layouts",
                                  .priority = priority,
                                  .borrow = happens(sim, 500),
                                  .user = w};
    CHECK(sim, w->lent);
    memcpy(w->lent, sim->world->layouts[w->subject - WORLD_TILES], size);
    roost_code code = roost_request_placements(sim->streamer, &desc, &w->handle, error);
    if (!desc.borrow)
        memset(w->lent, 0xFF, size);
    return code;
}

static roost_code request(simulation *sim, wish *w, int32_t priority, roost_error *error)
{
    roost_streamer *s = sim->streamer;
    switch (w->kind) {
    case WISH_TILE: {
        roost_tile_desc desc = {sizeof desc,
                                WORLD_MAP_NAME,
                                WORLD_FIRST + (int32_t)w->subject % WORLD_SIDE,
                                WORLD_FIRST + (int32_t)w->subject / WORLD_SIDE,
                                priority,
                                w};
        return roost_request_tile(s, &desc, &w->handle, error);
    }
    case WISH_LAYOUT:
        return request_layout(sim, w, priority, error);
    case WISH_MODEL: {
        w->wants_all_sequences = happens(sim, 500);
        roost_model_desc desc = {sizeof desc, world_models[w->subject], priority, w->wants_all_sequences, w};
        return roost_request_model(s, &desc, &w->handle, error);
    }
    case WISH_JOB: {
        w->finish_steps = roll(sim, 4);
        CHECK(sim, (w->lent = malloc(1)));
        *(uint8_t *)w->lent = JOB_MARK;
        roost_job_desc desc = {sizeof desc, "terrain", run_job, happens(sim, 700) ? finish_job : NULL,
                               priority,    w};
        return roost_request_job(s, &desc, &w->handle, error);
    }
    default: {
        roost_texture_desc desc = {sizeof desc, world_textures[w->subject], priority, w->kind == WISH_PIXELS,
                                   w};
        return roost_request_texture(s, &desc, &w->handle, error);
    }
    }
}

static uint32_t roll_subject(simulation *sim, wish_kind kind)
{
    switch (kind) {
    case WISH_TILE:
        return roll(sim, WORLD_TILES);
    case WISH_LAYOUT:
        return WORLD_TILES + roll(sim, WORLD_LAYOUTS);
    case WISH_MODEL:
        return happens(sim, 300) ? 8 : roll(sim, WORLD_MODELS);
    case WISH_JOB:
        return roll(sim, WORLD_TEXTURES - 1);
    case WISH_PIXELS: /* decoding the large ones would be most of the run */
        return (4 + roll(sim, 4)) % WORLD_TEXTURES;
    default:
        return roll(sim, WORLD_TEXTURES);
    }
}

void repeat_wish(simulation *sim, wish *w, const wish *like)
{
    *w = (wish){.sim = sim, .kind = like->kind, .subject = like->subject};
    CHECK(sim, request(sim, w, 0, NULL) == ROOST_OK);
}

void make_wish(simulation *sim)
{
    wish *w = &sim->wishes[roll(sim, MOST_WISHES)];
    if (w->kind != WISH_NONE)
        return;
    *w = (wish){.sim = sim,
                .kind = happens(sim, 300) ? WISH_TILE : (wish_kind)(1 + roll(sim, WISH_KINDS - 1))};
    w->subject = roll_subject(sim, w->kind);
    roost_error error;
    roost_code code = request(sim, w, happens(sim, 500) ? 0 : (int32_t)roll(sim, 260) - 130, &error);
    CHECK(sim, (code == ROOST_OK) == (w->handle.id != 0));
    if (code == ROOST_OK)
        return;
    CHECK(sim, sim->is_destroying ? code == ROOST_CANCELLED : code == ROOST_NO_MEMORY && !sim->is_fresh);
    free(w->lent);
    *w = (wish){0};
}

void release_wish(simulation *sim, wish *w)
{
    if (w->kind == WISH_NONE || w->is_released)
        return;
    CHECK(sim, roost_release(sim->streamer, w->handle) == ROOST_OK || sim->is_destroying);
    sim->stale = w->handle;
    w->is_released = true;
    if (sim->is_editable)
        review_steady_objects(sim);
    if (w->held)
        w->held->users--;
    if (w->is_answered)
        *w = (wish){0};
}

static bool should_succeed(const wish *w)
{
    switch (w->kind) {
    case WISH_TILE:
        return world_tile_is_sound(w->subject);
    case WISH_LAYOUT:
        return true;
    case WISH_MODEL:
        return world_model_verdict(w->subject) == SHOWN || world_model_verdict(w->subject) == EMPTY;
    default:
        return world_texture_is_sound(world_textures[w->subject]);
    }
}

static void check_report(simulation *sim, uint32_t tile, const roost_tile_report *report)
{
    uint64_t expected[VERDICTS] = {0};
    for (uint32_t i = 0; i < WORLD_OBJECTS; i++)
        expected[world_model_verdict(sim->world->model_of[i])] += sim->world->listed[tile][i];
    const roost_placement_counts *got = &report->placements;
    /* A building that could not be read has no doodads to count. */
    uint64_t total = got->materialized + got->missing + got->empty + got->failed;
    uint64_t listed = expected[SHOWN] + expected[MISSING] + expected[EMPTY] + expected[FAILED];
    CHECK(sim, (report->absent_model_count > 0) == (got->missing + got->failed > 0));
    if (sim->has_saved)
        return;
    CHECK(sim, total == listed || (total < listed && sim->is_spoiled && tile < WORLD_TILES));
    CHECK(sim, sim->is_spoiled || (got->materialized == expected[SHOWN] &&
                                   got->missing == expected[MISSING] && got->empty == expected[EMPTY]));
}

static void take_result(simulation *sim, wish *w, const roost_event *event)
{
    CHECK(sim, should_succeed(w) || sim->has_saved);
    w->is_complete = true;
    if (w->kind == WISH_TILE || w->kind == WISH_LAYOUT) {
        check_report(sim, w->subject, event->report);
        w->report = event->report;
        w->tile_id = event->tile->id;
    }
    if (w->kind == WISH_MODEL) {
        w->model = event->asset->model;
        w->held = event->asset->mesh ? object_of(sim, event->asset->mesh, MESH) : NULL;
        for (uint32_t i = 0; w->wants_all_sequences && sim->is_fresh && i < w->model->sequence_count; i++)
            CHECK(sim, roost_model_sequence_state(w->model, i) == ROOST_OK);
    }
    if (w->kind == WISH_TEXTURE)
        w->held = object_of(sim, event->texture, TEXTURE);
    CHECK(sim, w->kind != WISH_PIXELS || event->pixels->format == ROOST_PIXELS_RGBA8);
    CHECK(sim, w->kind != WISH_JOB || *(uint8_t *)event->job_result == JOB_MARK);
    if (w->held) {
        CHECK(sim, w->held->is_complete);
        w->held->users++;
    }
}

static void take_answer(simulation *sim, const roost_event *event)
{
    wish *w = event->user;
    CHECK(sim,
          w->kind != WISH_NONE && w->handle.id == event->request.id && !w->is_answered && !w->is_running);
    CHECK(sim, (event->type == ROOST_EVENT_CANCELLED) == (w->is_released || sim->is_destroying));
    CHECK(sim, (event->tile != NULL) == (w->kind == WISH_TILE || w->kind == WISH_LAYOUT));
    w->is_answered = true;
    free(w->lent);
    w->lent = NULL;
    if (event->type == ROOST_EVENT_COMPLETE)
        take_result(sim, w, event);
    if (event->type == ROOST_EVENT_FAILED)
        CHECK(sim, event->message[0] && (!should_succeed(w) || !sim->is_fresh));
    /* This refusal is the request's own, so it is not logged. */
    sim->is_spoiled |= w->wants_all_sequences && event->code == ROOST_NO_MEMORY;
    if (w->is_released)
        *w = (wish){0};
    else if (!sim->is_calm && happens(sim, 100))
        release_wish(sim, w);
}

static void take_focus_event(simulation *sim, const roost_event *event)
{
    int32_t col = event->tile->col - WORLD_FIRST;
    int32_t row = event->tile->row - WORLD_FIRST;
    CHECK(sim, col >= 0 && col < WORLD_SIDE && row >= 0 && row < WORLD_SIDE);
    uint32_t tile = (uint32_t)(row * WORLD_SIDE + col);
    uint8_t *state = &sim->focus_state[tile];
    if (event->type == ROOST_EVENT_TILE_WANTED)
        CHECK(sim, *state == 0 && !sim->is_destroying);
    else
        CHECK(sim,
              event->type == ROOST_EVENT_TILE_RELEASED ? *state != 0 : *state == ROOST_EVENT_TILE_WANTED);
    if (event->type == ROOST_EVENT_TILE_COMPLETE)
        check_report(sim, tile, event->report);
    if (event->type == ROOST_EVENT_TILE_FAILED)
        CHECK(sim, !world_tile_is_sound(tile) || sim->is_spoiled || sim->has_saved);
    CHECK(sim, roost_release(sim->streamer, event->request) == ROOST_INVALID);
    *state = event->type == ROOST_EVENT_TILE_RELEASED ? 0 : (uint8_t)event->type;
}

void on_event(void *user, const roost_event *event)
{
    simulation *sim = user;
    CHECK(sim, sim->is_in_roost);
    note(sim, event->request.id * 8 + event->type);
    if (sim->is_comparison && !event->user)
        return;
    if (event->type == ROOST_EVENT_RELOADED || event->type == ROOST_EVENT_OUTDATED)
        take_reload_event(sim, event);
    else if (event->type == ROOST_EVENT_QUERIES_CHANGED)
        CHECK(sim, sim->is_editable && sim->keeps_queries && event->tile->id);
    else if (event->type <= ROOST_EVENT_CANCELLED)
        take_answer(sim, event);
    else if (event->type <= ROOST_EVENT_TILE_RELEASED)
        take_focus_event(sim, event);
    else if (event->type == ROOST_EVENT_CONTENT_COMPLETE)
        CHECK(sim, sim->content & event->content && event->tile);
    else
        sim->is_spoiled |= event->code != ROOST_NOT_FOUND;
    if (event->report && event->tile->col != ROOST_NO_TILE && event->type != ROOST_EVENT_RELOADED)
        sim->tile_ids[(event->tile->row - WORLD_FIRST) * WORLD_SIDE + event->tile->col - WORLD_FIRST] =
            event->tile->id;
    if (sim->is_editable)
        review_steady_objects(sim);
    maybe_call_back(sim);
    note(sim, strlen(event->path) + (event->tile ? event->tile->id : 0));
}
