/* ROOST_SEED and ROOST_SEED_COUNT choose the seeds. */
#include "simulation.h"

#include <criterion/criterion.h>
#include <uv.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static world the_world;
static _Thread_local char replay_hint[96];
static _Thread_local int replay_hint_length;

static void print_replay_hint(int signal_number)
{
    ssize_t written = write(STDERR_FILENO, replay_hint, (size_t)replay_hint_length);
    (void)written;
    (void)raise(signal_number);
}

static void set_up(void)
{
    static const int signals[] = {SIGABRT, SIGSEGV, SIGBUS};
    struct sigaction hint = {.sa_handler = print_replay_hint, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < GEN_COUNT(signals); i++) {
        /* A sanitizer's handler says more, and then aborts. */
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &hint, NULL);
    }
    world_make(&the_world);
}

static void tear_down(void)
{
    world_free(&the_world);
}

TestSuite(simulation, .init = set_up, .fini = tear_down);

static uint64_t number_from(const char *variable, uint64_t fallback)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : fallback;
}

static uint64_t run(uint64_t seed, int32_t workers)
{
    replay_hint_length = snprintf(replay_hint, sizeof replay_hint,
                                  "Replay with ROOST_SEED=%" PRIu64 " ROOST_SEED_COUNT=1\n", seed);
    return simulate(&the_world, seed, workers);
}

Test(simulation, every_seed_keeps_the_promises)
{
    uint64_t first = number_from("ROOST_SEED", 0);
    for (uint64_t i = 0; i < number_from("ROOST_SEED_COUNT", 400); i++)
        run(first + i, 0);
}

Test(simulation, a_seed_replays_exactly)
{
    for (uint64_t seed = 0; seed < 20; seed++)
        cr_assert_eq(run(seed, 0), run(seed, 0), "seed %" PRIu64, seed);
    cr_assert_neq(run(1, 0), run(2, 0));
}

static void drive(void *parity)
{
    uint64_t first = number_from("ROOST_SEED", 0);
    for (uint64_t i = (uintptr_t)parity; i < number_from("ROOST_SEED_COUNT", 100); i += 2)
        run(first + i, 1 + (int32_t)((first + i) % 4));
}

Test(simulation, two_streamers_with_threads_keep_them_too)
{
    uv_thread_t other;
    cr_assert_eq(uv_thread_create(&other, drive, (void *)1), 0);
    drive(NULL);
    cr_assert_eq(uv_thread_join(&other), 0);
}

Test(simulation, create_and_destroy_in_a_tight_loop)
{
    simulation sim = {.world = &the_world};
    roost_source source = simulated_source(&sim);
    sim.workers = 1;
    for (int32_t i = 0; i < 300; i++) {
        roost_settings_init(&sim.settings, sizeof sim.settings);
        sim.settings.workers = 1 + i % 4;
        sim.settings.worker_priority = i % 50 ? ROOST_WORKERS_NORMAL : ROOST_WORKERS_LOW;
        roost_desc desc = {.size = sizeof desc, .source = &source, .settings = &sim.settings};
        cr_assert_eq(roost_create(&desc, &sim.streamer, NULL), ROOST_OK);
        move_focus(&sim);
        for (int32_t frames = i % 7 * 20; frames--;)
            roost_frame(sim.streamer);
        cr_assert_eq(roost_destroy(sim.streamer), 0);
        cr_assert_eq(sim.open_files, 0);
    }
}
