#include "checker.h"

#include <roost/jobs/program.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_IN_FLIGHT = 64, /* keeps the workers busy, and memory the same for any number of files */
    PROGRESS_MS = 100,
    BAR_WIDTH = 30
};

void checker_note(checker *self, finding_kind kind, const char *path, const char *text)
{
    findings_add(self->found, kind, self->source, path, text);
}

static void on_log(void *user, const roost_message *message)
{
    checker *self = user;
    if (message->level == ROOST_LOG_WARNING)
        findings_add_warning(self->found, self->source, message->path, message->text);
    else if (message->level == ROOST_LOG_ERROR && self->kind->note_error)
        self->kind->note_error(self, message);
    else if (message->level == ROOST_LOG_ERROR)
        checker_note(self, FOUND_WARNING, message->path, message->text);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((checker *)user)->parsed->listfile, file_id, path, capacity);
}

static void end_task(check_task *task, const roost_event *event)
{
    task->kind->end(task, event);
    task->owner->ended += task->kind == task->owner->kind;
    free(task);
}

void checker_start(check_task *task)
{
    roost_error error;
    roost_code code = task->kind->request(task, &error);
    if (code != ROOST_OK)
        end_task(task, &(roost_event){.type = ROOST_EVENT_FAILED, .code = code, .message = error.message});
}

static void start_more(checker *self)
{
    while (self->started < self->file_count && self->started - self->ended < MOST_IN_FLIGHT) {
        check_task *task = or_exit(calloc(1, self->kind->task_size));
        *task = (check_task){self, self->kind, self->started++};
        checker_start(task);
    }
}

static void on_event(void *user, const roost_event *event)
{
    checker *self = user;
    end_task(event->user, event);
    roost_release(self->streamer, event->request);
    start_more(self);
}

static roost_code accept_texture(void *user, const roost_texture_info *info, roost_object *texture)
{
    (void)user, (void)info;
    *texture = 1;
    return ROOST_OK;
}

static bool open_streamer(checker *self)
{
    size_t count = self->parsed->data_path_count;
    const char **paths = or_exit(calloc(count + 1, sizeof *paths));
    memcpy(paths, self->parsed->data_paths, count * sizeof *paths);
    paths[count] = self->root;
    const roost_renderer renderer = {.size = sizeof renderer, .create_texture = accept_texture};
    const roost_desc desc = {.size = sizeof desc,
                             .data_paths = paths,
                             .data_path_count = count + (self->root != NULL),
                             .source = self->host_source,
                             .settings = &self->parsed->settings,
                             .renderer = &renderer,
                             .content = self->content,
                             .user = self,
                             .on_event = on_event,
                             .on_log = on_log,
                             .resolve_file_id = self->parsed->listfile ? resolve : NULL};
    roost_error error;
    roost_code code = roost_create(&desc, &self->streamer, &error);
    free(paths);
    if (code != ROOST_OK)
        findings_add(self->found, FOUND_FAILURE, "", self->root ? self->root : "", error.message);
    return code == ROOST_OK;
}

void checker_run(checker *self)
{
    if (self->file_count == 0 || !open_streamer(self))
        return;
    start_more(self);
    bool shows_bar = rst_os_stderr_is_terminal();
    while (roost_finish(self->streamer, PROGRESS_MS) == ROOST_NOT_NOW) {
        if (shows_bar)
            (void)fprintf(stderr, "\r[%-*.*s] %zu of %zu", BAR_WIDTH,
                          (int)(self->ended * BAR_WIDTH / self->file_count), "##############################",
                          self->ended, self->file_count);
    }
    if (shows_bar)
        (void)fputs("\r\033[K", stderr);
    roost_destroy(self->streamer);
}
