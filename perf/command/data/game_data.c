#include "game_data.h"

#include "flags/complain.h"

#include <roost/compiler.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct game_data {
    roost_streamer *streamer;
    const roost_load_desc *options;
};

/* One request, and where its results go. */
typedef struct query {
    const char *path, *extension;
    gen_bytes *bytes;
    names *paths;
    roost_error *error; /* a job fills it rather than fail, which would put the job's name in the message */
} query;

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

roost_code fail_with(roost_error *error, roost_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->code = code;
}

static void on_log(void *user, const roost_message *message)
{
    const roost_load_desc *options = ((game_data *)user)->options;
    if (message->level != ROOST_LOG_WARNING || !options->on_warning)
        return;
    roost_error warning;
    fail_with(&warning, message->code, "%s", message->text);
    options->on_warning(options->user, &warning);
}

static void on_event(void *user, const roost_event *event)
{
    query *asked = event->user;
    if (event->code != ROOST_OK)
        fail_with(asked->error, event->code, "%s", event->message);
    roost_release(((game_data *)user)->streamer, event->request);
}

game_data *game_data_open(const char *const *paths, size_t path_count, const roost_load_desc *options,
                          roost_error *error)
{
    game_data *data = or_exit(calloc(1, sizeof *data));
    data->options = options;
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    if (options->settings)
        settings = *options->settings;
    settings.workers = 0;
    const roost_desc desc = {.size = sizeof desc,
                             .data_paths = paths,
                             .data_path_count = path_count,
                             .settings = &settings,
                             .user = data,
                             .on_event = on_event,
                             .on_log = on_log};
    if (roost_create(&desc, &data->streamer, error) == ROOST_OK)
        return data;
    free(data);
    return NULL;
}

void game_data_close(game_data *data)
{
    if (data)
        roost_destroy(data->streamer);
    free(data);
}

static roost_code run_job(game_data *data, roost_code (*run)(void *, roost_job *, roost_error *),
                          query *asked)
{
    const roost_job_desc job = {.size = sizeof job, .name = asked->path, .run = run, .user = asked};
    asked->error->code = roost_request_job(data->streamer, &job, NULL, asked->error);
    if (asked->error->code == ROOST_OK)
        roost_finish(data->streamer, ROOST_OFF);
    return asked->error->code;
}

static roost_code read_file(void *user, roost_job *job, roost_error *error)
{
    (void)error;
    query *asked = user;
    void *bytes = NULL;
    size_t size = 0;
    if (roost_job_read(job, asked->path, &bytes, &size, asked->error) == ROOST_OK && size)
        gen_append(asked->bytes, bytes, size);
    return ROOST_OK;
}

roost_code game_data_read(game_data *data, const char *path, gen_bytes *bytes, roost_error *error)
{
    *bytes = (gen_bytes){0};
    return run_job(data, read_file, &(query){path, .bytes = bytes, .error = error});
}

static bool keep_path(void *user, const char *path)
{
    query *asked = user;
    if (!asked->extension || has_extension(path, asked->extension))
        names_add(asked->paths, path);
    return true;
}

static roost_code list_folder(void *user, roost_job *job, roost_error *error)
{
    (void)error;
    query *asked = user;
    roost_job_list(job, asked->path, keep_path, asked, asked->error);
    return ROOST_OK;
}

roost_code game_data_list(game_data *data, const char *folder, const char *extension, names *paths,
                          roost_error *error)
{
    return run_job(data, list_folder, &(query){folder, extension, .paths = paths, .error = error});
}
