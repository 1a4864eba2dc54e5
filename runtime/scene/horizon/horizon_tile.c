/* One low mesh: built on a worker, uploaded, and then shown or hidden. */
#include "scene/horizon/horizon.h"

#include <roost/m2/terrain_build.h>

#include <string.h>

struct rst_horizon_tile {
    rst_drawable drawable;
    rst_use self; /* its one user, until the view ends it */
    rst_use file;
    rst_task showing;
    rst_horizon_view *view;
    rst_horizon_tile *predecessor; /* stands in for it after a reload, or NULL */
    roost_horizon_info info;
    roost_object object;
    bool is_shown;
};

static bool is_covered(const rst_horizon_tile *self)
{
    const rst_link *tiles = &self->view->scene->tiles;
    for (const rst_link *link = tiles->next; link != tiles; link = link->next) {
        const rst_tile *tile = RST_OWNER(link, const rst_tile, in_scene);
        if (tile->has_terrain && tile->info.col == self->info.col && tile->info.row == self->info.row &&
            strcmp(tile->map, self->info.map) == 0)
            return true;
    }
    return false;
}

static void hide(rst_horizon_tile *self)
{
    const roost_renderer *renderer = &self->view->scene->base->renderer;
    if (self->is_shown && renderer->destroy_horizon)
        renderer->destroy_horizon(renderer->user, self->object);
    self->is_shown = false;
}

/* Gives the renderer's answer. */
static roost_code show_or_hide_alone(rst_horizon_tile *self)
{
    const rst_base *base = self->view->scene->base;
    const rst_resource *resource = &self->drawable.resource;
    self->view->lacks_something |= resource->code != ROOST_OK;
    bool is_ready = resource->state == RST_SETTLED && resource->code == ROOST_OK && self->info.index_count;
    if (!is_ready || !base->renderer.create_horizon || base->is_closing || is_covered(self)) {
        hide(self);
        return ROOST_OK;
    }
    if (self->is_shown)
        return ROOST_OK;
    roost_code code =
        rst_host_answer(base->renderer.create_horizon(base->renderer.user, &self->info, &self->object));
    self->is_shown = code == ROOST_OK;
    if (code != ROOST_OK && code != ROOST_NOT_NOW) {
        self->view->lacks_something = true;
        roost_error error;
        rst_fail(&error, ROOST_RENDERER_FAILED, "%s: horizon: the renderer failed to create tile %d,%d",
                 resource->path, self->info.col, self->info.row);
        rst_log(base, ROOST_LOG_ERROR, resource->path, &error);
    }
    return code;
}

static roost_code show_or_hide(rst_horizon_tile *self)
{
    rst_horizon_tile *old = self->predecessor;
    if (old && self->drawable.resource.state == RST_LOADING) {
        rst_horizon_tile_review(old);
        return ROOST_OK;
    }
    roost_code code = show_or_hide_alone(self);
    if (old && code != ROOST_NOT_NOW) {
        self->predecessor = NULL;
        rst_horizon_tile_end(old);
    }
    return code;
}

static void show(rst_task *task)
{
    rst_horizon_tile *self = RST_OWNER(task, rst_horizon_tile, showing);
    if (show_or_hide(self) == ROOST_NOT_NOW)
        rst_yield_to_renderer(self->view->scene->tasks, task);
    else
        rst_park(task);
}

static const rst_step show_step = {show, ROOST_LANE_BUILD, RST_COST_KIND("create horizon")};

void rst_horizon_tile_review(rst_horizon_tile *tile)
{
    if (show_or_hide(tile) == ROOST_NOT_NOW)
        rst_schedule(tile->view->scene->tasks, &tile->showing, &show_step);
}

void rst_horizon_tile_end(rst_horizon_tile *tile)
{
    if (tile->predecessor)
        rst_horizon_tile_end(tile->predecessor);
    hide(tile);
    rst_park(&tile->showing);
    rst_use_end(&tile->self);
}

void rst_horizon_tile_succeed(rst_horizon_tile *tile, rst_horizon_tile *old)
{
    tile->predecessor = old->predecessor ? old->predecessor : old;
    if (tile->predecessor != old) {
        old->predecessor = NULL;
        rst_horizon_tile_end(old);
    }
}

static void publish(rst_drawable *drawable)
{
    rst_horizon_tile *self = (rst_horizon_tile *)drawable;
    self->info.mesh = drawable->uploads[0].object;
    rst_resource_settle(&drawable->resource, ROOST_OK);
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    rst_horizon_tile *self = (rst_horizon_tile *)resource;
    const roost_settings *settings = &work->base->fixed_settings;
    roost_mesh *mesh = NULL;
    roost_code code = rst_horizon_build_mesh(&work->context, resource->path, self->file.resource->payload,
                                             (uint32_t)self->info.col, (uint32_t)self->info.row,
                                             settings->up_axis, settings->winding, &mesh, &self->info.bounds);
    if (!code && mesh) {
        self->info.index_count = mesh->index_count;
        rst_upload_prepare_mesh(&self->drawable.uploads[0], work->base, resource->path, mesh, NULL);
    }
    return code;
}

static bool destroy(rst_resource *resource)
{
    rst_horizon_tile *self = (rst_horizon_tile *)resource;
    if (!rst_drawable_destroy(&self->drawable))
        return false;
    rst_use_end(&self->file);
    return true;
}

rst_horizon_tile *rst_horizon_tile_start(rst_horizon_view *view, rst_tile_coord at)
{
    static const rst_resource_kind kind = {.name = "horizon tile",
                                           .size = sizeof(rst_horizon_tile),
                                           .load = load,
                                           .adopt = rst_drawable_adopt,
                                           .destroy = destroy};
    rst_scene *scene = view->scene;
    rst_horizon_tile *self = (rst_horizon_tile *)rst_resource_create(scene->resources, &kind, scene->assets,
                                                                     view->file.resource->path);
    if (!self)
        return NULL;
    self->drawable.publish = publish;
    self->view = view;
    self->info = (roost_horizon_info){.map = view->map, .col = at.col, .row = at.row};
    self->showing = (rst_task){
        .entry.level = view->task.entry.level, .step = &show_step, .path = self->drawable.resource.path};
    rst_use_begin(&self->file, view->file.resource, NULL);
    rst_resource_start(&self->drawable.resource, &self->self, &self->showing);
    return self;
}
