#include "building.h"
#include "catalog.h"
#include "transform.h"

#include <roost/m2/checked.h>

#define NAME_MASK 0xFFFFFFU
#define MOHD_DOODAD_COUNT 0x14U
#define MOST_SETS 65536U /* all that a placement's 16 bits can choose from */

typedef struct mods_record {
    char name[20];
    uint32_t first, count, unused;
} mods_record;

/* Naming replaces the low 24 bits of `name_and_flags` with a catalog index, or with all ones. */
typedef struct modd_record {
    uint32_t name_and_flags;
    float position[3], quaternion[4], scale;
    uint8_t bgra[4];
} modd_record;

_Static_assert(sizeof(mods_record) == 32 && sizeof(modd_record) == RST_MODD_SIZE,
               "records are copied from the file");

/* A root that ends between two chunks looks whole, but for what its header counts. */
static roost_code note_lost_doodads(const rst_walk *walk)
{
    const rst_chunk *header = &walk->chunks[MOHD];
    uint32_t count = 0;
    if (walk->chunks[MODD].offset || header->size < MOHD_DOODAD_COUNT + sizeof count)
        return ROOST_OK;
    roost_code code = rst_walk_read(walk, header->offset + MOHD_DOODAD_COUNT, &count, sizeof count);
    rst_note_cut(walk->context, count > 0);
    return code;
}

roost_code rst_wmo_walk_root(rst_walk *walk)
{
    const rst_chunk *chunks = walk->chunks;
    roost_code code = rst_walk_start(walk, RST_WMO_KIND, RST_WMO_VERSION);
    while (!code && !walk->is_over)
        code = rst_walk_step(walk);
    if (code)
        return code;
    bool has_all = chunks[MODS].offset && chunks[MODD].offset && (chunks[MODN].offset || chunks[MODI].offset);
    if (walk->is_cut && !has_all)
        return rst_walk_cut_off(walk, walk->tag);
    if (!chunks[MOHD].offset)
        return rst_fail(walk->context->error, ROOST_CORRUPT,
                        "%s: MOHD: there is none: it is cut off, or a group file and not the root",
                        walk->file->path);
    if ((code = note_lost_doodads(walk)))
        return code;
    return rst_check_count(walk->context, walk->file->path, "placements",
                           chunks[MODD].size / sizeof(modd_record), ROOST_MAX_PLACEMENTS);
}

static roost_code name_doodad(rst_catalog *catalog, const rst_chunk *chunks, uint32_t number)
{
    uint8_t *bytes = chunks[MODD].data + number * sizeof(modd_record);
    modd_record record;
    memcpy(&record, bytes, sizeof record);
    uint32_t name = record.name_and_flags & NAME_MASK;
    uint32_t index = RST_LEFT_OUT;
    roost_code code = ROOST_OK;
    if (!rst_all_finite(record.position, 3) || !rst_all_finite(record.quaternion, 4) ||
        !rst_all_finite(&record.scale, 1))
        rst_catalog_fault(catalog, "MODD", number, "left out: it is not at a finite place");
    else if (name < chunks[MODI].size / 4)
        code = rst_catalog_add_file_id(catalog, rst_chunk_u32(&chunks[MODI], name), &index);
    else if (chunks[MODI].size == 0 && name < chunks[MODN].size)
        code = rst_catalog_add_name(catalog, &chunks[MODN], name, &index);
    else
        rst_catalog_fault(catalog, "MODD", number, "left out: its name is not among the file's");
    record.name_and_flags = (record.name_and_flags & ~NAME_MASK) | (index & NAME_MASK);
    memcpy(bytes, &record, sizeof record.name_and_flags);
    return code;
}

static roost_placement place_doodad(const rst_chunk *doodads, uint32_t number)
{
    modd_record record;
    memcpy(&record, doodads->data + number * sizeof record, sizeof record);
    uint32_t index = record.name_and_flags & NAME_MASK;
    return (roost_placement){
        .transform = rst_place_in_building(record.position, record.quaternion, record.scale),
        .identity = {.doodad_index = number,
                     .color = {record.bgra[2], record.bgra[1], record.bgra[0], record.bgra[3]},
                     .flags = (uint16_t)(record.name_and_flags >> 24),
                     .origin = ROOST_ORIGIN_BUILDING_DOODAD},
        .path_index = index == NAME_MASK ? RST_LEFT_OUT : index,
    };
}

static rst_doodad_set read_set(rst_catalog *catalog, const rst_chunk *sets, uint32_t number, uint32_t doodads)
{
    mods_record record;
    memcpy(&record, sets->data + number * sizeof record, sizeof record);
    rst_doodad_set set = {record.first < doodads ? record.first : doodads, record.count};
    if (set.count > doodads - set.first) {
        rst_catalog_fault(catalog, "MODS", number, "the set runs past the last doodad");
        set.count = doodads - set.first;
    }
    return set;
}

static roost_code assemble(rst_catalog *catalog, const rst_chunk *chunks, rst_building **result)
{
    uint32_t doodad_count = chunks[MODD].size / (uint32_t)sizeof(modd_record);
    uint32_t set_count = chunks[MODS].size / (uint32_t)sizeof(mods_record);
    set_count = set_count < MOST_SETS ? set_count : MOST_SETS;
    size_t arrays_size = doodad_count * sizeof(roost_placement) + set_count * sizeof(rst_doodad_set);
    rst_building *building = rst_checked_alloc(
        catalog->context, catalog->path, sizeof *building + arrays_size + rst_catalog_export_size(catalog));
    if (!building)
        return ROOST_NO_MEMORY;
    roost_placement *doodads = (roost_placement *)(building + 1);
    rst_doodad_set *sets = (rst_doodad_set *)(doodads + doodad_count);
    *building =
        (rst_building){rst_catalog_export(catalog, sets + set_count), doodads, sets, doodad_count, set_count};
    for (uint32_t i = 0; i < set_count; i++)
        sets[i] = read_set(catalog, &chunks[MODS], i, doodad_count);
    for (uint32_t i = 0; i < doodad_count; i++) {
        if (rst_checked_pace(catalog->context, catalog->path, i)) {
            catalog->context->free(catalog->context->user, building);
            return ROOST_CANCELLED;
        }
        doodads[i] = place_doodad(&chunks[MODD], i);
    }
    *result = building;
    return ROOST_OK;
}

roost_code rst_wmo_read(const rst_context *context, const rst_reader *file, rst_building **building)
{
    rst_chunk chunks[RST_WMO_ROOT_CHUNKS] = {0};
    rst_walk walk = {.context = context, .file = file, .tags = RST_WMO_ROOT_TAGS, .chunks = chunks};
    rst_catalog catalog = {.context = context, .path = file->path};
    *building = NULL;
    roost_code code = rst_wmo_walk_root(&walk);
    if (!code)
        code = rst_walk_load(&walk, MOHD);
    /* Counts come from the chunks' sizes: those in MOHD are wrong even in the game's own files. */
    for (uint32_t i = 0; !code && i < chunks[MODD].size / sizeof(modd_record); i++) {
        code = rst_checked_pace(context, file->path, i);
        if (!code)
            code = name_doodad(&catalog, chunks, i);
    }
    if (!code)
        code = assemble(&catalog, chunks, building);
    rst_catalog_close(&catalog);
    context->free(context->user, walk.payloads);
    return code;
}
