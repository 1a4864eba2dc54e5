/* Empty jobs on oneTBB, for bench_jobs. */
#ifndef BENCH_TBB_PEER_H
#define BENCH_TBB_PEER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Submits `count` jobs one by one to one worker, and returns when this thread has taken every result. */
void tbb_peer_run_wave(uint32_t count, void (*when_none_is_back)(void));

#ifdef __cplusplus
}
#endif

#endif
