/* Follows the focus: starts and ends one tile of the horizon a step. */
#include "scene/horizon/horizon.h"

#include "assets/world_files.h"

#include <roost/m2/terrain_build.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

/* It stands in for tiles that are on their way, so it goes after only the nearest of them. */
#define LEVEL (RST_LEVEL_DEFAULT + 6)

static bool end_one_outside(rst_horizon_view *self, rst_area kept)
{
    rst_tile_coord at;
    if (!rst_tile_set_find_outside(&self->held, kept, &at))
        return false;
    rst_horizon_tile *tile = self->tiles[at.row][at.col];
    self->tiles[at.row][at.col] = NULL;
    rst_tile_set_remove(&self->held, at);
    rst_tile_set_remove(&self->outdated, at);
    if (tile)
        rst_horizon_tile_end(tile);
    return true;
}

/* A place that has no tile, or got no memory, is held all the same, so that it is not tried again. */
static void start_nearest(rst_horizon_view *self)
{
    rst_tile_set candidates;
    rst_tile_coord at;
    for (unsigned row = 0; row < ROOST_MAP_SIDE; row++)
        candidates.rows[row] = ~self->held.rows[row] | self->outdated.rows[row];
    if (!rst_viewpoint_find_nearest(&self->view, &candidates, &at) &&
        !rst_tile_set_find_outside(&self->outdated, (rst_area){0}, &at)) {
        rst_park(&self->task);
        return;
    }
    bool exists = rst_horizon_has_tile(self->file.resource->payload, (uint32_t)at.col, (uint32_t)at.row);
    rst_horizon_tile *tile = exists ? rst_horizon_tile_start(self, at) : NULL;
    if (exists && !tile && rst_pressure_hold_task(self->scene->resources, &self->task))
        return;
    rst_horizon_tile *old = self->tiles[at.row][at.col];
    self->tiles[at.row][at.col] = tile;
    rst_tile_set_remove(&self->outdated, at);
    if (old && tile)
        rst_horizon_tile_succeed(tile, old);
    else if (old)
        rst_horizon_tile_end(old);
    rst_tile_set_add(&self->held, at);
    self->lacks_something |= exists && !tile;
    if (exists && !tile)
        rst_log_refusal(self->scene->base, self->file.resource->path);
}

static void open_file(rst_horizon_view *self)
{
    rst_scene *scene = self->scene;
    char path[ROOST_MAX_PATH];
    (void)snprintf(path, sizeof path, "world/maps/%s/%s.wdl", self->map, self->map);
    if (rst_asset_acquire(scene->assets, &rst_horizon_kind, path, &self->file, &self->task)) {
        rst_use_make_optional(&self->file);
        rst_await(scene->tasks, &self->task, self->task.step);
    } else if (!rst_pressure_hold_task(scene->resources, &self->task)) {
        rst_park(&self->task);
        self->lacks_something = true;
        rst_log_refusal(scene->base, path);
    }
}

static void step(rst_task *task)
{
    rst_horizon_view *self = RST_OWNER(task, rst_horizon_view, task);
    const rst_resource *file = self->file.resource;
    if (self->is_stale || strcmp(self->map, self->wanted_map) != 0) {
        if (end_one_outside(self, (rst_area){0}))
            return;
        rst_use_end(&self->file);
        memcpy(self->map, self->wanted_map, sizeof self->map);
        self->is_stale = self->lacks_something = false;
    } else if (self->map[0] && !file) {
        open_file(self);
    } else if (!file || file->state != RST_SETTLED || file->code != ROOST_OK) {
        rst_park(task);
    } else if (file->is_replaced) {
        rst_use_move(&self->file, rst_newest(self->file.resource));
        self->outdated = self->held;
    } else if (!end_one_outside(self, rst_viewpoint_kept(&self->view))) {
        start_nearest(self);
    }
}

static void schedule_step(rst_horizon_view *self)
{
    static const rst_cost_kind cost = {"follow with the horizon"};
    static const rst_step follow = {step, ROOST_LANE_MAILBOX, &cost};
    rst_schedule(self->scene->tasks, &self->task, &follow);
}

static void on_terrain(rst_horizon_view *self, const roost_tile *tile)
{
    if (strcmp(tile->map, self->map) == 0 && self->tiles[tile->row][tile->col])
        rst_horizon_tile_review(self->tiles[tile->row][tile->col]);
}

bool rst_horizon_init(rst_scene *scene)
{
    if (!rst_wants(scene->base, ROOST_CONTENT_HORIZON))
        return true;
    if (!(scene->horizon = rst_main_alloc_zeroed(scene->base, sizeof *scene->horizon)))
        return false;
    scene->horizon->scene = scene;
    scene->horizon->task.entry.level = LEVEL;
    scene->on_terrain = on_terrain;
    return true;
}

void rst_horizon_follow(rst_scene *scene, const char *map, const float position[2])
{
    rst_horizon_view *self = scene->horizon;
    if (!self || scene->base->is_closing)
        return;
    float radius = (float)scene->base->settings.horizon_radius;
    const float middle[2] = {floorf(position[0]) + 0.5F, floorf(position[1]) + 0.5F};
    rst_viewpoint view = rst_viewpoint_make(middle, (const float[2]){0}, radius, radius + 1);
    if (rst_viewpoint_equals(&view, &self->view) && strcmp(map, self->wanted_map) == 0)
        return;
    self->view = view;
    memcpy(self->wanted_map, map, strlen(map) + 1);
    schedule_step(self);
}

void rst_horizon_retry(rst_scene *scene)
{
    rst_horizon_view *self = scene->horizon;
    if (!self || scene->base->is_closing)
        return;
    const rst_resource *file = self->file.resource;
    bool can_follow = file && file->is_replaced && file->code == ROOST_OK;
    self->is_stale |= self->lacks_something || (file && !can_follow && !rst_cache_is_current(file));
    if (self->is_stale || can_follow)
        schedule_step(self);
}

void rst_horizon_close(rst_scene *scene)
{
    rst_horizon_view *self = scene->horizon;
    if (!self)
        return;
    while (end_one_outside(self, (rst_area){0})) {
    }
    rst_use_end(&self->file);
    rst_park(&self->task);
}
