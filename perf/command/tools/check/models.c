#include "models.h"

#include "checker.h"
#include "data/game_data.h"

#include <stdlib.h>
#include <string.h>

static const char *model_path(const check_task *task)
{
    return ((const char *const *)task->owner->files)[task->index];
}

static roost_code request_model(check_task *task, roost_error *error)
{
    const roost_model_desc desc = {
        .size = sizeof desc, .path = model_path(task), .all_sequences = true, .user = task};
    return roost_request_model(task->owner->streamer, &desc, NULL, error);
}

static void end_model(check_task *task, const roost_event *event)
{
    const roost_asset *asset = event->asset;
    if (event->code != ROOST_OK)
        checker_note(task->owner, FOUND_FAILURE, model_path(task), event->message);
    for (uint32_t i = 0; asset && i < asset->model->texture_count; i++)
        if (!asset->textures[i] && *asset->model->textures[i].path)
            checker_note(task->owner, FOUND_USE, asset->model->textures[i].path, asset->path);
}

static const check_kind model_kind = {sizeof(check_task), request_model, end_model, NULL};

/* A texture of a model on disk. The task's index is that model's. */
typedef struct texture_task {
    check_task task;
    char path[ROOST_MAX_PATH];
} texture_task;

static roost_code request_texture(check_task *task, roost_error *error)
{
    const roost_texture_desc desc = {.size = sizeof desc, .path = ((texture_task *)task)->path, .user = task};
    return roost_request_texture(task->owner->streamer, &desc, NULL, error);
}

static void end_texture(check_task *task, const roost_event *event)
{
    if (event->code == ROOST_OK)
        return;
    checker_note(task->owner, FOUND_WARNING, ((texture_task *)task)->path, event->message);
    checker_note(task->owner, FOUND_USE, ((texture_task *)task)->path, model_path(task));
}

static const check_kind texture_kind = {sizeof(texture_task), request_texture, end_texture, NULL};

/* A model on disk may have a name that no game path leads to, so a job loads it directly. While that runs, it
 * alone uses the task. */
typedef struct file_task {
    check_task task;
    names warnings, textures;
    roost_error error; /* kept here rather than returned, so that it is not logged too */
} file_task;

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((check_task *)user)->owner->parsed->listfile, file_id, path, capacity);
}

static void keep_warning(void *user, const roost_error *warning)
{
    names_add(&((file_task *)user)->warnings, warning->message);
}

static roost_code load_file(void *user, roost_job *job, roost_error *error)
{
    (void)job, (void)error;
    file_task *file = user;
    const flags *parsed = file->task.owner->parsed;
    const roost_load_desc desc = {.size = sizeof desc,
                                  .settings = &parsed->settings,
                                  .user = file,
                                  .on_warning = keep_warning,
                                  .resolve_file_id = parsed->listfile ? resolve : NULL};
    const roost_model *model = NULL;
    roost_load_model(model_path(&file->task), &desc, &model, &file->error);
    /* As in a streamer, a slot with a name is loaded whatever its type. */
    for (uint32_t i = 0; model && i < model->texture_count; i++)
        if (*model->textures[i].path)
            names_add(&file->textures, model->textures[i].path);
    roost_model_release(model);
    return ROOST_OK;
}

static roost_code request_file(check_task *task, roost_error *error)
{
    const roost_job_desc desc = {.size = sizeof desc, .name = "check", .run = load_file, .user = task};
    return roost_request_job(task->owner->streamer, &desc, NULL, error);
}

static void end_file(check_task *task, const roost_event *event)
{
    file_task *file = (file_task *)task;
    if (event->code || file->error.code)
        checker_note(task->owner, FOUND_FAILURE, model_path(task),
                     event->code ? event->message : file->error.message);
    for (size_t i = 0; i < file->warnings.count; i++)
        checker_note(task->owner, FOUND_WARNING, model_path(task), file->warnings.items[i]);
    for (size_t i = 0; i < file->textures.count; i++) {
        texture_task *texture = or_exit(calloc(1, texture_kind.task_size));
        texture->task = (check_task){task->owner, &texture_kind, task->index};
        strncat(texture->path, file->textures.items[i], sizeof texture->path - 1);
        checker_start(&texture->task);
    }
    names_free(&file->warnings);
    names_free(&file->textures);
}

static const check_kind file_kind = {sizeof(file_task), request_file, end_file, NULL};

void check_files(findings *found, const flags *parsed, const char *folder, const char *const *files,
                 size_t count)
{
    found->models += count;
    checker_run(&(checker){found, parsed, &file_kind, files, count, .source = "", .root = folder});
}

void check_models(findings *found, const flags *parsed, const char *container, const names *paths)
{
    found->models += paths->count;
    checker_run(&(checker){found, parsed, &model_kind, paths->items, paths->count,
                           .source = container ? container : "", .root = container});
}

static void note_warning(void *user, const roost_error *warning)
{
    const checker *about = user;
    findings_add_warning(about->found, about->source, "", warning->message);
}

void check_container(findings *found, const flags *parsed, const char *container)
{
    /* It is listed alone, so that the data paths' models stay out of it. */
    checker about = {.found = found, .source = container};
    const roost_load_desc options = {sizeof options, &parsed->settings, &about, .on_warning = note_warning};
    names paths = {0};
    roost_error error;
    game_data *data = game_data_open(&container, 1, &options, &error);
    bool is_listed = data && game_data_list(data, "", ".m2", &paths, &error) == ROOST_OK;
    game_data_close(data);
    names_unique(&paths);
    if (!is_listed)
        findings_add(found, FOUND_FAILURE, "", container, error.message);
    else if (paths.count == 0)
        findings_add(found, FOUND_WARNING, container, "", "it lists no models");
    else
        check_models(found, parsed, container, &paths);
    names_free(&paths);
}
