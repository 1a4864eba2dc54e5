/* Tiles and maps. */
#include "chunks.h"

#include <math.h>
#include <string.h>

enum {
    AT_TILE_HEADER = 12 + 8, /* the MHDR payload, from which its offsets count */
    DOODAD_BY_FILE_ID = 0x40,
    BUILDING_SCALED = 0x4,
    BUILDING_BY_FILE_ID = 0x8,
    MAP_IS_ONE_BUILDING = 0x1,
    UNIT_SCALE = 1024
};

#define HALF_MAP (32 * GEN_TILE_YARDS)

static gen_bytes begin_file(void)
{
    gen_bytes out = {0};
    chunk_append(&out, "MVER", &(uint32_t){18}, 4);
    return out;
}

/* Appends the position, moved by `side` times the reach, in the files' own axes. */
static void append_point(gen_bytes *out, const gen_placement *placement, double origin, float side)
{
    const float *at = placement->position;
    const float *reach = placement->reach;
    float point[3] = {(float)(origin - at[1]) + side * reach[1], at[2] + side * reach[2],
                      (float)(origin - at[0]) + side * reach[0]};
    gen_append(out, point, sizeof point);
}

static void append_record_head(gen_bytes *out, name_table *names, const gen_placement *placement,
                               double origin)
{
    gen_append_u32(out, placement->path ? name_table_index(names, placement->path) : placement->file_id);
    gen_append_u32(out, placement->id);
    append_point(out, placement, origin, 0);
    gen_append(out, (float[]){placement->pitch, placement->heading - 180, placement->roll}, 12);
}

static uint32_t stored_scale(const gen_placement *placement)
{
    return placement->scale != 0 ? (uint32_t)lroundf(placement->scale * UNIT_SCALE) : UNIT_SCALE;
}

static void append_doodad(gen_bytes *out, name_table *names, const gen_placement *doodad)
{
    append_record_head(out, names, doodad, HALF_MAP);
    gen_append_u16(out, stored_scale(doodad));
    gen_append_u16(out, doodad->flags | (doodad->path ? 0U : DOODAD_BY_FILE_ID));
}

static void append_building(gen_bytes *out, name_table *names, const gen_placement *building, double origin)
{
    uint32_t flags = building->flags | (building->path ? 0U : BUILDING_BY_FILE_ID) |
                     (stored_scale(building) != UNIT_SCALE ? BUILDING_SCALED : 0U);
    append_record_head(out, names, building, origin);
    append_point(out, building, origin, -1);
    append_point(out, building, origin, 1);
    gen_append_u16(out, flags);
    gen_append_u16(out, building->doodad_set);
    gen_append_u16(out, 0);
    gen_append_u16(out, flags & BUILDING_SCALED ? stored_scale(building) : 0);
}

/* Appends the six placement chunks, and gives their offsets in the order that MHDR has them. */
static void append_placements(gen_bytes *out, const gen_tile *tile, size_t offsets[6])
{
    name_table model_names = {0};
    name_table building_names = {0};
    gen_bytes doodads = {0};
    gen_bytes buildings = {0};
    for (uint32_t i = 0; i < tile->doodads.count; i++)
        append_doodad(&doodads, &model_names, &tile->doodads.items[i]);
    for (uint32_t i = 0; i < tile->buildings.count; i++)
        append_building(&buildings, &building_names, &tile->buildings.items[i], HALF_MAP);

    offsets[0] = chunk_take(out, "MMDX", &model_names.text);
    offsets[1] = chunk_take(out, "MMID", &model_names.offsets);
    offsets[2] = chunk_take(out, "MWMO", &building_names.text);
    offsets[3] = chunk_take(out, "MWID", &building_names.offsets);
    offsets[4] = chunk_take(out, "MDDF", &doodads);
    offsets[5] = chunk_take(out, "MODF", &buildings);
    name_table_free(&model_names);
    name_table_free(&building_names);
}

gen_bytes gen_adt(const gen_tile *tile)
{
    gen_bytes out = begin_file();
    size_t offsets[8] = {0};
    chunk_append(&out, "MHDR", NULL, 64);
    if (tile->ground)
        offsets[0] = chunk_append(&out, "MCIN", NULL, 4096);
    offsets[1] = chunk_append(&out, "MTEX", NULL, 0);
    append_placements(&out, tile, offsets + 2);
    for (size_t i = 0; i < 8; i++)
        if (offsets[i])
            gen_set_u32(&out, AT_TILE_HEADER + 4 + i * 4, (uint32_t)(offsets[i] - AT_TILE_HEADER));
    if (tile->ground)
        terrain_append(&out, tile, offsets[0] + 8);
    return out;
}

gen_bytes gen_adt_root(const gen_tile *tile)
{
    gen_bytes out = begin_file();
    chunk_append(&out, "MHDR", NULL, 64);
    if (tile->ground)
        terrain_append(&out, tile, 0);
    return out;
}

gen_bytes gen_adt_obj0(const gen_tile *tile)
{
    gen_bytes out = begin_file();
    size_t offsets[6];
    append_placements(&out, tile, offsets);
    for (int i = 0; tile->ground && i < 256; i++)
        chunk_append(&out, "MCNK", NULL, 0);
    return out;
}

gen_bytes gen_wdt(const gen_map *map)
{
    gen_bytes out = begin_file();
    chunk_append(&out, "MPHD", (uint32_t[8]){map->building ? MAP_IS_ONE_BUILDING : 0}, 32);
    size_t entries = chunk_append(&out, "MAIN", NULL, (size_t)4096 * 8) + 8;
    for (size_t i = 0; i < 4096; i++)
        gen_set_u32(&out, entries + i * 8, map->tiles[i / 64] >> (i % 64) & 1);

    name_table names = {0};
    gen_bytes record = {0};
    if (map->building) {
        gen_placement building = *map->building;
        building.id = UINT32_MAX;
        append_building(&record, &names, &building, 0);
    }
    chunk_take(&out, "MWMO", &names.text);
    if (map->building)
        chunk_take(&out, "MODF", &record);
    name_table_free(&names);
    return out;
}
