/* Tiles and maps. */
#include "terrain.h"

#include <math.h>
#include <string.h>

enum {
    AT_TILE_HEADER = 12 + 8, /* the MHDR payload, from which its offsets count */
    AT_WATER_OFFSET = AT_TILE_HEADER + 0x28,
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

static size_t append_textures(gen_bytes *out, const gen_tile *tile)
{
    gen_bytes names = {0};
    for (uint32_t i = 0; i < tile->textures.count; i++)
        gen_append(&names, tile->textures.items[i], strlen(tile->textures.items[i]) + 1);
    size_t at = chunk_take(out, "MTEX", &names);
    if (tile->texture_flags.count)
        chunk_append(out, "MTXF", tile->texture_flags.items, (size_t)tile->texture_flags.count * 4);
    return at;
}

/* Fills the MCIN payload at `index_at`, unless that is 0. */
static void append_terrain(gen_bytes *out, const gen_tile *tile, terrain_parts parts, size_t index_at)
{
    if (!tile->ground)
        return;
    gen_bytes chunks = {0};
    gen_bytes water = {0};
    terrain_write(&chunks, &water, tile, parts);
    if (water.size)
        gen_set_u32(out, AT_WATER_OFFSET, (uint32_t)(chunk_take(out, "MH2O", &water) - AT_TILE_HEADER));
    size_t at = gen_append(out, chunks.data, chunks.size);
    gen_bytes_free(&chunks);
    for (size_t entry = index_at; index_at && at < out->size; entry += 16) {
        uint32_t size = 8 + gen_get_u32(out, at + 4);
        gen_set_u32(out, entry, (uint32_t)at);
        gen_set_u32(out, entry + 4, size);
        at += size;
    }
}

gen_bytes gen_adt(const gen_tile *tile)
{
    gen_bytes out = begin_file();
    size_t offsets[8] = {0};
    chunk_append(&out, "MHDR", NULL, 64);
    if (tile->ground)
        offsets[0] = chunk_append(&out, "MCIN", NULL, 4096);
    offsets[1] = append_textures(&out, tile);
    append_placements(&out, tile, offsets + 2);
    for (size_t i = 0; i < 8; i++)
        if (offsets[i])
            gen_set_u32(&out, AT_TILE_HEADER + 4 + i * 4, (uint32_t)(offsets[i] - AT_TILE_HEADER));
    append_terrain(&out, tile, TERRAIN_WHOLE, offsets[0] + 8);
    return out;
}

gen_bytes gen_adt_root(const gen_tile *tile)
{
    gen_bytes out = begin_file();
    chunk_append(&out, "MHDR", NULL, 64);
    append_terrain(&out, tile, TERRAIN_SHAPE, 0);
    return out;
}

gen_bytes gen_adt_tex0(const gen_tile *tile)
{
    gen_bytes out = begin_file();
    append_textures(&out, tile);
    append_terrain(&out, tile, TERRAIN_PAINT, 0);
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
    chunk_append(&out, "MPHD", (uint32_t[8]){map->flags | (map->building ? MAP_IS_ONE_BUILDING : 0)}, 32);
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

static void append_far_heights(gen_bytes *out, gen_ground ground, const void *user, size_t col, size_t row)
{
    int16_t heights[17 * 17 + 16 * 16];
    int16_t *next = heights;
    for (int side = 17; side >= 16; side--) { /* the corners, then the centres */
        double inset = (17 - side) / 2.0;
        for (int south = 0; south < side; south++)
            for (int east = 0; east < side; east++)
                *next++ = (int16_t)lroundf(
                    ground(user, HALF_MAP - ((double)row + (south + inset) / 16) * GEN_TILE_YARDS,
                           HALF_MAP - ((double)col + (east + inset) / 16) * GEN_TILE_YARDS));
    }
    chunk_append(out, "MARE", heights, sizeof heights);
}

gen_bytes gen_wdl(const gen_map *map, gen_ground ground, const void *ground_user, const uint16_t holes[16])
{
    gen_bytes out = begin_file();
    size_t offsets = chunk_append(&out, "MAOF", NULL, (size_t)4096 * 4) + 8;
    for (size_t i = 0; i < 4096; i++) {
        if (!(map->tiles[i / 64] >> (i % 64) & 1))
            continue;
        gen_set_u32(&out, offsets + i * 4, (uint32_t)out.size);
        append_far_heights(&out, ground, ground_user, i % 64, i / 64);
        if (holes)
            chunk_append(&out, "MAHO", holes, 32);
    }
    return out;
}
