#include "command.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_ARGUMENTS = 64
};

pid_t command_start(const char *const *arguments, int out, int err)
{
    char self[PATH_MAX] = "";
    cr_assert_gt(readlink("/proc/self/exe", self, sizeof self - 1), 0);
    char program[PATH_MAX + 8];
    snprintf(program, sizeof program, "%.*s/roost", (int)(strrchr(self, '/') - self), self);
    const char *argv[MAX_ARGUMENTS] = {program};
    for (size_t i = 0; arguments[i]; i++) {
        cr_assert_lt(i + 2, MAX_ARGUMENTS);
        argv[i + 1] = arguments[i];
    }
    /* A sanitizer's report must not pass for the command's own exit status of 1. */
    setenv("ASAN_OPTIONS", "abort_on_error=1", 0);
    setenv("UBSAN_OPTIONS", "halt_on_error=1:abort_on_error=1", 0);
    setenv("TSAN_OPTIONS", "halt_on_error=1:abort_on_error=1", 0);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    pid_t process = 0;
    int failure = posix_spawn(&process, program, &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(failure, 0, "%s: %s; build roost_command", program, strerror(failure));
    return process;
}

int command_wait(pid_t process)
{
    int status = 0;
    cr_assert_eq(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static char *read_and_close(FILE *file)
{
    off_t size = lseek(fileno(file), 0, SEEK_END);
    cr_assert_geq(size, 0);
    char *text = calloc((size_t)size + 1, 1);
    cr_assert_eq(pread(fileno(file), text, (size_t)size, 0), size);
    fclose(file);
    return text;
}

command_result command_run_list(const char *const *arguments)
{
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    cr_assert(out && err);
    command_result result = {.status = command_wait(command_start(arguments, fileno(out), fileno(err)))};
    result.out = read_and_close(out);
    result.err = read_and_close(err);
    result.json = cJSON_ParseWithOpts(result.out, NULL, 1);
    return result;
}

void command_free(command_result *result)
{
    free(result->out);
    free(result->err);
    cJSON_Delete(result->json);
    *result = (command_result){0};
}

const cJSON *json_at(const cJSON *root, const char *path)
{
    const cJSON *value = root;
    for (const char *at = path; value && *at; at += *at == '.') {
        char key[128];
        size_t length = strcspn(at, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, at);
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, (int)strtol(key, NULL, 10))
                                     : cJSON_GetObjectItemCaseSensitive(value, key);
        at += length;
    }
    cr_assert_not_null(value, "the JSON has no %s", path);
    return value;
}

double json_number(const cJSON *root, const char *path)
{
    const cJSON *value = json_at(root, path);
    cr_assert(cJSON_IsNumber(value), "%s is not a number", path);
    return cJSON_GetNumberValue(value);
}

const char *json_string(const cJSON *root, const char *path)
{
    const cJSON *value = json_at(root, path);
    cr_assert(cJSON_IsString(value), "%s is not a string", path);
    return cJSON_GetStringValue(value);
}
