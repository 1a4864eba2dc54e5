#include "seeds.h"

#include "support/require.h"

#include <inttypes.h>
#include <uv.h>

static _Thread_local char hint[96];

const char *replay_hint(void)
{
    return hint;
}

uint64_t run_seed(const world *w, uint64_t seed, int32_t workers)
{
    (void)snprintf(hint, sizeof hint, "Replay with ROOST_SEED=%" PRIu64 " ROOST_SEED_COUNT=1\n", seed);
    return simulate(w, seed, workers);
}

void run_seeds(const world *w, uint64_t first, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        run_seed(w, first + i, 0);
}

typedef struct seed_range {
    const world *world;
    uint64_t first, end;
} seed_range;

static void run_every_other(void *argument)
{
    const seed_range *range = argument;
    for (uint64_t seed = range->first; seed < range->end; seed += 2)
        run_seed(range->world, seed, 1 + (int32_t)(seed % 4));
}

void run_threaded_seeds(const world *w, uint64_t first, uint64_t count)
{
    seed_range halves[] = {{w, first, first + count}, {w, first + 1, first + count}};
    uv_thread_t other;
    REQUIRE(uv_thread_create(&other, run_every_other, &halves[1]) == 0);
    run_every_other(&halves[0]);
    REQUIRE(uv_thread_join(&other) == 0);
}
