/* Blocking loads of a map as a whole, its horizon, and the list of maps. */
#include "api/load/loader.h"
#include "files/map_files.h"
#include "files/map_survey.h"

#include <roost/m2/terrain_build.h>

static roost_code read_wdt(rst_loader *self, rst_map **wdt)
{
    if (!self->is_on_disk)
        return rst_map_load(self->files, &self->context, self->path, wdt);
    roost_code code = rst_wdt_read(&self->context, &self->file.reader, wdt);
    if (code)
        return code;
    (*wdt)->has_flags = true;
    return rst_loader_open_files(self);
}

roost_code roost_load_map(const char *file, const roost_load_desc *desc, const roost_map **map,
                          roost_error *error)
{
    rst_loader self;
    rst_map *wdt = NULL;
    roost_map *built = NULL;
    roost_code code = rst_loader_start(&self, file, desc, map);
    if (!code)
        code = read_wdt(&self, &wdt);
    if (!code)
        code = rst_map_survey(self.files, &self.context, self.name, wdt, self.settings.up_axis, &built);
    rst_free(wdt);
    if (map)
        *map = built;
    return rst_loader_finish(&self, code, error);
}

roost_code roost_load_map_list(const roost_load_desc *desc, const roost_map_list **list, roost_error *error)
{
    rst_loader self;
    roost_map_list *built = NULL;
    roost_code code = rst_loader_start_in_data(&self, RST_MAPS_FOLDER, desc, list);
    if (!code)
        code = rst_map_list_load(self.files, &self.context, &built);
    if (list)
        *list = built;
    return rst_loader_finish(&self, code, error);
}

static roost_code build_horizon(rst_loader *self, int32_t col, int32_t row, roost_mesh **mesh)
{
    if (col < 0 || col >= ROOST_MAP_SIDE || row < 0 || row >= ROOST_MAP_SIDE)
        return rst_fail(&self->error, ROOST_INVALID, "%s: tile %d,%d: the column and the row go from 0 to %d",
                        self->path, col, row, ROOST_MAP_SIDE - 1);
    rst_bytes file;
    rst_horizon *horizon = NULL;
    roost_code code = rst_loader_read(self, &file);
    if (!code)
        code = rst_horizon_read(&self->context, self->path, file, &horizon);
    rst_free(file.data);
    roost_box bounds;
    if (!code)
        code = rst_horizon_build_mesh(&self->context, self->path, horizon, (uint32_t)col, (uint32_t)row,
                                      self->settings.up_axis, self->settings.winding, mesh, &bounds);
    rst_free(horizon);
    return code;
}

roost_code roost_load_horizon(const char *file, int32_t col, int32_t row, const roost_load_desc *desc,
                              const roost_mesh **mesh, roost_error *error)
{
    rst_loader self;
    roost_mesh *built = NULL;
    roost_code code = rst_loader_start(&self, file, desc, mesh);
    if (!code)
        code = build_horizon(&self, col, row, &built);
    if (mesh)
        *mesh = built;
    return rst_loader_finish(&self, code, error);
}

void roost_free_map(const roost_map *map)
{
    rst_free((void *)map);
}

void roost_free_map_list(const roost_map_list *list)
{
    rst_free((void *)list);
}

void roost_free_horizon(const roost_mesh *mesh)
{
    rst_free((void *)mesh);
}
