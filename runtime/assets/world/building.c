#include "assets/world/building.h"

#include <roost/m2/checked.h>

#define GROUPS_A_STEP 4U

static void assemble_on_worker(rst_drawable *drawable)
{
    rst_work_submit(&drawable->resource);
}

static roost_code load_root(rst_work *work, rst_building_resource *self)
{
    const rst_context *context = &work->context;
    const roost_settings *settings = &work->base->fixed_settings;
    const char *path = self->drawable.resource.path;
    rst_building_options options = {settings->up_axis, settings->winding,
                                    .keep_collision = work->base->host.keep_queries};
    rst_bytes file;
    const rst_building_root *root = NULL;
    roost_code code = rst_files_read(work->files, context, path, &file);
    if (!code)
        code = rst_building_root_build(context, path, file, &options, &root);
    context->free(context->user, file.data);
    if (code)
        return code;
    const roost_building *outline = rst_building_root_outline(root);
    self->drawable.part_count = outline->group_count;
    roost_object *meshes =
        rst_drawable_alloc(&self->drawable, context, outline->texture_paths, outline->texture_count,
                           outline->group_count * (sizeof *meshes + sizeof *self->asset.liquids));
    if (!meshes) {
        rst_building_root_release(root);
        return ROOST_NO_MEMORY;
    }
    self->root = root;
    self->drawable.publish = assemble_on_worker;
    self->asset =
        (roost_building_asset){.path = path,
                               .meshes = meshes,
                               .liquids = (const roost_liquid_asset **)(meshes + outline->group_count),
                               .textures = self->drawable.textures};
    return ROOST_OK;
}

static roost_code assemble(rst_work *work, rst_building_resource *self)
{
    const rst_context *context = &work->context;
    const rst_resource *resource = &self->drawable.resource;
    uint32_t count = self->drawable.part_count;
    const roost_building_group **groups = rst_checked_alloc(context, resource->path, count * sizeof *groups);
    if (!groups)
        return ROOST_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const rst_group_resource *part = (const rst_group_resource *)resource->dependencies[i].resource;
        bool is_there = part->drawable.resource.code == ROOST_OK;
        groups[i] = is_there ? part->group : NULL;
        ((roost_object *)self->asset.meshes)[i] = is_there ? part->drawable.uploads[0].object : 0;
        ((const roost_liquid_asset **)self->asset.liquids)[i] =
            is_there && part->liquid.liquid ? &part->liquid : NULL;
    }
    roost_code code = rst_building_assemble(context, self->root, groups, &self->asset.building);
    context->free(context->user, groups);
    return code;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    rst_building_resource *self = (rst_building_resource *)resource;
    return self->root ? assemble(work, self) : load_root(work, self);
}

static void start_groups(rst_task *task)
{
    rst_building_resource *self = (rst_building_resource *)rst_resource_of(task);
    rst_resource *resource = &self->drawable.resource;
    for (unsigned i = 0; i < GROUPS_A_STEP && resource->dependency_count < self->drawable.part_count; i++) {
        if (!rst_group_start(self, resource->dependency_count,
                             &resource->dependencies[resource->dependency_count])) {
            rst_resource_hold_or_fail(resource);
            return;
        }
        resource->dependency_count++;
    }
    if (resource->dependency_count == self->drawable.part_count)
        rst_drawable_adopt(resource);
}

static void adopt(rst_resource *resource)
{
    static const rst_step step = {start_groups, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (((rst_building_resource *)resource)->asset.building) {
        rst_resource_settle(resource, ROOST_OK);
        return;
    }
    resource->dependencies = resource->payload;
    rst_resource_continue(resource, &step);
}

static void fill_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    event->building = is_complete ? &((const rst_building_resource *)resource)->asset : NULL;
}

static size_t extra_bytes(const rst_resource *resource)
{
    const rst_building_resource *self = (const rst_building_resource *)resource;
    return rst_building_root_size(self->root) + rst_building_own_size(self->asset.building);
}

/* Its groups still hold all that is large. */
static bool destroy(rst_resource *resource)
{
    rst_building_resource *self = (rst_building_resource *)resource;
    if (!rst_admit_bookkeeping(resource->resources->tasks))
        return false;
    roost_building_release(self->asset.building);
    rst_building_root_release(self->root);
    return true;
}

/* A building loads without its broken groups, but none that is on show may be lost. */
static roost_code approve(rst_reload *reload, roost_error *error)
{
    const rst_drawable *old = (const rst_drawable *)reload->old;
    const rst_drawable *successor = (const rst_drawable *)reload->awaited.resource;
    for (uint32_t i = 0; i < old->part_count && i < successor->part_count; i++) {
        const rst_resource *group = successor->resource.dependencies[i].resource;
        if (group->code != ROOST_OK && old->resource.dependencies[i].resource->code == ROOST_OK) {
            rst_resource_describe(group, error);
            return group->code;
        }
    }
    return ROOST_OK;
}

static const rst_reloader reloader = {.is_announced = true, .approve = approve};

const rst_resource_kind rst_building_kind = {.name = "building root",
                                             .size = sizeof(rst_building_resource),
                                             .is_file = true,
                                             .is_cached = true,
                                             .is_drawn = true,
                                             .reloader = &reloader,
                                             .load = load,
                                             .adopt = adopt,
                                             .fill_event = fill_event,
                                             .extra_bytes = extra_bytes,
                                             .destroy = destroy};
