/* WMO roots. */
#include "wmo.h"

#include <stdio.h>
#include <string.h>

#define HEADER_AT 20 /* MOHD's payload */

static void append_doodad(gen_bytes *out, const gen_doodad *doodad, uint32_t name)
{
    const float *turn = doodad->rotation;
    bool turns = turn[0] != 0 || turn[1] != 0 || turn[2] != 0 || turn[3] != 0;
    gen_append_u32(out, name | (uint32_t)doodad->flags << 24);
    gen_append(out, doodad->position, 12);
    gen_append(out, turns ? turn : (const float[]){0, 0, 0, 1}, 16);
    gen_append(out, &(float){doodad->scale != 0 ? doodad->scale : 1}, 4);
    wmo_append_color(out, doodad->color);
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

static void append_furnishing(gen_bytes *out, const gen_building *building)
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

    gen_set_u32(out, HEADER_AT + 0x10, (uint32_t)((names.offsets.size + file_ids.size) / 4));
    gen_set_u32(out, HEADER_AT + 0x14, building->doodads.count);
    gen_set_u32(out, HEADER_AT + 0x18, building->sets.count ? building->sets.count : 1);
    append_sets(out, building);
    if (file_ids.size)
        chunk_take(out, "MODI", &file_ids);
    else
        chunk_take(out, "MODN", &names.text);
    chunk_take(out, "MODD", &doodads);
    name_table_free(&names);
}

static gen_bytes start_root(const float reach[3])
{
    gen_bytes out = {0};
    chunk_append(&out, "MVER", &(uint32_t){17}, 4);
    chunk_append(&out, "MOHD", NULL, 64);
    gen_set_floats(&out, HEADER_AT + 0x24, (float[]){-reach[0], -reach[1], -reach[2]}, 3);
    gen_set_floats(&out, HEADER_AT + 0x30, reach, 3);
    return out;
}

gen_bytes gen_wmo(const gen_building *building)
{
    gen_bytes out = start_root(building->reach);
    append_furnishing(&out, building);
    return out;
}

static void append_materials(gen_bytes *out, const gen_whole_building *building)
{
    static const size_t slots[] = {0x0C, 0x18, 0x24};
    name_table names = {0};
    gen_bytes records = {0};
    for (uint32_t i = 0; i < building->materials.count; i++) {
        const gen_wall_material *material = &building->materials.items[i];
        size_t at =
            gen_append(&records, (uint32_t[16]){material->flags, material->shader, material->blend}, 64);
        for (size_t slot = 0; slot < 3; slot++) {
            size_t name = name_table_index(&names, material->textures[slot] ? material->textures[slot] : "");
            gen_set_u32(&records, at + slots[slot],
                        building->is_late ? material->texture_ids[slot]
                                          : gen_get_u32(&names.offsets, name * 4));
        }
    }
    if (!building->is_late)
        chunk_take(out, "MOTX", &names.text);
    chunk_take(out, "MOMT", &records);
    name_table_free(&names);
}

static void append_groups(gen_bytes *out, const gen_whole_building *building)
{
    gen_bytes names = {0};
    gen_bytes records = {0};
    vec3 whole[2];
    memcpy(whole, out->data + HEADER_AT + 0x24, sizeof whole);
    for (uint32_t i = 0; i < building->groups.count; i++) {
        const gen_group *group = &building->groups.items[i];
        const char *name = group->name ? group->name : "";
        vec3 box[2];
        wmo_group_box(group, box);
        glm_vec3_minv(whole[0], box[0], whole[0]);
        glm_vec3_maxv(whole[1], box[1], whole[1]);
        gen_append_u32(&records, group->flags);
        gen_append(&records, box, sizeof box);
        gen_append_u32(&records, (uint32_t)gen_append(&names, name, strlen(name) + 1));
    }
    memcpy(out->data + HEADER_AT + 0x24, whole, sizeof whole);
    chunk_take(out, "MOGN", &names);
    chunk_take(out, "MOGI", &records);
}

static void append_portals(gen_bytes *out, const gen_whole_building *building)
{
    gen_bytes corners = {0};
    gen_bytes records = {0};
    gen_bytes links = {0};
    for (uint32_t i = 0; i < building->portals.count; i++) {
        const gen_portal *portal = &building->portals.items[i];
        float plane[4];
        wmo_normal(portal->corners, plane);
        plane[3] = -glm_vec3_dot(plane, (float *)portal->corners[0]);
        gen_append(&corners, portal->corners, sizeof portal->corners);
        gen_append_u32(&records, 4 * i | 4U << 16);
        gen_append(&records, plane, sizeof plane);
    }
    for (uint32_t group = 0; group < building->groups.count; group++) {
        for (uint32_t i = 0; i < building->portals.count; i++) {
            const gen_portal *portal = &building->portals.items[i];
            if (portal->front == group)
                gen_append(&links, (uint16_t[]){(uint16_t)i, portal->back, 1, 0}, 8);
            else if (portal->back == group)
                gen_append(&links, (uint16_t[]){(uint16_t)i, portal->front, UINT16_MAX, 0}, 8);
        }
    }
    chunk_take(out, "MOPV", &corners);
    chunk_take(out, "MOPT", &records);
    chunk_take(out, "MOPR", &links);
}

static void append_lamps(gen_bytes *out, const gen_whole_building *building)
{
    gen_bytes records = {0};
    for (uint32_t i = 0; i < building->lamps.count; i++) {
        const gen_lamp *lamp = &building->lamps.items[i];
        gen_append_u32(&records, 0x100); /* a point that fades */
        wmo_append_color(&records, lamp->color);
        gen_append(&records, lamp->position, 12);
        gen_append(&records, (float[]){1, 0, 0, 0, 0, lamp->reach / 4, lamp->reach}, 28);
    }
    chunk_take(out, "MOLT", &records);
}

static void append_fog(gen_bytes *out, const gen_whole_building *building)
{
    gen_bytes record = {0};
    gen_append(&record, NULL, 0x18);
    for (int is_under_water = 0; is_under_water < 2; is_under_water++) {
        gen_append(&record, (float[]){is_under_water ? 40 : 400, 0.25F}, 8);
        wmo_append_color(&record, building->ambient);
    }
    chunk_take(out, "MFOG", &record);
}

gen_bytes gen_wmo_root(const gen_whole_building *building)
{
    const uint8_t *ambient = building->ambient;
    gen_bytes out = start_root(building->furnishing.reach);
    const uint32_t counts[] = {building->materials.count, building->groups.count, building->portals.count,
                               building->lamps.count};
    memcpy(out.data + HEADER_AT, counts, sizeof counts);
    memcpy(out.data + HEADER_AT + 0x1C, (uint8_t[]){ambient[2], ambient[1], ambient[0], ambient[3]}, 4);
    gen_set_u16(&out, HEADER_AT + 0x3C, building->flags);
    append_materials(&out, building);
    append_groups(&out, building);
    append_portals(&out, building);
    append_lamps(&out, building);
    append_furnishing(&out, &building->furnishing);
    append_fog(&out, building);
    if (building->is_late) {
        gen_bytes file_ids = {0};
        for (uint32_t i = 0; i < building->groups.count; i++)
            gen_append_u32(&file_ids, building->groups.items[i].file_id);
        chunk_take(&out, "GFID", &file_ids);
    }
    return out;
}

bool gen_save_building(const char *folder, const char *path, const gen_whole_building *building)
{
    bool saved = gen_save_and_free(folder, path, gen_wmo_root(building));
    for (uint32_t i = 0; saved && i < building->groups.count; i++) {
        char group_path[600];
        (void)snprintf(group_path, sizeof group_path, "%.*s_%03u.wmo", (int)(strlen(path) - strlen(".wmo")),
                       path, i);
        saved = gen_save_and_free(folder, group_path, gen_wmo_group(building, i));
    }
    return saved;
}
