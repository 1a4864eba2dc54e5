/* Small generated worlds, and storms on them. */
#ifndef TEST_PERF_WORLDS_H
#define TEST_PERF_WORLDS_H

#include "support/command.h"
#include "support/temp_dir.h"

#include <stdint.h>

/* For .init and .fini. Criterion runs each test in a process of its own. */
extern temp_dir scratch;
void scratch_create(void);
void scratch_remove(void);

/* Generates a world into `scratch`. Its tiles lie round 32,32. */
void scratch_generate(uint32_t cols, uint32_t rows);

/* A storm on that world with its JSON, at a frame rate that does not keep the test waiting. */
#define STORM_FLAGS "--data", scratch.path, "--map", "storm", "--hz", "2000"
#define run_storm(...) command_run("storm", STORM_FLAGS, "--json", __VA_ARGS__)

/* Checks for exit status 0, and hands the result on. */
command_result succeeded(command_result result);

/* Checks the status, that nothing went to standard output, and that the error holds `words`; then frees. */
void expect_refusal(command_result result, int status, const char *words);

#endif
