/* The simulation as a plain program: simulate FIRST_SEED COUNT [threaded] */
#include "simulation/seeds.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_replay_hint(int signal_number)
{
    (void)fputs(replay_hint(), stderr); /* NOLINT(bugprone-signal-handler): the process ends here anyway */
    _Exit(128 + signal_number);
}

static bool parse(const char *text, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    return end != text && !*end;
}

int main(int argc, char **argv)
{
    uint64_t first = 0;
    uint64_t count = 0;
    bool is_threaded = argc == 4 && strcmp(argv[3], "threaded") == 0;
    if (argc != 3 + is_threaded || !parse(argv[1], &first) || !parse(argv[2], &count) || !count) {
        (void)fputs("Usage: simulate FIRST_SEED COUNT [threaded]\n", stderr);
        return 2;
    }
    (void)signal(SIGABRT, print_replay_hint);
    (void)signal(SIGSEGV, print_replay_hint);
    static world the_world;
    world_make(&the_world);
    (is_threaded ? run_threaded_seeds : run_seeds)(&the_world, first, count);
    world_free(&the_world);
    printf("%" PRIu64 "%s seeds from %" PRIu64 " passed\n", count, is_threaded ? " threaded" : "", first);
    return 0;
}
