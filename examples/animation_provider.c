/* An engine that has its own animated versions of some models, such as imported GLB scenes. Its importer
 * takes a few frames; meanwhile every other model streams on.
 *
 *     roost generate world && example_animation_provider world */
#include <roost/roost.h>

#include <stdio.h>
#include <string.h>

#define MAX_IMPORTS 16
#define IMPORT_FRAMES 3

/* Stands for the engine's scene. */
typedef struct import {
    char path[ROOST_MAX_PATH];
    int frames_left;
    bool is_lent; /* Roost has it as a prototype */
    unsigned instances;
} import;

typedef struct engine {
import imports[MAX_IMPORTS];
    size_t import_count;
    unsigned static_instances;
} engine;

static roost_code start_import(void *user, const char *path, roost_object *prototype)
{
    engine *self = user;
    if (self->import_count == MAX_IMPORTS)
        return ROOST_NOT_FOUND; /* Roost draws this model in static batches instead */
    import *scene = &self->imports[self->import_count++];
    snprintf(scene->path, sizeof scene->path, "%s", path);
    scene->frames_left = IMPORT_FRAMES;
    return ROOST_NOT_NOW;
}

static roost_code poll_import(void *user, const char *path, roost_object *prototype)
{
    engine *self = user;
    size_t i = self->import_count - 1;
    while (strcmp(self->imports[i].path, path) != 0)
        i--;
    if (self->imports[i].frames_left)
        return ROOST_NOT_NOW;
    self->imports[i].is_lent = true;
    *prototype = i + 1; /* 0 would mean none */
    return ROOST_OK;
}

static void release_import(void *user, roost_object prototype)
{
    ((engine *)user)->imports[prototype - 1].is_lent = false;
}

static void run_importer(engine *self, roost_streamer *streamer)
{
    for (size_t i = 0; i < self->import_count; i++)
        if (self->imports[i].frames_left && --self->imports[i].frames_left == 0)
            roost_notify_provider(streamer, self->imports[i].path);
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *instance)
{
    /* An engine would clone the scene, give it info->transform, and start playing at info->phase. */
    if (info->prototype)
        ((engine *)user)->imports[info->prototype - 1].instances++;
    return ROOST_OK;
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *batch)
{
    ((engine *)user)->static_instances += info->count;
    return ROOST_OK;
}

static void on_log(void *user, const roost_message *message)
{
    fprintf(stderr, "%s\n", message->text);
}

static int report(const engine *self)
{
    unsigned instances = 0, lent = 0;
    for (size_t i = 0; i < self->import_count; i++) {
        instances += self->imports[i].instances;
        lent += self->imports[i].is_lent;
    }
    printf("%u instances of %zu imported scenes, and %u static; %u scenes not given back\n", instances,
           self->import_count, self->static_instances, lent);
    return instances == 0 || lent > 0;
}

int main(int argc, char **argv)
{
    const char *data = argc > 1 ? argv[1] : "world";
    engine self = {0};
    roost_animation_provider provider = {.size = sizeof provider,
                                         .user = &self,
                                         .allow = "oak,birch",
                                         .request = start_import,
                                         .poll = poll_import,
                                         .release = release_import,
                                         .notifies = true};
    roost_renderer renderer = {.size = sizeof renderer,
                               .user = &self,
                               .create_batch = create_batch,
                               .create_instance = create_instance};
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &data,
                       .data_path_count = 1,
                       .renderer = &renderer,
                       .provider = &provider,
                       .on_log = on_log};
    roost_tile_desc tile = {.size = sizeof tile, .map = "storm", .col = 32, .row = 32};
    roost_streamer *streamer = NULL;
    roost_error error;
    if (roost_create(&desc, &streamer, &error) || roost_request_tile(streamer, &tile, NULL, &error)) {
        fprintf(stderr, "%s\n", error.message);
        roost_destroy(streamer);
        return 1;
    }
    while (!roost_frame(streamer)->is_settled) {
        run_importer(&self, streamer);
        roost_await_work(streamer, 16); /* an engine would draw here instead */
    }
    roost_destroy(streamer);
    return report(&self);
}
