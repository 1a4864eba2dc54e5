/* Static batches, and placeholders, which are only counted. */
#include "render/content/still.h"
#include "render/instance.h"

#include <stdlib.h>

typedef struct static_batch {
    render_copies copies;
    render_mesh *mesh;
    uint32_t count;
} static_batch;

typedef struct placeholders {
    roost_code cause;
    uint32_t count;
} placeholders;

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    render_scene *scene = user;
    render_mesh *mesh = OBJECT_AS(render_mesh, info->asset->mesh);
    static_batch *self = calloc(1, sizeof *self);
    if (!self || !still_prepare(scene, info->asset) ||
        !copies_show(scene, &self->copies, mesh->upload.patches[0], info)) {
        free(self);
        return ROOST_NO_MEMORY;
    }
    self->mesh = mesh;
    self->count = info->count;
    mesh_start_animation(scene, mesh);
    scene->counts.placements.materialized += self->count;
    *object = (uintptr_t)self;
    return ROOST_OK;
}

static roost_code update_batch(void *user, roost_object object, const roost_update_info *update)
{
    return copies_update(user, &OBJECT_AS(static_batch, object)->copies, update) ? ROOST_OK : ROOST_NO_MEMORY;
}

static void destroy_batch(void *user, roost_object object)
{
    render_scene *scene = user;
    static_batch *self = OBJECT_AS(static_batch, object);
    copies_release(scene, &self->copies);
    mesh_stop_animation(self->mesh);
    scene->counts.placements.materialized -= self->count;
    free(self);
}

static roost_code create_placeholders(void *user, const roost_batch_info *info, roost_object *object)
{
    render_scene *scene = user;
    placeholders *self = malloc(sizeof *self);
    if (!self)
        return ROOST_NO_MEMORY;
    *self = (placeholders){info->cause, info->count};
    *count_of_absent(&scene->counts.placements, self->cause) += self->count;
    *object = (uintptr_t)self;
    return ROOST_OK;
}

static roost_code update_placeholders(void *user, roost_object object, const roost_update_info *update)
{
    return ROOST_OK;
}

static void destroy_placeholders(void *user, roost_object object)
{
    render_scene *scene = user;
    placeholders *self = OBJECT_AS(placeholders, object);
    *count_of_absent(&scene->counts.placements, self->cause) -= self->count;
    free(self);
}

void batch_add_callbacks(roost_renderer *renderer)
{
    renderer->create_batch = create_batch;
    renderer->update_batch = update_batch;
    renderer->destroy_batch = destroy_batch;
    renderer->create_placeholders = create_placeholders;
    renderer->update_placeholders = update_placeholders;
    renderer->destroy_placeholders = destroy_placeholders;
}
