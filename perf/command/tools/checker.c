#include "checker.h"

#include "file_kind.h"
#include "list.h"

#include <roost/load.h>
#include <roost/streamer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_IN_FLIGHT = 64, /* keeps the workers busy, and memory the same for any number of models */
    PROGRESS_MS = 100,
    BAR_WIDTH = 30
};

typedef struct checker checker;

/* One request. While a job runs, it alone uses its task. */
typedef struct task {
    const checker *owner;
    const char *path; /* NULL for the listing */
    names warnings;
    names paths;       /* what the job found: the source's models, or a file's textures */
    roost_error error; /* kept here rather than returned, so that it is not logged too */
} task;

struct checker {
    findings *found;
    const flags *parsed;
    const char *container; /* "" for files on disk */
    roost_streamer *streamer;
    const char *const *models;
    size_t model_count, started, ended;
};

static void note(checker *self, finding_kind kind, const char *path, const char *text)
{
    findings_add(self->found, kind, self->container, path, text);
}

static void on_log(void *user, const roost_message *message)
{
    if (message->level != ROOST_LOG_DEBUG)
        note(user, FOUND_WARNING, message->path, message->text);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((checker *)user)->parsed->listfile, file_id, path, capacity);
}

static bool resolve_for_task(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((task *)user)->owner->parsed->listfile, file_id, path, capacity);
}

static void keep_warning(void *user, const roost_error *warning)
{
    names_add(&((task *)user)->warnings, warning->message);
}

/* A file on disk may have a name that no game path leads to, so it is loaded directly. */
static roost_code load_file(void *user, roost_job *job, roost_error *error)
{
    (void)job, (void)error;
    task *work = user;
    const flags *parsed = work->owner->parsed;
    const roost_load_desc desc = {.size = sizeof desc,
                                  .settings = &parsed->settings,
                                  .user = work,
                                  .on_warning = keep_warning,
                                  .resolve_file_id = parsed->listfile ? resolve_for_task : NULL};
    const roost_model *model = NULL;
    roost_load_model(work->path, &desc, &model, &work->error);
    for (uint32_t i = 0; model && i < model->texture_count; i++)
        if (model->textures[i].type == ROOST_TEXTURE_FILE && *model->textures[i].path)
            names_add(&work->paths, model->textures[i].path);
    roost_model_release(model);
    return ROOST_OK;
}

static void end_task(checker *self, task *work, const char *failure)
{
    if (failure)
        note(self, FOUND_FAILURE, work->path, failure);
    for (size_t i = 0; i < work->warnings.count; i++)
        note(self, FOUND_WARNING, work->path, work->warnings.items[i]);
    for (size_t i = 0; i < work->paths.count; i++) {
        const roost_texture_desc desc = {.size = sizeof desc, .path = work->paths.items[i]};
        roost_error error;
        note(self, FOUND_USE, desc.path, work->path);
        if (roost_request_texture(self->streamer, &desc, NULL, &error) != ROOST_OK)
            note(self, FOUND_WARNING, desc.path, error.message);
    }
    names_free(&work->warnings);
    names_free(&work->paths);
    free(work);
    self->ended++;
}

static void start_more(checker *self)
{
    while (self->started < self->model_count && self->started - self->ended < MOST_IN_FLIGHT) {
        task *work = or_exit(calloc(1, sizeof *work));
        work->owner = self;
        work->path = self->models[self->started++];
        const roost_model_desc model = {
            .size = sizeof model, .path = work->path, .all_sequences = true, .user = work};
        const roost_job_desc job = {.size = sizeof job, .name = "check", .run = load_file, .user = work};
        roost_error error;
        roost_code code = *self->container ? roost_request_model(self->streamer, &model, NULL, &error)
                                           : roost_request_job(self->streamer, &job, NULL, &error);
        if (code != ROOST_OK)
            end_task(self, work, error.message);
    }
}

static void note_absent_textures(checker *self, const roost_asset *asset)
{
    for (uint32_t i = 0; i < asset->model->texture_count; i++)
        if (!asset->textures[i] && *asset->model->textures[i].path)
            note(self, FOUND_USE, asset->model->textures[i].path, asset->path);
}

static void on_event(void *user, const roost_event *event)
{
    checker *self = user;
    task *work = event->user; /* NULL for a texture, whose failure is in the log */
    if (event->asset)
        note_absent_textures(self, event->asset);
    if (work && !work->path && event->code != ROOST_OK) {
        work->error.code = event->code;
        (void)snprintf(work->error.message, sizeof work->error.message, "%s", event->message);
    } else if (work && work->path) {
        const char *load_failure = work->error.code ? work->error.message : NULL;
        end_task(self, work, event->code ? event->message : load_failure);
    }
    roost_release(self->streamer, event->request);
    start_more(self);
}

static roost_code accept_texture(void *user, const roost_texture_info *info, roost_object *texture)
{
    (void)user, (void)info;
    *texture = 1;
    return ROOST_OK;
}

/* `root` lies over the first `data_count` of the flags' data paths. */
static bool open_streamer(checker *self, const char *root, size_t data_count)
{
    const char **paths = or_exit(calloc(data_count + 1, sizeof *paths));
    memcpy(paths, self->parsed->data_paths, data_count * sizeof *paths);
    paths[data_count] = root;
    const roost_renderer renderer = {.size = sizeof renderer, .create_texture = accept_texture};
    const roost_desc desc = {.size = sizeof desc,
                             .data_paths = paths,
                             .data_path_count = data_count + 1,
                             .settings = &self->parsed->settings,
                             .renderer = &renderer,
                             .user = self,
                             .on_event = on_event,
                             .on_log = on_log,
                             .resolve_file_id = self->parsed->listfile ? resolve : NULL};
    roost_error error;
    roost_code code = roost_create(&desc, &self->streamer, &error);
    free(paths);
    if (code != ROOST_OK)
        findings_add(self->found, FOUND_FAILURE, "", root, error.message);
    return code == ROOST_OK;
}

static void run_to_end(checker *self)
{
    bool shows_bar = self->model_count > 0 && isatty(STDERR_FILENO);
    while (roost_finish(self->streamer, PROGRESS_MS) == ROOST_NOT_NOW) {
        if (shows_bar)
            (void)fprintf(stderr, "\r[%-*.*s] %zu of %zu", BAR_WIDTH,
                          (int)(self->ended * BAR_WIDTH / self->model_count),
                          "##############################", self->ended, self->model_count);
    }
    if (shows_bar)
        (void)fputs("\r\033[K", stderr);
    roost_destroy(self->streamer);
}

static void load_all(checker *self, const char *root)
{
    self->found->models += self->model_count;
    if (open_streamer(self, root, self->parsed->data_path_count)) {
        start_more(self);
        run_to_end(self);
    }
}

void check_files(findings *found, const flags *parsed, const char *folder, const char *const *files,
                 size_t count)
{
    load_all(&(checker){found, parsed, "", .models = files, .model_count = count}, folder);
}

static bool keep_model(void *user, const char *path)
{
    if (has_extension(path, ".m2"))
        names_add(user, path);
    return true;
}

static roost_code list_models(void *user, roost_job *job, roost_error *error)
{
    (void)error;
    task *work = user;
    roost_job_list(job, "", keep_model, &work->paths, &work->error);
    return ROOST_OK;
}

void check_container(findings *found, const flags *parsed, const char *container)
{
    /* The listing has a streamer of its own, so that the data paths' models stay out of it. */
    checker self = {found, parsed, .container = container};
    task listing = {.owner = &self};
    if (!open_streamer(&self, container, 0))
        return;
    const roost_job_desc job = {.size = sizeof job, .name = container, .run = list_models, .user = &listing};
    roost_request_job(self.streamer, &job, NULL, &listing.error);
    run_to_end(&self);

    names_unique(&listing.paths);
    self.models = (const char *const *)listing.paths.items;
    self.model_count = listing.paths.count;
    if (listing.error.code != ROOST_OK)
        findings_add(found, FOUND_FAILURE, "", container, listing.error.message);
    else if (self.model_count == 0)
        note(&self, FOUND_WARNING, "", "it lists no models");
    else
        load_all(&self, container);
    names_free(&listing.paths);
}
