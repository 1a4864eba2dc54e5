/* A group's liquid: an MLIQ chunk, or a flood without one. */
#include "group.h"

#include <roost/m2/liquid_build.h>

#define HEADER_SIZE 30U
#define CORNER_SIZE 8U
#define DRY 15U           /* a cell's low bits; also the liquid value that means none */
#define IS_OCEAN 0x80000U /* a group's flag */

/* 0 when the group does not say. */
static uint32_t id_of_group(const rst_group_reader *reader)
{
    uint32_t value = rst_u32(reader->header + 0x34);
    if (reader->root->flags & RST_ROOT_LIQUID_IDS)
        return value;
    return value == DRY ? 0 : value + 1;
}

static uint32_t id_of_cells(const uint8_t *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((cells[i] & DRY) != DRY)
            return (cells[i] & DRY) + 1;
    return 0;
}

/* In the first 20 rows of the table, each ocean follows its water. */
static uint32_t salted(const rst_group_reader *reader, uint32_t id)
{
    bool is_plain_water = id <= 20 && id % 4 == 1;
    return is_plain_water && reader->group->shown.flags & IS_OCEAN ? id + 1 : id;
}

static void flood(const rst_group_reader *reader)
{
    roost_building_group *shown = &reader->group->shown;
    uint32_t id = id_of_group(reader);
    if (!id || rst_u32(reader->header + 0x34) == DRY)
        return;
    id = salted(reader, id);
    shown->is_flooded = true;
    shown->flood = (roost_liquid_level){
        shown->bounds.max[reader->root->options.up_axis == ROOST_UP_Y ? 1 : 2], rst_liquid_kind_of(id), id};
}

static bool read_patch(const rst_group_reader *reader, rst_liquid_patch *patch)
{
    rst_view chunk = reader->liquid;
    if (chunk.size < HEADER_SIZE)
        return false;
    uint64_t width = rst_u32(chunk.data + 8);
    uint64_t height = rst_u32(chunk.data + 12);
    if (width > chunk.size || height > chunk.size || rst_u32(chunk.data) != width + 1 ||
        rst_u32(chunk.data + 4) != height + 1)
        return false;
    uint64_t cells_at = HEADER_SIZE + (width + 1) * (height + 1) * CORNER_SIZE;
    if (cells_at + width * height > chunk.size)
        return false;
    const uint8_t *corners = chunk.data + HEADER_SIZE;
    const uint8_t *cells = chunk.data + cells_at;
    uint32_t id = id_of_group(reader);
    id = salted(reader, id ? id : id_of_cells(cells, (size_t)(width * height)));
    bool is_magma = rst_liquid_kind_of(id) == ROOST_LIQUID_MAGMA;
    *patch = (rst_liquid_patch){.id = id,
                                .width = (uint32_t)width,
                                .height = (uint32_t)height,
                                .level = rst_tame_f32(chunk.data + 0x18),
                                .heights = {corners + 4, CORNER_SIZE},
                                .depths = {is_magma ? NULL : corners, CORNER_SIZE},
                                .full_depth = RST_WATER_FULL_DEPTH,
                                .uvs = {is_magma ? corners : NULL, CORNER_SIZE},
                                .has_signed_uvs = true,
                                .cell_bytes = cells,
                                .dry_mask = DRY};
    return true;
}

roost_code rst_read_group_liquid(rst_group_reader *reader)
{
    if (!reader->liquid.data) {
        flood(reader);
        return ROOST_OK;
    }
    rst_liquid_patch patch;
    if (!read_patch(reader, &patch)) {
        if (reader->liquid.size)
            rst_warn(reader->context, ROOST_CORRUPT, "%s: MLIQ: left out: its grid does not fit its %u bytes",
                     reader->path, reader->liquid.size);
        return ROOST_OK;
    }
    const rst_building_options *wanted = &reader->root->options;
    const rst_liquid_options options = {.up_axis = wanted->up_axis,
                                        .winding = wanted->winding,
                                        .keep_queries = true,
                                        .keep_mesh = wanted->keep_meshes};
    const uint8_t *origin = reader->liquid.data + 0x10;
    const rst_liquid_grid grid = {
        {rst_tame_f32(origin), rst_tame_f32(origin + 4)}, {RST_CELL_YARDS, 0}, {0, RST_CELL_YARDS}};
    roost_liquid *liquid;
    roost_code code = rst_liquid_build(reader->context, reader->path, &grid, &patch, 1, &options, &liquid,
                                       &reader->meshes.liquid);
    if (liquid) {
        reader->group->shown.liquid = liquid;
        reader->group->shared.size += rst_liquid_size(liquid);
        rst_box_enclose(&reader->group->shown.bounds, &liquid->bounds);
    }
    return code;
}
