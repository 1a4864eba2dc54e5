/* Runs the built `roost` command, which lies beside the test binary. */
#ifndef TEST_COMMAND_H
#define TEST_COMMAND_H

#include <cJSON.h>
#include <sys/types.h>

typedef struct command_result {
    int status; /* the exit status, or 128 plus the signal */
    char *out;
    char *err;
    cJSON *json; /* NULL unless standard output is exactly one JSON value */
} command_result;

/* command_run("inspect", path, "--json"). Give the result to command_free. */
#define command_run(...) command_run_list((const char *const[]){__VA_ARGS__, NULL})

/* `arguments` ends in NULL, and leaves out the program's name. */
command_result command_run_list(const char *const *arguments);

/* Starts the command with these descriptors for standard output and error, without waiting for it. */
pid_t command_start(const char *const *arguments, int out, int err);

/* Waits for its end, and returns a status like that of command_result. */
int command_wait(pid_t process);

void command_free(command_result *result);

/* The value at a path such as "runs.0.placements.total". These fail the test if there is none. */
const cJSON *json_at(const cJSON *root, const char *path);
double json_number(const cJSON *root, const char *path);
const char *json_string(const cJSON *root, const char *path);

#endif
