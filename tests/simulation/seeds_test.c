/* ROOST_SEED and ROOST_SEED_COUNT choose the seeds. */
#include "simulation.h"

#include <criterion/criterion.h>

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static world the_world;

static void print_replay_hint(int signal_number)
{
    ssize_t written = write(STDERR_FILENO, replay_hint(), strlen(replay_hint()));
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

Test(simulation, every_seed_keeps_the_promises)
{
    run_seeds(&the_world, number_from("ROOST_SEED", 0), number_from("ROOST_SEED_COUNT", 400));
}

Test(simulation, so_do_seeds_with_rare_races)
{
    run_seeds(&the_world, 499, 1);    /* a tile counts a failure of another's */
    run_seeds(&the_world, 2628, 1);   /* a tile's refresh ends after its successor has come */
    run_seeds(&the_world, 7977, 1);   /* a successor fails on a file that there was no memory to record */
    run_seeds(&the_world, 12835, 1);  /* a tile is replaced before a request for it is answered */
    run_seeds(&the_world, 22739, 1);  /* a tile that failed has the same ground as a later one */
    run_seeds(&the_world, 25449, 1);  /* a texture dies while it waits to be refined */
    run_seeds(&the_world, 38774, 1);  /* the tile that took an old object goes before the moved one shows */
    run_seeds(&the_world, 42659, 1);  /* a handover starts with a batch that edits have emptied */
    run_seeds(&the_world, 48895, 1);  /* the tile that was to take an old object goes during the handover */
    run_seeds(&the_world, 121381, 1); /* a tile is reloaded while an edited object is leaving it */
}

Test(simulation, a_seed_replays_exactly)
{
    for (uint64_t seed = 0; seed < 20; seed++)
        cr_assert_eq(run_seed(&the_world, seed, 0), run_seed(&the_world, seed, 0), "seed %" PRIu64, seed);
    cr_assert_neq(run_seed(&the_world, 1, 0), run_seed(&the_world, 2, 0));
}

Test(simulation, two_streamers_with_threads_keep_them_too)
{
    run_threaded_seeds(&the_world, number_from("ROOST_SEED", 0), number_from("ROOST_SEED_COUNT", 100));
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
