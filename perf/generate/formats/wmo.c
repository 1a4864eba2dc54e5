/* WMO roots: doodads and their sets. */
#include "chunks.h"

#include <stdio.h>

static void append_doodad(gen_bytes *out, const gen_doodad *doodad, uint32_t name)
{
    const float *turn = doodad->rotation;
    const uint8_t *color = doodad->color;
    bool turns = turn[0] != 0 || turn[1] != 0 || turn[2] != 0 || turn[3] != 0;
    gen_append_u32(out, name | (uint32_t)doodad->flags << 24);
    gen_append(out, doodad->position, 12);
    gen_append(out, turns ? turn : (const float[]){0, 0, 0, 1}, 16);
    gen_append(out, &(float){doodad->scale != 0 ? doodad->scale : 1}, 4);
    gen_append(out, (uint8_t[]){color[2], color[1], color[0], color[3]}, 4);
}

static void append_sets(gen_bytes *out, const gen_building *building)
{
    const gen_doodad_set everything = {0, building->doodads.count};
    gen_bytes sets = {0};
    for (uint32_t i = 0; i == 0 || i < building->sets.count; i++) {
        const gen_doodad_set *set = building->sets.count ? &building->sets.items[i] : &everything;
        char name[20] = {0};
        (void)snprintf(name, sizeof name, "Set_%u", i);
        gen_append(&sets, name, sizeof name);
        gen_append(&sets, (uint32_t[]){set->first, set->count, 0}, 12);
    }
    chunk_take(out, "MODS", &sets);
}

gen_bytes gen_wmo(const gen_building *building)
{
    name_table names = {0};
    gen_bytes file_ids = {0};
    gen_bytes doodads = {0};
    for (uint32_t i = 0; i < building->doodads.count; i++) {
        const gen_doodad *doodad = &building->doodads.items[i];
        if (doodad->path) {
            size_t index = name_table_index(&names, doodad->path);
            append_doodad(&doodads, doodad, gen_get_u32(&names.offsets, index * 4));
        } else {
            append_doodad(&doodads, doodad, (uint32_t)(gen_append(&file_ids, &doodad->file_id, 4) / 4));
        }
    }

    const float *reach = building->reach;
    gen_bytes out = {0};
    chunk_append(&out, "MVER", &(uint32_t){17}, 4);
    size_t header = chunk_append(&out, "MOHD", NULL, 64) + 8;
    gen_set_u32(&out, header + 0x10, (uint32_t)((names.offsets.size + file_ids.size) / 4));
    gen_set_u32(&out, header + 0x14, building->doodads.count);
    gen_set_u32(&out, header + 0x18, building->sets.count ? building->sets.count : 1);
    gen_set_floats(&out, header + 0x24, (float[]){-reach[0], -reach[1], -reach[2]}, 3);
    gen_set_floats(&out, header + 0x30, reach, 3);
    append_sets(&out, building);
    if (file_ids.size)
        chunk_take(&out, "MODI", &file_ids);
    else
        chunk_take(&out, "MODN", &names.text);
    chunk_take(&out, "MODD", &doodads);
    name_table_free(&names);
    return out;
}
