/* Runs ranges of seeds, for the Criterion suite and for the program that needs no Criterion. */
#ifndef SIM_SEEDS_H
#define SIM_SEEDS_H

#include "world.h"

/* Runs one seed to its end, and returns its digest. A broken promise aborts. */
uint64_t simulate(const world *w, uint64_t seed, int32_t workers);
/* The same, and it notes the seed for replay_hint. */
uint64_t run_seed(const world *w, uint64_t seed, int32_t workers);

/* Without workers, so that each replays exactly. */
void run_seeds(const world *w, uint64_t first, uint64_t count);
/* Two streamers at a time, with one to four workers each. */
void run_threaded_seeds(const world *w, uint64_t first, uint64_t count);

/* For a signal handler: a line that says how to replay the calling thread's seed. */
const char *replay_hint(void);

#endif
