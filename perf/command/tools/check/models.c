#include "models.h"

#include "checker.h"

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

void check_models(findings *found, const flags *parsed, const char *container, const names *paths)
{
    found->models += paths->count;
    checker_run(&(checker){found, parsed, &model_kind, paths->items, paths->count,
                           .source = container ? container : "", .root = container,
                           .content = ROOST_CONTENT_EFFECTS});
}
