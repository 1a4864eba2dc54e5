#include "file_job.h"

#include "data/game_data.h"
#include "files.h"

#include <string.h>

/* One run. A game path is loaded from a source that reads through the job, so archives are opened only once.
 */
typedef struct reading {
    file_job *file;
    roost_job *job;
    roost_load_desc desc;
    roost_error error;
    void *own_bytes; /* of the file itself, which several loads read */
    size_t own_size;
    bool lacked_memory;
} reading;

static roost_code open_file(void *user, const char *path, void **bytes, uint64_t *size, roost_error *error)
{
    reading *self = user;
    bool is_own = strcmp(path, self->file->path) == 0;
    size_t read_size = self->own_size;
    *bytes = self->own_bytes;
    roost_code code = is_own && *bytes ? ROOST_OK : roost_job_read(self->job, path, bytes, &read_size, error);
    *size = read_size;
    self->lacked_memory |= code == ROOST_NO_MEMORY;
    if (is_own) {
        self->own_bytes = *bytes;
        self->own_size = read_size;
    }
    return code;
}

static roost_code read_file(void *user, void *bytes, uint64_t offset, void *buffer, size_t size,
                            roost_error *error)
{
    (void)user, (void)error;
    memcpy(buffer, (const char *)bytes + offset, size);
    return ROOST_OK;
}

static void close_file(void *user, void *bytes)
{
    reading *self = user;
    if (bytes != self->own_bytes)
        roost_job_free(self->job, bytes);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((reading *)user)->file->parsed->listfile, file_id, path, capacity);
}

static void keep_warning(void *user, const roost_error *warning)
{
    names_add(&((reading *)user)->file->warnings, warning->message);
}

static void keep_failure(reading *self, roost_code code)
{
    if (code != ROOST_OK)
        names_add(&self->file->failures, self->error.message);
}

static void need_texture(reading *self, const char *path)
{
    if (*path)
        names_add(&self->file->textures, path);
}

static void load_model(reading *self)
{
    const roost_model *model;
    keep_failure(self, roost_load_model(self->file->path, &self->desc, &model, &self->error));
    /* As in a streamer, a slot with a name is loaded whatever its type. */
    for (uint32_t i = 0; model && i < model->texture_count; i++)
        need_texture(self, model->textures[i].path);
    roost_model_release(model);
}

static void load_tile(reading *self)
{
    file_job *file = self->file;
    const roost_listing *listing;
    const roost_terrain *terrain = NULL;
    const roost_liquid *water = NULL;
    keep_failure(self, roost_load_listing(file->path, &self->desc, &listing, &self->error));
    if (wants_content(file->parsed, ROOST_CONTENT_TERRAIN))
        keep_failure(self, roost_load_terrain(file->path, &self->desc, &terrain, &self->error));
    if (wants_content(file->parsed, ROOST_CONTENT_WATER))
        keep_failure(self, roost_load_water(file->path, &self->desc, &water, &self->error));
    for (uint32_t i = 0; listing && i < listing->building_count; i++)
        names_add(&file->buildings, listing->building_paths[listing->buildings[i].path_index]);
    for (uint32_t i = 0; terrain && i < terrain->draw_count; i++)
        for (uint32_t slot = 0; slot < terrain->draws[i].texture_count; slot++)
            need_texture(self, terrain->texture_paths[terrain->draws[i].textures[slot]]);
    roost_free_listing(listing);
    roost_terrain_release(terrain);
    roost_liquid_release(water);
}

static void load_building(reading *self)
{
    const char *path = self->file->path;
    const roost_building *building;
    keep_failure(self, roost_load_building(path, &self->desc, &building, &self->error));
    if (!building)
        return;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < building->group_count; i++)
        missing += building->groups[i]->is_missing;
    if (missing)
        keep_failure(self, fail_with(&self->error, ROOST_INCOMPLETE, "%s: groups: %u of %u did not load",
                                     path, missing, building->group_count));
    for (uint32_t i = 0; i < building->texture_count; i++)
        need_texture(self, building->texture_paths[i]);
    roost_building_release(building);
}

static void load_map(reading *self)
{
    const roost_map *map;
    keep_failure(self, roost_load_map(self->file->path, &self->desc, &map, &self->error));
    if (map && map->is_building)
        names_add(&self->file->buildings, map->building_path);
    roost_free_map(map);
}

/* Loading one of its tiles checks all. A map need not have a horizon. */
static void load_horizon(reading *self)
{
    const roost_mesh *mesh;
    roost_code code = roost_load_horizon(self->file->path, 0, 0, &self->desc, &mesh, &self->error);
    keep_failure(self, code == ROOST_NOT_FOUND && !self->file->is_on_disk ? ROOST_OK : code);
    roost_free_horizon(mesh);
}

roost_code file_job_run(file_job *self, roost_job *job)
{
    static void (*const loads[])(reading *) = {[FILE_MODEL] = load_model,
                                               [FILE_TILE] = load_tile,
                                               [FILE_BUILDING] = load_building,
                                               [FILE_MAP] = load_map,
                                               [FILE_HORIZON] = load_horizon};
    reading run = {.file = self, .job = job};
    const roost_source source = {sizeof source, &run, open_file, read_file, .close = close_file};
    run.desc = (roost_load_desc){.size = sizeof run.desc,
                                 .read_emitters = true,
                                 .settings = &self->parsed->settings,
                                 .user = &run,
                                 .on_warning = keep_warning,
                                 .resolve_file_id = self->parsed->listfile ? resolve : NULL,
                                 .source = self->is_on_disk ? NULL : &source};
    loads[self->kind](&run);
    roost_job_free(job, run.own_bytes);
    if (run.lacked_memory) {
        file_job_clear(self);
        return ROOST_NO_MEMORY; /* so it runs again when there is room */
    }
    names_unique(&self->textures);
    names_unique(&self->buildings);
    return ROOST_OK;
}

void file_job_clear(file_job *self)
{
    names_free(&self->failures);
    names_free(&self->warnings);
    names_free(&self->textures);
    names_free(&self->buildings);
}
