#include "tile_file.h"

#include "../world/chunks.h"

#include <roost/m2/checked.h>

#define ADT_VERSION 18
#define MCIN_ENTRY 16U
#define MHDR_MH2O 0x28U /* an offset from MHDR's payload */
#define MHDR_MTXF 0x2CU
#define MAX_NEAR_CHUNKS 64U /* inside an MCNK, or before the first; real files have a dozen */
#define MAP_CHUNKS (ROOST_MAP_SIDE * RST_TILE_SIDE)

static bool has_tag(const uint8_t *head, const char *tag)
{
    return rst_u32(head) == rst_swap_bytes(rst_u32((const uint8_t *)tag));
}

/* Takes the next chunk off `rest`, if all of it is there. Its head lies just before the payload. */
static bool take_chunk(rst_view *rest, rst_view *payload)
{
    if (rest->size < RST_CHUNK_HEAD || rst_u32(rest->data + 4) > rest->size - RST_CHUNK_HEAD)
        return false;
    *payload = (rst_view){rest->data + RST_CHUNK_HEAD, rst_u32(rest->data + 4)};
    *rest = rst_view_after(*rest, RST_CHUNK_HEAD + payload->size);
    return true;
}

static bool is_a(rst_view payload, const char *tag)
{
    return has_tag(payload.data - RST_CHUNK_HEAD, tag);
}

rst_view rst_find_chunk(rst_view chunks, const char *tag)
{
    rst_view payload;
    for (uint32_t i = 0; i < MAX_NEAR_CHUNKS && take_chunk(&chunks, &payload); i++)
        if (is_a(payload, tag))
            return payload;
    return (rst_view){0};
}

rst_view rst_chunk_at(rst_view within, uint64_t offset, const char *tag)
{
    if (offset + RST_CHUNK_HEAD > within.size || !has_tag(within.data + offset, tag))
        return (rst_view){0};
    return rst_view_after(within, (uint32_t)offset + RST_CHUNK_HEAD);
}

rst_view rst_mcnk_part(rst_view mcnk, uint32_t field, const char *tag)
{
    uint32_t offset = rst_u32(mcnk.data + field);
    return offset < RST_CHUNK_HEAD ? (rst_view){0} : rst_chunk_at(mcnk, offset - RST_CHUNK_HEAD, tag);
}

/* With its stored size, if that fits. */
static rst_view whole_chunk_at(rst_view within, uint64_t offset, const char *tag)
{
    rst_view payload = rst_chunk_at(within, offset, tag);
    if (!payload.data || rst_u32(payload.data - 4) > payload.size)
        return (rst_view){0};
    return (rst_view){payload.data, rst_u32(payload.data - 4)};
}

bool rst_tile_is_split(rst_bytes root)
{
    rst_view rest = {root.data, root.size > ROOST_MAX_FILE_BYTES ? 0 : (uint32_t)root.size};
    rst_view payload;
    for (uint32_t i = 0; i < MAX_NEAR_CHUNKS && take_chunk(&rest, &payload); i++) {
        if (is_a(payload, "MCIN") || is_a(payload, "MTEX") || is_a(payload, "MDDF"))
            return false;
        if (is_a(payload, "MCNK"))
            return true;
    }
    return false;
}

static void note_first(rst_view *noted, rst_view payload, const char *tag)
{
    if (!noted->data && is_a(payload, tag))
        *noted = payload;
}

static roost_code walk(rst_tile_file *file, rst_view rest)
{
    uint32_t mcnks = 0;
    rst_view payload;
    for (uint32_t walked = 0; take_chunk(&rest, &payload); walked++) {
        if (is_a(payload, "MCNK") && mcnks < ROOST_TILE_CHUNKS)
            file->mcnks[mcnks++] = payload;
        note_first(&file->mcin, payload, "MCIN");
        note_first(&file->mtex, payload, "MTEX");
        note_first(&file->mdid, payload, "MDID");
        note_first(&file->mtxf, payload, "MTXF");
        note_first(&file->mh2o, payload, "MH2O");
        if (walked == RST_MAX_CHUNKS) /* a long tail of zeros is only the file's unused end */
            return !rst_u32(payload.data - RST_CHUNK_HEAD)
                       ? ROOST_OK
                       : rst_fail(file->context->error, ROOST_OVER_LIMIT, "%s: chunks: over the limit of %u",
                                  file->path, RST_MAX_CHUNKS);
        if (rst_checked_pace(file->context, file->path, walked))
            return ROOST_CANCELLED;
    }
    for (uint32_t i = 0; rest.size && i < 4; i++)
        file->cut_tag[i] = (char)(rest.size < RST_CHUNK_HEAD ? "tail"[i] : rest.data[3 - i]);
    return ROOST_OK;
}

/* One wrong size hides all that follows it from a walk, but not from the file's own tables. */
static void follow_tables(rst_tile_file *file, rst_view all)
{
    bool met_all = file->mcnks[ROOST_TILE_CHUNKS - 1].data; /* or else some may be out of their places */
    for (size_t i = 0; file->mcin.size >= ROOST_TILE_CHUNKS * MCIN_ENTRY && i < ROOST_TILE_CHUNKS; i++) {
        uint32_t offset = rst_u32(file->mcin.data + i * MCIN_ENTRY);
        rst_view listed = whole_chunk_at(all, offset, "MCNK");
        if (listed.data || (offset && !met_all))
            file->mcnks[i] = listed;
    }
    rst_view mhdr = rst_find_chunk(all, "MHDR");
    if (!file->mh2o.data && mhdr.size >= MHDR_MH2O + 4)
        file->mh2o =
            whole_chunk_at(all, (uint64_t)(mhdr.data - all.data) + rst_u32(mhdr.data + MHDR_MH2O), "MH2O");
}

/* These may follow the terrain. */
static bool lacks_late_chunk(const rst_tile_file *file, rst_view all, const char *tag, uint32_t field)
{
    rst_view mhdr = rst_find_chunk(all, "MHDR");
    uint32_t offset = mhdr.size >= field + 4 ? rst_u32(mhdr.data + field) : 0;
    return strcmp(file->cut_tag, tag) == 0 ||
           (offset && (uint64_t)(mhdr.data - all.data) + offset + RST_CHUNK_HEAD > all.size);
}

static void note_losses(const rst_tile_file *file, rst_view all)
{
    rst_note_cut(file->context, ROOST_TILE_CHUNKS - file->mcnk_count);
    rst_note_cut(file->context, !file->mh2o.data && lacks_late_chunk(file, all, "MH2O", MHDR_MH2O));
    rst_note_cut(file->context, !file->mtxf.data && lacks_late_chunk(file, all, "MTXF", MHDR_MTXF));
}

roost_code rst_tile_file_open(rst_tile_file *file, const rst_context *context, const char *path,
                              rst_bytes bytes, bool is_root)
{
    *file = (rst_tile_file){.context = context, .path = path};
    rst_view all = {bytes.data, (uint32_t)bytes.size};
    roost_code code = rst_check_version(context, path, bytes, "tile (ADT)", ADT_VERSION);
    if (!code)
        code = walk(file, all);
    if (code)
        return code;
    if (is_root) {
        file->is_split = rst_tile_is_split(bytes);
        follow_tables(file, all);
    }
    for (rst_view *mcnk = file->mcnks; mcnk < file->mcnks + ROOST_TILE_CHUNKS; mcnk++) {
        if (is_root && mcnk->size < RST_MCNK_HEADER)
            *mcnk = (rst_view){0};
        file->mcnk_count += mcnk->data != NULL;
    }
    note_losses(file, all);
    return ROOST_OK;
}

/* The tile whose chunk number `within` along an axis starts at that coordinate. */
static bool find_tile(float coordinate, uint32_t within, uint32_t *tile)
{
    double chunks = rst_grid_cells(coordinate) / RST_CHUNK_SIDE + 0.5;
    if (!(chunks >= 0 && chunks < MAP_CHUNKS))
        return false;
    *tile = (uint32_t)chunks / RST_TILE_SIDE;
    return (uint32_t)chunks % RST_TILE_SIDE == within;
}

roost_code rst_tile_file_locate(rst_tile_file *root, const rst_tile_files *files)
{
    root->col = files->col;
    root->row = files->row;
    if (files->has_place && (files->col >= ROOST_MAP_SIDE || files->row >= ROOST_MAP_SIDE))
        return rst_fail(root->context->error, ROOST_INVALID, "%s: place: tile %u,%u is outside the map",
                        root->path, files->col, files->row);
    if (files->has_place)
        return ROOST_OK;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        const uint8_t *header = root->mcnks[i].data;
        if (header && find_tile(rst_f32(header + RST_MCNK_CORNER), i / RST_TILE_SIDE, &root->row) &&
            find_tile(rst_f32(header + RST_MCNK_CORNER + 4), i % RST_TILE_SIDE, &root->col))
            return ROOST_OK;
    }
    return rst_fail(root->context->error, ROOST_CORRUPT,
                    "%s: MCNK: no chunk has a position on the map's grid, so the tile's place is unknown",
                    root->path);
}

void rst_tile_complain(rst_tile_file *file, const char *tag, uint32_t chunk, const char *cause)
{
    if (file->warning_count == sizeof file->warned_tags / sizeof *file->warned_tags)
        return;
    for (uint32_t i = 0; i < file->warning_count; i++)
        if (strcmp(file->warned_tags[i], tag) == 0)
            return;
    file->warned_tags[file->warning_count++] = tag;
    rst_warn(file->context, ROOST_CORRUPT, "%s: %s of chunk %u: %s", file->path, tag, chunk, cause);
}
