/* The blocking load of a building with its groups. */
#include "api/load/loader.h"

#include <roost/m2/building_build.h>
#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <stdio.h>
#include <string.h>

static roost_code build_root(rst_loader *self, const rst_building_root **root)
{
    /* The groups' names are made by replacing ".wmo", which a path on disk may spell otherwise. */
    char path[ROOST_MAX_PATH];
    (void)snprintf(path, sizeof path, "%s", rst_loader_short_path(self));
    for (char *at = strrchr(path, '.'); at && *at && !strchr(at, '/'); at++)
        *at = rst_lowered(*at);
    rst_building_options options = {self->settings.up_axis, self->settings.winding, .keep_collision = true,
                                    .keep_meshes = true};
    rst_bytes file;
    roost_code code = rst_loader_read(self, &file);
    if (!code)
        code = rst_building_root_build(&self->context, path, file, &options, root);
    rst_free(file.data);
    return code;
}

static roost_code build_group(rst_loader *self, const rst_building_root *root, uint32_t index,
                              const roost_building_group **group)
{
    rst_bytes file;
    rst_group_meshes meshes;
    roost_code code = self->companions.fetch(self, rst_building_group_path(root, index), &file);
    if (!code)
        code = rst_building_group_build(&self->context, root, index, file, group, &meshes);
    rst_free(file.data);
    if (!code || rst_may_pass(code))
        return code;
    rst_warn(&self->context, code == ROOST_NOT_FOUND ? ROOST_INCOMPLETE : code,
             "%s: group %u is left out: %s", self->path, index, self->error.message);
    return ROOST_OK;
}

static roost_code build_groups(rst_loader *self, const rst_building_root *root,
                               const roost_building **building)
{
    uint32_t count = rst_building_root_outline(root)->group_count;
    size_t size = count * sizeof(roost_building_group *);
    const roost_building_group **groups = rst_checked_alloc(&self->context, self->path, size);
    if (!groups)
        return ROOST_NO_MEMORY;
    memset(groups, 0, size);
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < count; i++)
        code = build_group(self, root, i, &groups[i]);
    if (!code)
        code = rst_building_assemble(&self->context, root, groups, building);
    for (uint32_t i = 0; i < count; i++)
        rst_building_group_release(groups[i]);
    rst_free(groups);
    return code;
}

roost_code roost_load_building(const char *file, const roost_load_desc *desc, const roost_building **building,
                               roost_error *error)
{
    rst_loader self;
    const rst_building_root *root = NULL;
    const roost_building *built = NULL;
    roost_code code = rst_loader_start(&self, file, desc, building);
    if (!code)
        code = build_root(&self, &root);
    if (!code)
        code = build_groups(&self, root, &built);
    rst_building_root_release(root);
    if (building)
        *building = built;
    return rst_loader_finish(&self, code, error);
}
