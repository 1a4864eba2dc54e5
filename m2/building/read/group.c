/* A WMO group: finds its chunks, reads its header and its lists, and runs the other steps. */
#include "group.h"

#include "../../mesh/mesh.h"

#define TAGS "MOVTMONRMOVIMOVXMOPYMPY2MOBAMODRMOLRMLIQMDAL"
#define HEADER_AT 0x14U
#define CHUNKS_AT 0x58U
#define MOST_REFERENCES 65536U /* all that 16 bits can tell apart */
#define HAS_LIGHT_COLORS 0x4U
#define HAS_LIGHTS 0x200U
#define HAS_DOODADS 0x800U
#define HAS_LIQUID 0x1000U
#define HAS_BLEND_COLORS 0x1000000U
#define HAS_SECOND_UVS 0x2000000U

enum {
    MOVT,
    MONR,
    MOVI,
    MOVX,
    MOPY,
    MPY2,
    MOBA,
    MODR,
    MOLR,
    MLIQ,
    MDAL,
    FIRST_MOTV, /* from here on, tags repeat */
    FIRST_MOCV = FIRST_MOTV + RST_UV_SETS,
    LAST_MOCV,
    GROUP_CHUNKS
};

static void note_repeated(const rst_walk *walk, rst_chunk chunk)
{
    rst_chunk *chunks = walk->chunks;
    if (strcmp(walk->tag, "MOTV") == 0) {
        int free_slot = FIRST_MOTV;
        while (free_slot < FIRST_MOCV && chunks[free_slot].offset)
            free_slot++;
        if (free_slot < FIRST_MOCV)
            chunks[free_slot] = chunk;
    } else if (strcmp(walk->tag, "MOCV") == 0) {
        chunks[chunks[FIRST_MOCV].offset ? LAST_MOCV : FIRST_MOCV] = chunk;
    }
}

/* Neither MOGP's size nor the flags can be trusted alone, but together they show a file that ends between two
 * chunks. */
static void note_lost_chunks(const rst_group_reader *reader, rst_bytes file, const rst_chunk *chunks)
{
    static const struct {
        uint32_t flag, chunk;
    } promises[] = {{HAS_LIGHT_COLORS, FIRST_MOCV},
                    {HAS_LIGHTS, MOLR},
                    {HAS_DOODADS, MODR},
                    {HAS_LIQUID, MLIQ},
                    {HAS_SECOND_UVS, FIRST_MOTV + 1}};
    uint32_t flags = rst_u32(file.data + HEADER_AT + 8);
    if (rst_u32(file.data + HEADER_AT - 4) <= file.size - HEADER_AT)
        return;
    for (size_t i = 0; i < sizeof promises / sizeof *promises; i++)
        rst_note_cut(reader->context, flags & promises[i].flag && !chunks[promises[i].chunk].offset);
    int blend_colors = flags & HAS_LIGHT_COLORS ? LAST_MOCV : FIRST_MOCV;
    rst_note_cut(reader->context, flags & HAS_BLEND_COLORS && !chunks[blend_colors].offset);
}

/* MOGP's own size is wrong in most converted files, so its chunks are walked to the end of the file. */
static roost_code find_chunks(const rst_group_reader *reader, rst_bytes file, rst_chunk *chunks)
{
    rst_reader source = rst_wmo_reader(reader->path, &file);
    rst_walk walk = {.context = reader->context, .file = &source, .tags = TAGS, .chunks = chunks};
    roost_code code = rst_walk_start(&walk, RST_WMO_KIND, RST_WMO_VERSION);
    if (code)
        return code;
    if (file.size >= 16 && memcmp(file.data + 12, "PGOM", 4) != 0)
        return rst_fail(reader->context->error, ROOST_CORRUPT,
                        "%s: MOGP: there is none: it is not a group file", reader->path);
    if (file.size < CHUNKS_AT)
        return rst_walk_cut_off(&walk, "MOGP");
    walk.next = CHUNKS_AT;
    walk.is_in_terrain = true;
    while (!code && file.size - walk.next >= 8 && !walk.is_over) {
        uint64_t payload = walk.next + 8;
        code = rst_walk_step(&walk);
        if (!code && walk.is_cut)
            code = rst_walk_cut_off(&walk, walk.tag);
        if (!code)
            note_repeated(&walk, (rst_chunk){.offset = payload, .size = (uint32_t)(walk.next - payload)});
    }
    const uint8_t *batch_counts = file.data + HEADER_AT + 0x28;
    if (!code && !chunks[MOBA].offset && (rst_u32(batch_counts) || rst_u16(batch_counts + 4)))
        code = rst_walk_cut_off(&walk, "MOBA");
    note_lost_chunks(reader, file, chunks);
    for (int i = 0; i < GROUP_CHUNKS; i++)
        chunks[i].data = file.data + chunks[i].offset;
    return code;
}

static const uint8_t *per_vertex(const rst_group_reader *reader, const rst_chunk *chunk, const char *tag,
                                 uint32_t size)
{
    if (chunk->size / size >= reader->vertex_count)
        return chunk->data;
    if (reader->batches.size)
        rst_warn(reader->context, ROOST_CORRUPT, "%s: %s: left out: it has values for %u of the %u vertices",
                 reader->path, tag, chunk->size / size, reader->vertex_count);
    return NULL;
}

static void choose_colors(rst_group_reader *reader, const rst_chunk *chunks)
{
    uint32_t flags = rst_u32(reader->header + 8);
    bool has_light = flags & HAS_LIGHT_COLORS;
    const rst_chunk *blend = &chunks[has_light || chunks[LAST_MOCV].offset ? LAST_MOCV : FIRST_MOCV];
    if (has_light)
        reader->light_colors = per_vertex(reader, &chunks[FIRST_MOCV], "MOCV", 4);
    if (flags & HAS_BLEND_COLORS && blend->offset)
        reader->blend_colors = per_vertex(reader, blend, "MOCV", 4);
}

static rst_view view_of(const rst_chunk *chunk)
{
    return (rst_view){chunk->offset ? chunk->data : NULL, chunk->size};
}

static roost_code take_arrays(rst_group_reader *reader, const rst_chunk *chunks)
{
    const rst_chunk *indices = &chunks[chunks[MOVX].size ? MOVX : MOVI];
    reader->positions = chunks[MOVT].data;
    reader->vertex_count = chunks[MOVT].size / 12;
    reader->indices = indices->data;
    reader->index_size = chunks[MOVX].size ? 4 : 2;
    reader->index_count = indices->size / reader->index_size;
    reader->faces = view_of(&chunks[chunks[MPY2].size ? MPY2 : MOPY]);
    reader->face_size = chunks[MPY2].size ? 4 : 2;
    reader->batches = view_of(&chunks[MOBA]);
    reader->liquid = view_of(&chunks[MLIQ]);
    const struct {
        const char *name;
        uint32_t count, limit;
    } counts[] = {{"MOVT: vertices", reader->vertex_count, ROOST_MAX_VERTICES},
                  {"MOVI: indices", reader->index_count, ROOST_MAX_INDICES},
                  {"MOBA: draws", chunks[MOBA].size / RST_MOBA_SIZE, ROOST_MAX_DRAWS},
                  {"MOGP: portal links", rst_u16(reader->header + 0x26), ROOST_MAX_GROUP_LINKS},
                  {"MODR: doodads", chunks[MODR].size / 2, MOST_REFERENCES},
                  {"MOLR: lights", chunks[MOLR].size / 2, MOST_REFERENCES}};
    roost_code code = ROOST_OK;
    for (size_t i = 0; !code && i < sizeof counts / sizeof *counts; i++)
        code =
            rst_check_count(reader->context, reader->path, counts[i].name, counts[i].count, counts[i].limit);
    if (code)
        return code;
    reader->normals = per_vertex(reader, &chunks[MONR], "MONR", 12);
    reader->uvs[0] = per_vertex(reader, &chunks[FIRST_MOTV], "MOTV", 8);
    for (reader->uv_count = 1; reader->uv_count < RST_UV_SETS; reader->uv_count++) {
        const rst_chunk *set = &chunks[FIRST_MOTV + reader->uv_count];
        if (!set->size || !(reader->uvs[reader->uv_count] = per_vertex(reader, set, "MOTV", 8)))
            break;
    }
    choose_colors(reader, chunks);
    return ROOST_OK;
}

static size_t lay_out(rst_group_reader *reader, const rst_chunk *chunks, void *block,
                      roost_building_group *shown)
{
    rst_arena arena = {block, 0};
    reader->group = rst_arena_take(&arena, 1, sizeof *reader->group);
    shown->draws = reader->draws =
        rst_arena_take(&arena, chunks[MOBA].size / RST_MOBA_SIZE, sizeof *shown->draws);
    shown->links = rst_arena_take(&arena, rst_u16(reader->header + 0x26), sizeof *shown->links);
    shown->doodads = rst_arena_take(&arena, chunks[MODR].size / 2, sizeof *shown->doodads);
    shown->lights = rst_arena_take(&arena, chunks[MOLR].size / 2, sizeof *shown->lights);
    return arena.size;
}

/* Copies the references that are below `limit`, and returns how many. */
static uint32_t copy_references(const rst_group_reader *reader, const rst_chunk *chunk, const char *tag,
                                uint32_t limit, uint16_t *out)
{
    uint32_t count = 0;
    for (size_t i = 0; i < chunk->size / 2; i++) {
        out[count] = rst_u16(chunk->data + 2 * i);
        count += out[count] < limit;
    }
    if (count < chunk->size / 2)
        rst_warn(reader->context, ROOST_CORRUPT,
                 "%s: %s: some are not among the root's %u, and were left out", reader->path, tag, limit);
    return count;
}

static void copy_links(const rst_group_reader *reader, roost_building_group *shown)
{
    const rst_building_root *root = reader->root;
    uint32_t first = rst_u16(reader->header + 0x24);
    uint32_t end = first + rst_u16(reader->header + 0x26);
    if (end > first && end > root->link_count)
        rst_warn(reader->context, ROOST_CORRUPT, "%s: MOGP: its portal links run past the root's %u",
                 reader->path, root->link_count);
    for (uint32_t i = first; i < rst_min(end, root->link_count); i++)
        if (root->links[i].portal != RST_NO_PORTAL)
            ((roost_portal_link *)shown->links)[shown->link_count++] = root->links[i];
}

static void read_header(const rst_group_reader *reader, const rst_chunk *chunks, roost_building_group *shown)
{
    const rst_building_root *root = reader->root;
    const uint8_t *header = reader->header;
    shown->name = root->names + rst_min(rst_u32(header), root->names_size - 1);
    shown->flags = rst_u32(header + 8);
    shown->bounds = rst_wmo_box(header + 0x0C, root->options.up_axis);
    for (int i = 0; i < 4; i++)
        shown->fogs[i] = header[0x30 + i] < root->outline.fog_count ? header[0x30 + i] : ROOST_NONE;
    /* Other roots have the ambient light in their vertex colours. */
    if (root->flags & RST_ROOT_UNIFIED) {
        memcpy(shown->ambient, root->outline.ambient, 4);
        if (chunks[MDAL].size >= 4 && rst_u32(chunks[MDAL].data) != UINT32_MAX)
            rst_wmo_color(shown->ambient, chunks[MDAL].data);
    }
    copy_links(reader, shown);
    shown->doodad_count = copy_references(reader, &chunks[MODR], "MODR", root->outline.doodad_count,
                                          (uint16_t *)shown->doodads);
    shown->light_count =
        copy_references(reader, &chunks[MOLR], "MOLR", root->outline.light_count, (uint16_t *)shown->lights);
}

static roost_code start_group(rst_group_reader *reader, const rst_chunk *chunks, uint32_t index)
{
    roost_building_group shown = {.path = reader->path, .index = index};
    size_t size = lay_out(reader, chunks, NULL, &shown);
    void *block = rst_checked_alloc(reader->context, reader->path, size);
    if (!block)
        return ROOST_NO_MEMORY;
    lay_out(reader, chunks, block, &shown);
    read_header(reader, chunks, &shown);
    *reader->group = (rst_building_group){.shown = shown, .root = reader->root};
    rst_shared_init(&reader->group->shared, reader->context, size);
    return ROOST_OK;
}

roost_code rst_building_group_build(const rst_context *context, const rst_building_root *root, uint32_t index,
                                    rst_bytes file, const roost_building_group **group,
                                    rst_group_meshes *meshes)
{
    rst_group_reader reader = {
        .context = context, .root = root, .path = rst_building_group_path(root, index)};
    rst_chunk chunks[GROUP_CHUNKS] = {0};
    *group = NULL;
    *meshes = (rst_group_meshes){0};
    roost_code code = find_chunks(&reader, file, chunks);
    if (code)
        return code;
    reader.header = file.data + HEADER_AT;
    code = take_arrays(&reader, chunks);
    if (!code)
        code = start_group(&reader, chunks, index);
    if (code)
        return code;
    code = rst_read_group_walls(&reader);
    if (!code && root->options.keep_collision)
        code = rst_read_group_collision(&reader);
    if (!code)
        code = rst_read_group_liquid(&reader); /* last, so that nothing fails once there is one to drop */
    if (code) {
        context->free(context->user, reader.meshes.walls);
        context->free(context->user, (void *)reader.group->tree);
        context->free(context->user, reader.group);
        return code;
    }
    if (root->options.keep_meshes) {
        reader.group->shown.mesh = reader.meshes.walls;
        reader.group->shared.size += rst_mesh_size(reader.meshes.walls);
    }
    rst_building_root_retain(root);
    *group = &reader.group->shown;
    *meshes = reader.meshes;
    return ROOST_OK;
}
