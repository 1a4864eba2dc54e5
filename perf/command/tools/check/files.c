#include "files.h"

#include "checker.h"
#include "data/game_data.h"
#include "file_job.h"

#include <stdlib.h>
#include <string.h>

/* The checker's `user`. */
typedef struct file_set {
    bool is_on_disk;
    names *buildings; /* or NULL */
} file_set;

bool wants_content(const flags *parsed, uint32_t bits)
{
    return ((parsed->content ? parsed->content : ROOST_CONTENT_MODELS) & bits) != 0;
}

static const char *file_path(const check_task *task)
{
    return ((const char *const *)task->owner->files)[task->index];
}

/* A texture that a file needs. The task's index is that file's. */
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
    checker_note(task->owner, FOUND_USE, ((texture_task *)task)->path, file_path(task));
}

static const check_kind texture_kind = {sizeof(texture_task), request_texture, end_texture, NULL};

typedef struct file_task {
    check_task task;
    file_job job;
} file_task;

/* Callers choose their game paths by --content. A file on disk is a model unless --content asks for its kind.
 */
static file_kind kind_of(const flags *parsed, const char *path, bool is_on_disk)
{
    static const struct {
        const char *extension;
        file_kind kind;
        uint32_t content;
    } kinds[] = {{".adt", FILE_TILE, ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER},
                 {".wmo", FILE_BUILDING, ROOST_CONTENT_BUILDINGS},
                 {".wdt", FILE_MAP, ROOST_CONTENT_TERRAIN},
                 {".wdl", FILE_HORIZON, ROOST_CONTENT_HORIZON}};
    for (size_t i = 0; i < GEN_COUNT(kinds); i++)
        if (has_extension(path, kinds[i].extension) &&
            (!is_on_disk || wants_content(parsed, kinds[i].content)))
            return kinds[i].kind;
    return is_on_disk ? FILE_MODEL : FILE_BUILDING; /* a tile may give a building any name */
}

static roost_code run_job(void *user, roost_job *job, roost_error *error)
{
    (void)error;
    return file_job_run(&((file_task *)user)->job, job);
}

static roost_code request_file(check_task *task, roost_error *error)
{
    const flags *parsed = task->owner->parsed;
    bool is_on_disk = ((const file_set *)task->owner->user)->is_on_disk;
    ((file_task *)task)->job = (file_job){
        parsed, file_path(task), kind_of(parsed, file_path(task), is_on_disk), .is_on_disk = is_on_disk};
    const roost_job_desc desc = {
        .size = sizeof desc, .name = is_on_disk ? "check" : file_path(task), .run = run_job, .user = task};
    return roost_request_job(task->owner->streamer, &desc, NULL, error);
}

static void end_file(check_task *task, const roost_event *event)
{
    checker *self = task->owner;
    const file_set *set = self->user;
    file_job *job = &((file_task *)task)->job;
    if (event->code != ROOST_OK)
        checker_note(self, FOUND_FAILURE, job->path, event->message);
    for (size_t i = 0; i < job->failures.count; i++)
        checker_note(self, FOUND_FAILURE, job->path, job->failures.items[i]);
    for (size_t i = 0; i < job->warnings.count; i++) {
        if (set->is_on_disk)
            checker_note(self, FOUND_WARNING, job->path, job->warnings.items[i]);
        else
            findings_add_warning(self->found, self->source, job->path, job->warnings.items[i]);
    }
    for (size_t i = 0; set->buildings && i < job->buildings.count; i++) {
        names_add(set->buildings, job->buildings.items[i]);
        checker_note(self, FOUND_USE, job->buildings.items[i], job->path);
    }
    for (size_t i = 0; i < job->textures.count; i++) {
        texture_task *texture = or_exit(calloc(1, texture_kind.task_size));
        texture->task = (check_task){self, &texture_kind, task->index};
        strncat(texture->path, job->textures.items[i], sizeof texture->path - 1);
        checker_start(&texture->task);
    }
    file_job_clear(job);
}

static const check_kind job_kind = {sizeof(file_task), request_file, end_file, NULL};

/* A model on disk may have a name that no game path leads to, so it too is loaded directly. */
void check_disk_files(findings *found, const flags *parsed, const char *folder, const char *const *files,
                      size_t count)
{
    for (size_t i = 0; i < count; i++) {
        file_kind kind = kind_of(parsed, files[i], true);
        found->models += kind == FILE_MODEL;
        found->tiles += kind == FILE_TILE;
        found->buildings += kind == FILE_BUILDING;
    }
    checker_run(&(checker){found, parsed, &job_kind, files, count, .source = "", .root = folder,
                           .user = &(file_set){.is_on_disk = true}});
}

void check_world_files(findings *found, const flags *parsed, const char *container, const names *paths,
                       names *buildings)
{
    checker_run(&(checker){found, parsed, &job_kind, paths->items, paths->count,
                           .source = container ? container : "", .root = container,
                           .user = &(file_set){.buildings = buildings}});
}
