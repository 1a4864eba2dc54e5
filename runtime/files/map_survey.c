#include "files/map_survey.h"

#include "files/tile_contents.h"

#include <roost/m2/building_build.h>
#include <roost/m2/checked.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_FILES_TRIED 16U /* tiles or groups that are built in search of a place to stand */
#define LEVEL_ENOUGH 0.8F    /* the upward part of a normal: 37 degrees */
#define CHUNKS_A_SIDE 16U
#define CELLS_A_CHUNK 8U

/* From worst to best. */
typedef enum footing {
    FOOTING_NONE,
    FOOTING_WET,
    FOOTING_STEEP,
    FOOTING_GOOD
} footing;

/* All of it is in the game's axes. */
typedef struct survey {
    rst_files *files;
    rst_context context; /* warns of nothing, and notes no file */
    const char *path;
    int stem_length; /* of the path without its extension */
    const rst_map *wdt;
    roost_map *map;
    footing footing; /* at the map's start */
} survey;

typedef struct tile_path {
    char text[ROOST_MAX_PATH + sizeof "_63_63.adt"];
} tile_path;

static void ignore_warning(void *user, const roost_error *warning)
{
    (void)user, (void)warning;
}

/* A file's own fault costs only that file. */
static roost_code unless_about_file(roost_code code)
{
    return rst_may_pass(code) ? code : ROOST_OK;
}

static tile_path path_of(const survey *self, uint32_t col, uint32_t row)
{
    tile_path path;
    (void)snprintf(path.text, sizeof path.text, "%.*s_%u_%u.adt", self->stem_length, self->path, col, row);
    return path;
}

static roost_code leave_unread(void *user, const rst_reader *file)
{
    (void)user, (void)file;
    return ROOST_OK;
}

/* Each is opened, because an archive need not list its files, and may hide those of another. */
static roost_code find_tiles(survey *self)
{
    roost_map *map = self->map;
    for (uint32_t i = 0; i < ROOST_MAP_SIDE * ROOST_MAP_SIDE; i++) {
        uint32_t row = i / ROOST_MAP_SIDE;
        uint64_t bit = (uint64_t)1 << i % ROOST_MAP_SIDE;
        if (!(self->wdt->tiles[row] & bit))
            continue;
        roost_code code = rst_checked_proceed(&self->context, self->path);
        if (!code)
            code = rst_files_with(self->files, &self->context, path_of(self, i % ROOST_MAP_SIDE, row).text,
                                  leave_unread, NULL);
        if (unless_about_file(code))
            return code;
        if (code != ROOST_NOT_FOUND) {
            map->tiles[row] |= bit;
            map->tile_count++;
        }
        if (code != ROOST_NOT_FOUND || self->wdt->has_flags) {
            map->listed_tiles[row] |= bit;
            map->listed_tile_count++;
        }
    }
    return ROOST_OK;
}

static footing footing_at(const roost_terrain *terrain, const roost_liquid *water, float point[3])
{
    roost_ground ground;
    roost_liquid_level level;
    if (!roost_terrain_ground_at(terrain, point, &ground))
        return FOOTING_NONE;
    point[2] = ground.height;
    if (roost_liquid_level_at(water, point, &level) && level.height > ground.height)
        return FOOTING_WET;
    return ground.normal[2] < LEVEL_ENOUGH ? FOOTING_STEEP : FOOTING_GOOD;
}

/* Tries a cell in the middle of each chunk. Of equals, the one nearest the tile's middle wins. */
static void stand_on_terrain(survey *self, const roost_terrain *terrain, const roost_liquid *water)
{
    float nearest = 0; /* so that an equal place in an earlier tile stays */
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        const uint32_t chunk[2] = {i / CHUNKS_A_SIDE, i % CHUNKS_A_SIDE};
        float point[3] = {0};
        float distance = 0;
        for (int axis = 0; axis < 2; axis++) {
            float yards = (float)((chunk[axis] * CELLS_A_CHUNK + 4.5) * RST_CELL_YARDS);
            point[axis] = terrain->corner[axis] - yards;
            distance += (yards - ROOST_TILE_YARDS / 2) * (yards - ROOST_TILE_YARDS / 2);
        }
        footing here = footing_at(terrain, water, point);
        if (here > self->footing || (here && here == self->footing && distance < nearest)) {
            self->footing = here;
            nearest = distance;
            memcpy(self->map->start, point, sizeof point);
        }
    }
}

static roost_code try_tile(survey *self, uint32_t col, uint32_t row)
{
    const rst_tile_options options = {.wants_terrain = true,
                                      .wants_water = true,
                                      .terrain.keep_queries = true,
                                      .water.keep_queries = true,
                                      .facts = {.has_map_flags = self->wdt->has_flags,
                                                .map_flags = self->wdt->flags,
                                                .has_place = true,
                                                .col = col,
                                                .row = row}};
    rst_tile_contents tile;
    roost_code code =
        rst_tile_contents_load(self->files, &self->context, path_of(self, col, row).text, &options, &tile);
    if (tile.terrain)
        stand_on_terrain(self, tile.terrain, tile.water);
    rst_tile_contents_free(&self->context, &options, &tile);
    return unless_about_file(code);
}

/* Takes the tile that is nearest to `middle` out of `tiles`, which must have one. */
static uint32_t take_nearest(uint64_t tiles[ROOST_MAP_SIDE], const float middle[2])
{
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t row = 0; row < ROOST_MAP_SIDE; row++) {
        for (uint64_t rest = tiles[row]; rest; rest &= rest - 1) {
            uint32_t col = rst_trailing_zeros(rest);
            float distance = hypotf((float)col - middle[0], (float)row - middle[1]);
            if (distance < least) {
                least = distance;
                nearest = row * ROOST_MAP_SIDE + col;
            }
        }
    }
    tiles[nearest / ROOST_MAP_SIDE] &= ~((uint64_t)1 << nearest % ROOST_MAP_SIDE);
    return nearest;
}

static roost_code start_on_tiles(survey *self)
{
    roost_map *map = self->map;
    uint64_t untried[ROOST_MAP_SIDE];
    memcpy(untried, map->tiles, sizeof untried);
    float middle[2] = {0};
    for (uint32_t row = 0; row < ROOST_MAP_SIDE; row++) {
        for (uint64_t rest = untried[row]; rest; rest &= rest - 1) {
            middle[0] += (float)rst_trailing_zeros(rest) / (float)map->tile_count;
            middle[1] += (float)row / (float)map->tile_count;
        }
    }
    roost_code code = ROOST_OK;
    for (uint32_t i = 0;
         !code && self->footing != FOOTING_GOOD && i < map->tile_count && i < MOST_FILES_TRIED; i++) {
        uint32_t tile = take_nearest(untried, middle);
        uint32_t col = tile % ROOST_MAP_SIDE;
        uint32_t row = tile / ROOST_MAP_SIDE;
        if (i == 0) {
            map->start[0] = ((ROOST_MAP_SIDE - 1) / 2.0F - (float)row) * ROOST_TILE_YARDS;
            map->start[1] = ((ROOST_MAP_SIDE - 1) / 2.0F - (float)col) * ROOST_TILE_YARDS;
        }
        code = try_tile(self, col, row);
    }
    return code;
}

/* The middle of the group's largest level triangle that faces up, which in a room is part of its floor. */
static void stand_in_group(survey *self, const roost_building_group *group)
{
    const roost_collision *mesh = &group->collision;
    const float *placement = self->wdt->listing.buildings[0].transform.m;
    float largest = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const float *a = mesh->positions + (size_t)3 * mesh->indices[3 * i];
        const float *b = mesh->positions + (size_t)3 * mesh->indices[3 * i + 1];
        const float *c = mesh->positions + (size_t)3 * mesh->indices[3 * i + 2];
        const float u[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
        const float v[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
        float up = u[0] * v[1] - u[1] * v[0];
        if (up <= largest ||
            up < LEVEL_ENOUGH * hypotf(hypotf(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2]), up))
            continue;
        largest = up;
        self->footing = FOOTING_GOOD;
        for (size_t axis = 0; axis < 3; axis++) {
            const float *row = placement + 4 * axis;
            self->map->start[axis] = row[3];
            for (int j = 0; j < 3; j++)
                self->map->start[axis] += row[j] * (a[j] + b[j] + c[j]) / 3;
        }
    }
}

static roost_code try_group(survey *self, const rst_building_root *root, uint32_t index)
{
    const rst_context *context = &self->context;
    const roost_building_group *group = NULL;
    rst_group_meshes meshes = {0};
    rst_bytes file;
    roost_code code = rst_files_read(self->files, context, rst_building_group_path(root, index), &file);
    if (!code)
        code = rst_building_group_build(context, root, index, file, &group, &meshes);
    context->free(context->user, file.data);
    context->free(context->user, meshes.walls);
    context->free(context->user, meshes.liquid);
    if (group)
        stand_in_group(self, group);
    rst_building_group_release(group);
    return unless_about_file(code);
}

/* `kind` is ROOST_GROUP_INTERIOR for the rooms, or 0 for the rest. */
static roost_code try_groups(survey *self, const rst_building_root *root, uint32_t kind)
{
    const roost_building *outline = rst_building_root_outline(root);
    roost_code code = ROOST_OK;
    uint32_t tried = 0;
    for (uint32_t i = 0; !code && !self->footing && i < outline->group_count && tried < MOST_FILES_TRIED;
         i++) {
        if ((outline->groups[i]->flags & ROOST_GROUP_INTERIOR) == kind) {
            tried++;
            code = try_group(self, root, i);
        }
    }
    return code;
}

static roost_code start_in_building(survey *self)
{
    const rst_context *context = &self->context;
    const roost_box *bounds = self->wdt->listing.building_bounds;
    for (int axis = 0; axis < 3; axis++)
        self->map->start[axis] = bounds->min[axis] / 2 + bounds->max[axis] / 2;
    const rst_building_root *root = NULL;
    rst_bytes file;
    roost_code code = rst_files_read(self->files, context, self->map->building_path, &file);
    if (!code)
        code = rst_building_root_build(context, self->map->building_path, file,
                                       &(rst_building_options){.keep_collision = true}, &root);
    context->free(context->user, file.data);
    if (!code)
        code = try_groups(self, root, ROOST_GROUP_INTERIOR);
    if (!code)
        code = try_groups(self, root, 0);
    rst_building_root_release(root);
    return unless_about_file(code);
}

static roost_code make_map(survey *self)
{
    const roost_listing *listing = &self->wdt->listing;
    const char *building =
        listing->building_count ? listing->building_paths[listing->buildings[0].path_index] : "";
    const char *slash = strrchr(self->path, '/');
    const char *name = slash ? slash + 1 : self->path;
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    self->stem_length = (int)(name + length - self->path);
    self->map =
        rst_checked_alloc(&self->context, self->path, sizeof *self->map + length + strlen(building) + 2);
    if (!self->map)
        return ROOST_NO_MEMORY;
    char *text = memcpy(self->map + 1, name, length);
    text[length] = '\0';
    rst_stpcpy(text + length + 1, building);
    *self->map = (roost_map){
        .name = text, .is_building = listing->building_count > 0, .building_path = text + length + 1};
    return ROOST_OK;
}

roost_code rst_map_survey(rst_files *files, const rst_context *context, const char *path, const rst_map *wdt,
                          roost_up_axis up_axis, roost_map **map)
{
    *map = NULL;
    survey self = {.files = files, .context = *context, .path = path, .wdt = wdt};
    self.context.warn = ignore_warning;
    self.context.note_file = NULL;
    roost_code code = make_map(&self);
    if (!code)
        code = find_tiles(&self);
    if (!code && !wdt->has_flags && !self.map->tile_count)
        code =
            rst_fail(context->error, ROOST_NOT_FOUND, "%s: map: no such file, and no tiles beside it", path);
    if (!code)
        code = self.map->is_building ? start_in_building(&self) : start_on_tiles(&self);
    if (code) {
        context->free(context->user, self.map);
        return code;
    }
    if (up_axis == ROOST_UP_Y) {
        float west = self.map->start[1];
        self.map->start[1] = self.map->start[2];
        self.map->start[2] = -west;
    }
    *map = self.map;
    return ROOST_OK;
}
