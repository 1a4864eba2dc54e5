/* A WMO root: everything of a building but its walls and its doodads' places. */
#include "records.h"

#include <roost/m2/path.h>

#include <stdio.h>

#define TAGS RST_WMO_ROOT_TAGS "MOTXMOMTMOGNMOGIMOPVMOPTMOPRMOLTMFOGGFID"
#define MOHD_SIZE 64U
#define MOST_CORNERS 64U /* of one portal; real ones have up to 10 */

enum {
    MOTX = RST_WMO_ROOT_CHUNKS,
    MOMT,
    MOGN,
    MOGI,
    MOPV,
    MOPT,
    MOPR,
    MOLT,
    MFOG,
    GFID,
    ROOT_CHUNKS
};

/* Counts come from the chunks' sizes: those in MOHD are wrong even in the game's own files. */
static const struct {
    const char *name;
    uint32_t size, limit;
} records[ROOT_CHUNKS] = {
    [MOMT] = {"MOMT: materials", RST_MOMT_SIZE, ROOST_MAX_BUILDING_PARTS},
    [MOGI] = {"MOGI: groups", 32, ROOST_MAX_BUILDING_GROUPS},
    [MOGN] = {"MOGN: bytes of names", 1, ROOST_MAX_BUILDING_GROUPS *ROOST_MAX_PATH},
    [MOPV] = {"MOPV: portal corners", 12, UINT16_MAX + MOST_CORNERS},
    [MOPT] = {"MOPT: portals", 20, ROOST_MAX_BUILDING_PARTS},
    [MOPR] = {"MOPR: portal links", 8, ROOST_MAX_BUILDING_PARTS},
    [MOLT] = {"MOLT: lights", 48, ROOST_MAX_BUILDING_PARTS},
    [MFOG] = {"MFOG: fogs", 48, ROOST_MAX_BUILDING_PARTS},
};

typedef struct root_reader {
    const rst_context *context;
    const char *path;
    roost_up_axis up_axis;
    rst_chunk chunks[ROOT_CHUNKS];
    uint32_t counts[ROOT_CHUNKS];

    /* What is read first, to learn the size of the root. */
    rst_catalog textures;
    rst_material_names material_names;
    uint32_t sampled_count;
    roost_building_material *read_materials; /* starts the block of `read_paths` */
    char *read_paths;                        /* the groups', back to back */
    size_t paths_size;

    rst_building_root *root;
    const roost_building_group **group_list;
    roost_building_group *groups;
    roost_building_material *materials;
    roost_portal *portals;
    roost_portal_link *links;
    roost_building_light *lights;
    roost_building_fog *fogs;
    float *corners;
    void *texture_paths;
    char *own_path, *paths, *names;
} root_reader;

typedef roost_code record_reader(root_reader *self, const uint8_t *record, uint32_t number);

static roost_code read_each(root_reader *self, int chunk, record_reader *read)
{
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < self->counts[chunk]; i++) {
        code = rst_checked_pace(self->context, self->path, i);
        if (!code)
            code = read(self, self->chunks[chunk].data + (size_t)i * records[chunk].size, i);
    }
    return code;
}

static roost_code find_chunks(root_reader *self, rst_bytes file)
{
    rst_chunk *chunks = self->chunks;
    rst_reader reader = rst_wmo_reader(self->path, &file);
    rst_walk walk = {.context = self->context, .file = &reader, .tags = TAGS, .chunks = chunks};
    roost_code code = rst_wmo_walk_root(&walk);
    for (int i = 0; !code && i < ROOT_CHUNKS; i++) {
        chunks[i].data = file.data + chunks[i].offset;
        if (records[i].size) {
            self->counts[i] = chunks[i].size / records[i].size;
            code = rst_check_count(self->context, self->path, records[i].name, self->counts[i],
                                   records[i].limit);
        }
    }
    if (code)
        return code;
    if (chunks[MOHD].size < MOHD_SIZE)
        return rst_fail(self->context->error, ROOST_CORRUPT, "%s: MOHD: it has %u bytes, and needs %u",
                        self->path, chunks[MOHD].size, MOHD_SIZE);
    if (!chunks[MOGI].offset && rst_u32(chunks[MOHD].data + 4))
        return rst_walk_cut_off(&walk, "MOGI");
    /* Every root of the game's has fog, and has it last. */
    rst_note_cut(self->context, !chunks[MFOG].offset);
    return ROOST_OK;
}

static roost_code read_material(root_reader *self, const uint8_t *record, uint32_t number)
{
    return rst_read_material(&self->material_names, record, number, &self->read_materials[number]);
}

static roost_code list_textures(root_reader *self, const uint8_t *record, uint32_t number)
{
    (void)number;
    return rst_list_material_textures(&self->material_names, record);
}

static roost_code name_group(root_reader *self, const uint8_t *record, uint32_t number)
{
    (void)record;
    const rst_context *context = self->context;
    const rst_chunk *ids = &self->chunks[GFID];
    uint32_t file_id = number < ids->size / 4 ? rst_chunk_u32(ids, number) : 0;
    char *out = self->read_paths + self->paths_size;
    char resolved[ROOST_MAX_PATH] = "";
    if (!file_id || !context->resolve || !context->resolve(context->user, file_id, resolved) ||
        rst_path_normalize(out, resolved, NULL) != ROOST_OK) {
        int stem = (int)strlen(self->path);
        if (stem >= 4 && strcmp(self->path + stem - 4, ".wmo") == 0)
            stem -= 4;
        if (snprintf(out, ROOST_MAX_PATH, "%.*s_%03u.wmo", stem, self->path, number) >= ROOST_MAX_PATH)
            return rst_fail(context->error, ROOST_OVER_LIMIT,
                            "%s: path length: its groups' are over the limit of %d bytes", self->path,
                            ROOST_MAX_PATH - 1);
    }
    self->paths_size += strlen(out) + 1;
    return ROOST_OK;
}

static roost_code read_names(root_reader *self)
{
    size_t materials_size = self->counts[MOMT] * sizeof *self->read_materials;
    self->read_materials = rst_checked_alloc(self->context, self->path,
                                             materials_size + (size_t)self->counts[MOGI] * ROOST_MAX_PATH);
    if (!self->read_materials)
        return ROOST_NO_MEMORY;
    self->read_paths = (char *)self->read_materials + materials_size;
    self->material_names =
        (rst_material_names){.catalog = &self->textures,
                             .texture_names = &self->chunks[MOTX],
                             .is_late = self->chunks[GFID].offset || !self->chunks[MOTX].offset};
    roost_code code = read_each(self, MOMT, read_material);
    if (self->material_names.has_unknown_ids)
        rst_warn(self->context, ROOST_INCOMPLETE,
                 "%s: MOMT: some textures are file ids that no listfile names", self->path);
    self->sampled_count = self->textures.count;
    if (!code)
        code = read_each(self, MOMT, list_textures);
    return code ? code : read_each(self, MOGI, name_group);
}

static size_t lay_out(root_reader *self, void *block)
{
    const uint32_t *counts = self->counts;
    rst_arena arena = {block, 0};
    self->root = rst_arena_take(&arena, 1, sizeof *self->root);
    self->group_list = rst_arena_take(&arena, counts[MOGI], sizeof *self->group_list);
    self->groups = rst_arena_take(&arena, counts[MOGI], sizeof *self->groups);
    self->materials = rst_arena_take(&arena, counts[MOMT], sizeof *self->materials);
    self->portals = rst_arena_take(&arena, counts[MOPT], sizeof *self->portals);
    self->links = rst_arena_take(&arena, counts[MOPR], sizeof *self->links);
    self->lights = rst_arena_take(&arena, counts[MOLT], sizeof *self->lights);
    self->fogs = rst_arena_take(&arena, counts[MFOG], sizeof *self->fogs);
    self->corners = rst_arena_take(&arena, counts[MOPV], 3 * sizeof *self->corners);
    self->texture_paths = rst_arena_take(&arena, rst_catalog_export_size(&self->textures), 1);
    self->own_path = rst_arena_take(&arena, strlen(self->path) + 1, 1);
    self->paths = rst_arena_take(&arena, self->paths_size, 1);
    self->names = rst_arena_take(&arena, counts[MOGN] + 1, 1);
    return arena.size;
}

static roost_code read_group(root_reader *self, const uint8_t *record, uint32_t number)
{
    roost_building_group *group = &self->groups[number];
    *group = (roost_building_group){.path = number ? strchr(group[-1].path, '\0') + 1 : self->paths,
                                    .name = "",
                                    .index = number,
                                    .flags = rst_u32(record),
                                    .is_missing = true,
                                    .bounds = rst_wmo_box(record + 4, self->up_axis),
                                    .fogs = {ROOST_NONE, ROOST_NONE, ROOST_NONE, ROOST_NONE}};
    self->group_list[number] = group;
    rst_box_enclose(&self->root->outline.bounds, &group->bounds);
    return ROOST_OK;
}

static roost_code read_corner(root_reader *self, const uint8_t *record, uint32_t number)
{
    rst_store3(self->corners + (size_t)3 * number, rst_wmo_point(record, self->up_axis));
    return ROOST_OK;
}

static roost_code read_portal(root_reader *self, const uint8_t *record, uint32_t number)
{
    roost_portal *portal = &self->portals[number];
    uint32_t first = rst_u16(record);
    uint32_t count = rst_u16(record + 2);
    rst_f4 plane = rst_wmo_point(record + 4, self->up_axis);
    float length = rst_length(plane);
    *portal = (roost_portal){.corners = self->corners, .plane = {1, 0, 0, 0}};
    if (count < 3 || count > MOST_CORNERS || first + count > self->counts[MOPV] || length < 0.001F) {
        rst_catalog_fault(&self->textures, "MOPT", number, "the portal has no shape, and will hide nothing");
        return ROOST_OK;
    }
    plane = rst_with_last(plane, rst_tame_f32(record + 0x10));
    rst_store4(portal->plane, rst_div4(plane, rst_splat4(length)));
    portal->corners += (size_t)3 * first;
    portal->corner_count = count;
    portal->bounds = rst_box_between(rst_load3(portal->corners), rst_load3(portal->corners));
    for (size_t i = 1; i < count; i++) {
        rst_f4 corner = rst_load3(portal->corners + 3 * i);
        portal->bounds = rst_box_between(rst_min4(corner, rst_load3(portal->bounds.min)),
                                         rst_max4(corner, rst_load3(portal->bounds.max)));
    }
    return ROOST_OK;
}

static roost_code read_link(root_reader *self, const uint8_t *record, uint32_t number)
{
    roost_portal_link link = {rst_u16(record), rst_u16(record + 2), (int16_t)rst_u16(record + 4) < 0 ? -1 : 1,
                              0};
    if (link.portal >= self->counts[MOPT] || link.group >= self->counts[MOGI]) {
        rst_catalog_fault(&self->textures, "MOPR", number,
                          "left out: its portal or group is not among the file's");
        link.portal = RST_NO_PORTAL;
    }
    self->links[number] = link;
    return ROOST_OK;
}

static roost_code read_light(root_reader *self, const uint8_t *record, uint32_t number)
{
    roost_building_light *light = &self->lights[number];
    *light = (roost_building_light){.type = record[0],
                                    .intensity = rst_tame_f32(record + 0x14),
                                    .fade_start = record[1] ? rst_tame_f32(record + 0x28) : 0,
                                    .fade_end = record[1] ? rst_tame_f32(record + 0x2C) : 0};
    rst_wmo_color(light->color, record + 4);
    rst_store3(light->position, rst_wmo_point(record + 8, self->up_axis));
    return ROOST_OK;
}

static roost_code read_fog(root_reader *self, const uint8_t *record, uint32_t number)
{
    roost_building_fog *fog = &self->fogs[number];
    *fog = (roost_building_fog){.flags = rst_u32(record),
                                .inner_radius = rst_tame_f32(record + 0x10),
                                .outer_radius = rst_tame_f32(record + 0x14)};
    rst_store3(fog->center, rst_wmo_point(record + 4, self->up_axis));
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *medium = record + 0x18 + 12 * i;
        fog->end[i] = rst_tame_f32(medium);
        fog->start[i] = rst_tame_f32(medium + 4) * fog->end[i];
        rst_wmo_color(fog->color[i], medium + 8);
    }
    return ROOST_OK;
}

static roost_code fill(root_reader *self, const rst_building_options *options)
{
    const uint32_t *counts = self->counts;
    const uint8_t *header = self->chunks[MOHD].data;
    *self->root = (rst_building_root){
        .outline = {.path = memcpy(self->own_path, self->path, strlen(self->path) + 1),
                    .bounds = rst_wmo_box(header + 0x24, self->up_axis),
                    .groups = self->group_list,
                    .materials =
                        memcpy(self->materials, self->read_materials, counts[MOMT] * sizeof *self->materials),
                    .texture_paths = rst_catalog_export(&self->textures, self->texture_paths),
                    .portals = self->portals,
                    .lights = self->lights,
                    .fogs = self->fogs,
                    .group_count = counts[MOGI],
                    .material_count = counts[MOMT],
                    .texture_count = self->sampled_count,
                    .portal_count = counts[MOPT],
                    .doodad_count = self->chunks[MODD].size / RST_MODD_SIZE,
                    .light_count = counts[MOLT],
                    .fog_count = counts[MFOG],
                    .unused_texture_count = self->textures.count - self->sampled_count},
        .options = *options,
        .flags = rst_u16(header + 0x3C),
        .links = self->links,
        .link_count = counts[MOPR],
        .names = memcpy(self->names, self->chunks[MOGN].data, counts[MOGN]),
        .names_size = counts[MOGN] + 1};
    self->names[counts[MOGN]] = '\0';
    memcpy(self->paths, self->read_paths, self->paths_size);
    rst_wmo_color(self->root->outline.ambient, header + 0x1C);

    static const struct {
        int chunk;
        record_reader *read;
    } steps[] = {{MOGI, read_group}, {MOPV, read_corner}, {MOPT, read_portal},
                 {MOPR, read_link},  {MOLT, read_light},  {MFOG, read_fog}};
    roost_code code = ROOST_OK;
    for (size_t i = 0; !code && i < sizeof steps / sizeof *steps; i++)
        code = read_each(self, steps[i].chunk, steps[i].read);
    return code;
}

static roost_code make_root(root_reader *self, const rst_building_options *options,
                            const rst_building_root **root)
{
    size_t size = lay_out(self, NULL);
    void *block = rst_checked_alloc(self->context, self->path, size);
    if (!block)
        return ROOST_NO_MEMORY;
    lay_out(self, block);
    roost_code code = fill(self, options);
    if (code) {
        self->context->free(self->context->user, block);
        return code;
    }
    rst_shared_init(&self->root->shared, self->context, size);
    *root = self->root;
    return ROOST_OK;
}

roost_code rst_building_root_build(const rst_context *context, const char *path, rst_bytes file,
                                   const rst_building_options *options, const rst_building_root **root)
{
    root_reader self = {.context = context,
                        .path = path,
                        .up_axis = options->up_axis,
                        .textures = {.context = context, .path = path}};
    *root = NULL;
    roost_code code = find_chunks(&self, file);
    if (!code)
        code = read_names(&self);
    if (!code)
        code = make_root(&self, options, root);
    rst_catalog_close(&self.textures);
    context->free(context->user, self.read_materials);
    return code;
}
