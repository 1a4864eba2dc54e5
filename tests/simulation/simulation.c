/* One seed's run: a storm of actions and faults, a calm in which the scene must come right, and the end. */
#include "simulation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES_TO_SETTLE 20000U
#define MOST_STEPS_IN_A_FRAME 1000000U

_Noreturn void simulation_fail(const simulation *sim, const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: seed %" PRIu64 ", frame %u: not true: %s\n", file, line, sim->seed,
                  sim->frame, condition);
    abort();
}

uint32_t roll(simulation *sim, uint32_t sides)
{
    uint64_t draw = atomic_fetch_add_explicit(&sim->draws, 1, memory_order_relaxed);
    return (uint32_t)(rst_mix(rst_mix(sim->seed + 1) + draw) % sides);
}

bool happens(simulation *sim, uint32_t chance_in_1000)
{
    return chance_in_1000 && roll(sim, 1000) < chance_in_1000;
}

void note(simulation *sim, uint64_t value)
{
    sim->digest = rst_mix(sim->digest + value + 1);
}

static uint64_t read_clock(void *user)
{
    simulation *sim = user;
    CHECK(sim, ++sim->clock_reads < MOST_STEPS_IN_A_FRAME);
    return sim->now_ns += 200;
}

static void on_log(void *user, const roost_message *message)
{
    simulation *sim = user;
    CHECK(sim, sim->is_in_roost && message->text[0]);
    note(sim, message->code);
    if (message->code == ROOST_NO_MEMORY || message->code == ROOST_IO_ERROR ||
        message->code == ROOST_RENDERER_FAILED) {
        CHECK(sim, !sim->is_fresh);
        sim->is_spoiled = true;
        sim->has_short_edits |= sim->is_editable && message->code == ROOST_NO_MEMORY;
        sim->has_lost_batch |= strstr(message->text, "the renderer failed to create") != NULL;
    }
    if (message->code == ROOST_IO_ERROR && sim->has_few_faults)
        CHECK(sim, strcmp(message->path, "terrain") == 0); /* a job of the host's, which runs once */
    /* Only the cap can have refused it then, and the message must say so. */
    if (message->code == ROOST_NO_MEMORY && message->level == ROOST_LOG_ERROR && !sim->was_refused)
        CHECK(sim, strstr(message->text, "memory_mb"));
    maybe_call_back(sim);
    note(sim, strlen(message->path));
}

static bool keep_mesh(void *user, const char *path)
{
    maybe_call_back(user);
    return path[0] == 'f';
}

static bool should_animate(void *user, const char *path, bool by_settings)
{
    maybe_call_back(user);
    return by_settings || path[0] == 'a';
}

static void enter(simulation *sim)
{
    sim->frame++;
    sim->now_ns += 16000000;
    sim->clock_reads = sim->creates_in_frame = sim->uploads_in_frame = 0;
    sim->uploaded_in_frame = 0;
    sim->is_in_roost = true;
}

static bool frame_is_settled(simulation *sim)
{
    roost_settings settings = sim->settings;
    enter(sim);
    const roost_frame_report *report = happens(sim, 100)
                                           ? roost_frame_within(sim->streamer, roll(sim, 3) * 0.2)
                                           : roost_frame(sim->streamer);
    sim->is_in_roost = false;
    check_frame(sim, report, &settings);
    bool is_settled = report->is_settled;
    check_scene(sim);
    if (is_settled && sim->is_editable)
        settle_edits(sim);
    return is_settled;
}

static void finish(simulation *sim, double timeout_ms)
{
    enter(sim);
    roost_finish(sim->streamer, timeout_ms);
    sim->is_in_roost = sim->had_ready_work = false;
    check_scene(sim);
}

void take_turn(simulation *sim)
{
    for (uint32_t count = roll(sim, 4); count--;)
        act(sim);
    /* A job that is interrupted could never end meanwhile, and a timeout would not replay. */
    if (!sim->depth && happens(sim, 10))
        finish(sim, ROOST_OFF);
    else
        frame_is_settled(sim);
    if (!sim->workers)
        roost_run_jobs(sim->streamer, happens(sim, 300) ? 0 : roll(sim, 8));
}

void settle(simulation *sim)
{
    for (uint32_t frames = 0; !frame_is_settled(sim); frames++) {
        CHECK(sim, frames < MOST_FRAMES_TO_SETTLE);
        for (uint32_t model = 0; sim->is_notifying && model < WORLD_MODELS; model++)
            if (sim->is_asked[model])
                roost_notify_provider(sim->streamer, world_models[model]);
        if (!sim->workers)
            roost_run_jobs(sim->streamer, 16);
        else if (!sim->had_ready_work)
            finish(sim, ROOST_OFF);
    }
    check_settled_scene(sim);
}

static void release_everything(simulation *sim)
{
    for (wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++)
        release_wish(sim, w);
    end_focus(sim);
    settle(sim);
}

static void set_faults(simulation *sim, bool are_on)
{
    sim->faults.read_error = are_on && happens(sim, 300) ? roll(sim, 60) : 0;
    sim->has_few_faults |= are_on && happens(sim, 400);
    sim->faults.read_errors_left = sim->has_few_faults ? 3 : INT32_MAX;
    sim->faults.no_memory = are_on && !sim->has_few_faults && happens(sim, 300) ? roll(sim, 60) : 0;
    sim->faults.renderer_failure = are_on && happens(sim, 300) ? roll(sim, 80) : 0;
    sim->faults.not_now = are_on && happens(sim, 400) ? roll(sim, 300) : 0;
}

/* Whatever went wrong before, what is asked for anew must come right, with nothing forgotten by hand. */
static void calm_down(simulation *sim)
{
    sim->is_calm = true;
    set_faults(sim, false);
    settle(sim);
    sim->settings.memory_mb = 65; /* more than any seed has chosen */
    apply_settings(sim);
    settle(sim);
    if (sim->reloads || sim->is_editable)
        check_against_fresh_streamer(sim);
    check_focus_is_whole(sim);
    release_everything(sim);
    sim->is_spoiled = false;
    sim->is_fresh = !sim->has_saved;
    sim->undone_creates = 0;
    for (unsigned i = 0; i < 8; i++)
        make_wish(sim);
    move_focus(sim);
    settle(sim);
}

static void empty_out(simulation *sim)
{
    release_everything(sim);
    for (uint32_t model = 0; model < WORLD_MODELS; model++)
        roost_notify_provider(sim->streamer, world_models[model]);
    settle(sim);
    roost_trim(sim->streamer);
    settle(sim);
    check_nothing_is_left(sim);
    const roost_stats *stats = roost_get_stats(sim->streamer);
    CHECK(sim, !stats->tiles && !stats->models && !stats->textures && !stats->batches && !stats->cache_bytes);
    CHECK(sim, !stats->texture_bytes);
    CHECK(sim, !stats->placements.failed && !stats->placements.missing && !stats->placements.empty);
}

static bool create(simulation *sim, int32_t workers)
{
    roost_settings_init(&sim->settings, sizeof sim->settings);
    sim->settings.workers = workers;
    sim->settings.worker_priority = ROOST_WORKERS_NORMAL;
    sim->settings.complete_mips = happens(sim, 200);
    sim->settings.split_batches = happens(sim, 300);
    sim->settings.visibility_scale = happens(sim, 300) ? 100 : 0;
    shuffle_settings(sim);
    sim->allowed = (size_t)sim->settings.memory_mb << 20;
    sim->workers = workers;
    sim->is_stingy = happens(sim, 100);
    sim->is_sliced = happens(sim, 700);
    sim->is_notifying = happens(sim, 500);
    sim->calls_back = happens(sim, 500);
    sim->content = happens(sim, 400) ? ROOST_CONTENT_MODELS | roll(sim, 2 * ROOST_CONTENT_EFFECTS) : 0;
    sim->settings.texture_streaming = happens(sim, 400);
    sim->has_base_levels = happens(sim, 500);
    sim->keeps_queries = happens(sim, 300);
    sim->reloads = happens(sim, 400);
    sim->can_swap = happens(sim, 600);
    sim->is_editable = happens(sim, 400);
    sim->updated_kinds = happens(sim, 400) ? 15 : happens(sim, 500) ? roll(sim, 16) : 0;
    set_faults(sim, true);
    return start_streamer(sim);
}

bool start_streamer(simulation *sim)
{
    roost_renderer renderer = simulated_renderer(sim);
    roost_animation_provider provider = simulated_provider(sim);
    roost_source source = simulated_source(sim);
    roost_allocator allocator = simulated_allocator(sim);
    roost_desc desc = {.size = sizeof desc,
                       .source = &source,
                       .settings = &sim->settings,
                       .renderer = &renderer,
                       .provider = &provider,
                       .allocator = &allocator,
                       .user = sim,
                       .on_event = on_event,
                       .on_log = on_log,
                       .should_animate = happens(sim, 300) ? should_animate : NULL,
                       .keep_mesh = happens(sim, 300) ? keep_mesh : NULL,
                       .clock_ns = read_clock,
                       .content = sim->content,
                       .keep_queries = sim->keeps_queries,
                       .editable = sim->is_editable};
    roost_code code = roost_create(&desc, &sim->streamer, NULL);
    CHECK(sim, code == ROOST_OK || (code == ROOST_NO_MEMORY && sim->was_refused));
    return code == ROOST_OK;
}

static void destroy(simulation *sim)
{
    for (wish *w = sim->wishes; w < sim->wishes + MOST_WISHES; w++) {
        if (w->held)
            w->held->users--;
        w->held = NULL;
    }
    enter(sim);
    sim->is_destroying = true;
    uint64_t left = roost_destroy(sim->streamer);
    CHECK(sim, (left > 0) == (sim->retained || sim->snapshot));
    if (sim->retained)
        note(sim, (uint64_t)roost_model_prefetch(sim->retained, roll(sim, 8)) + strlen(sim->retained->path));
    roost_model_release(sim->retained);
    roost_world_release(sim->snapshot);
}

void end_streamer(simulation *sim)
{
    if (sim->streamer)
        destroy(sim);
    check_nothing_is_left(sim);
    CHECK(sim, sim->allocated == 0);
    for (object *older; sim->newest; sim->newest = older) {
        older = sim->newest->older;
        free(sim->newest->transforms);
        free(sim->newest);
    }
}

uint64_t simulate(const world *w, uint64_t seed, int32_t workers)
{
    simulation run = {.world = w, .seed = seed};
    simulation *sim = &run;
    if (create(sim, workers)) {
        for (uint32_t turns = roll(sim, 150); turns--;)
            take_turn(sim);
        if (happens(sim, 700))
            calm_down(sim);
        if (sim->is_calm && happens(sim, 500))
            empty_out(sim);
    }
    end_streamer(sim);
    return sim->digest;
}
