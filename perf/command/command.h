/* The subcommands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef COMMAND_COMMAND_H
#define COMMAND_COMMAND_H

int run_storm(int argc, const char **argv);
int run_tune(int argc, const char **argv);
int run_soak(int argc, const char **argv);

int run_inspect(int argc, const char **argv);
int run_check(int argc, const char **argv);
int run_generate(int argc, const char **argv);

#endif
