#include "listing.h"

#include "catalog.h"
#include "transform.h"

#include <roost/m2/checked.h>

#define MDDF_HAS_FILE_ID 0x40U
#define MODF_HAS_SCALE 0x4U
#define MODF_HAS_FILE_ID 0x8U
#define MODF_HAS_SET_LIST 0x80U
#define UNIT_SCALE 1024.0F

/* Both kinds of record start with this. Naming replaces `name` with a catalog index, or RST_LEFT_OUT. */
typedef struct record_start {
    uint32_t name, unique_id;
    float position[3], rotation[3];
} record_start;

typedef struct mddf_record {
    record_start start;
    uint16_t scale, flags;
} mddf_record;

typedef struct modf_record {
    record_start start;
    roost_box bounds;
    uint16_t flags, doodad_set, name_set, scale;
} modf_record;

_Static_assert(sizeof(mddf_record) == 36 && sizeof(modf_record) == 64, "records are copied from the file");

typedef struct record_kind {
    const char *tag;
    int records, names, name_offsets; /* chunks */
    size_t size, flags_offset;
    uint16_t file_id_flag;
} record_kind;

static const record_kind doodad_kind = {
    "MDDF",          RST_MDDF, RST_MMDX, RST_MMID, sizeof(mddf_record), offsetof(mddf_record, flags),
    MDDF_HAS_FILE_ID};
static const record_kind building_kind = {
    "MODF",          RST_MODF, RST_MWMO, RST_MWID, sizeof(modf_record), offsetof(modf_record, flags),
    MODF_HAS_FILE_ID};

typedef struct listing_builder {
    rst_catalog catalog;
    const rst_chunk *chunks;
    double origin;
    roost_listing counts;
} listing_builder;

static uint32_t record_count(const rst_chunk *chunks, const record_kind *kind)
{
    return (uint32_t)(chunks[kind->records].size / kind->size);
}

/* The flags that Legion and later added are often junk in older files, whose editors never cleared them. So
 * they count only in the _obj0 half of a split tile, and where the records can have no names. */
static uint16_t late_flags(const rst_chunk *chunks, const record_kind *kind, uint16_t stored)
{
    bool is_object_file = chunks[RST_MDDF].offset && !chunks[RST_MHDR].offset;
    return is_object_file || chunks[kind->names].size == 0 ? stored : 0;
}

/* The offset of a name, which is past the names if there is none. A map has one name and no offsets. */
static uint32_t name_offset(const rst_chunk *offsets, uint32_t name)
{
    if (!offsets->offset && name == 0)
        return 0;
    return name < offsets->size / 4 ? rst_chunk_u32(offsets, name) : UINT32_MAX;
}

static roost_code name_record(listing_builder *builder, const record_kind *kind, uint32_t number,
                              uint32_t *index)
{
    const uint8_t *bytes = builder->chunks[kind->records].data + number * kind->size;
    record_start record;
    uint16_t flags;
    memcpy(&record, bytes, sizeof record);
    memcpy(&flags, bytes + kind->flags_offset, sizeof flags);
    if (!rst_all_finite(record.position, 3) || !rst_all_finite(record.rotation, 3)) {
        rst_catalog_fault(&builder->catalog, kind->tag, number, "left out: it is not at a finite place");
        return ROOST_OK;
    }
    if (late_flags(builder->chunks, kind, flags) & kind->file_id_flag)
        return rst_catalog_add_file_id(&builder->catalog, record.name, index);
    uint32_t offset = name_offset(&builder->chunks[kind->name_offsets], record.name);
    if (offset < builder->chunks[kind->names].size)
        return rst_catalog_add_name(&builder->catalog, &builder->chunks[kind->names], offset, index);
    rst_catalog_fault(&builder->catalog, kind->tag, number, "left out: its name is not among the file's");
    return ROOST_OK;
}

static roost_code name_records(listing_builder *builder, const record_kind *kind, uint32_t *kept)
{
    const rst_chunk *records = &builder->chunks[kind->records];
    uint32_t count = record_count(builder->chunks, kind);
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < count; i++) {
        uint32_t index = RST_LEFT_OUT;
        code = rst_checked_pace(builder->catalog.context, builder->catalog.path, i);
        if (!code)
            code = name_record(builder, kind, i, &index);
        memcpy(records->data + i * kind->size, &index, sizeof index);
        *kept += index != RST_LEFT_OUT;
    }
    if (records->size % kind->size)
        rst_catalog_fault(&builder->catalog, kind->tag, count, "left out: the chunk ends within it");
    return code;
}

static roost_placement place(const record_start *record, float scale, double origin)
{
    return (roost_placement){
        .transform = rst_place_in_world(record->position, record->rotation, scale, origin),
        .identity = {.id = record->unique_id, .color = {255, 255, 255, 255}},
        .path_index = record->name,
    };
}

static roost_code place_doodads(const listing_builder *builder, roost_placement *out)
{
    for (uint32_t i = 0; i < record_count(builder->chunks, &doodad_kind); i++) {
        if (rst_checked_pace(builder->catalog.context, builder->catalog.path, i))
            return ROOST_CANCELLED;
        mddf_record record;
        memcpy(&record, builder->chunks[RST_MDDF].data + i * sizeof record, sizeof record);
        if (record.start.name == RST_LEFT_OUT)
            continue;
        *out = place(&record.start, (float)record.scale / UNIT_SCALE, builder->origin);
        out->identity.origin = ROOST_ORIGIN_DOODAD;
        out++->identity.flags = record.flags;
    }
    return ROOST_OK;
}

/* Late clients give a building a list of sets. A placement has room for one beside set 0: the first. */
static uint16_t first_listed_set(listing_builder *builder, uint32_t number, size_t list)
{
    const rst_chunk *ranges = &builder->chunks[RST_MWDR];
    const rst_chunk *sets = &builder->chunks[RST_MWDS];
    uint32_t first = list < ranges->size / 8 ? rst_chunk_u32(ranges, 2 * list) : UINT32_MAX;
    uint32_t last = list < ranges->size / 8 ? rst_chunk_u32(ranges, 2 * list + 1) : UINT32_MAX;
    if (first > last || last >= sets->size / 2) {
        rst_catalog_fault(&builder->catalog, "MODF", number, "its list of doodad sets is not in MWDS");
        return 0;
    }
    uint16_t set;
    memcpy(&set, sets->data + sizeof set * first, sizeof set);
    if (set == 0 && first < last)
        memcpy(&set, sets->data + sizeof set * ++first, sizeof set);
    if (first < last)
        rst_catalog_fault(&builder->catalog, "MODF", number, "only the first of its doodad sets is shown");
    return set;
}

static roost_code place_buildings(listing_builder *builder, roost_placement *out, roost_box *bounds)
{
    for (uint32_t i = 0; i < record_count(builder->chunks, &building_kind); i++) {
        if (rst_checked_pace(builder->catalog.context, builder->catalog.path, i))
            return ROOST_CANCELLED;
        modf_record record;
        memcpy(&record, builder->chunks[RST_MODF].data + i * sizeof record, sizeof record);
        if (record.start.name == RST_LEFT_OUT)
            continue;
        uint16_t flags = late_flags(builder->chunks, &building_kind, record.flags);
        bool is_scaled = flags & MODF_HAS_SCALE && record.scale;
        *out = place(&record.start, is_scaled ? (float)record.scale / UNIT_SCALE : 1, builder->origin);
        out->path_index -= builder->counts.model_path_count;
        out->identity.origin = ROOST_ORIGIN_BUILDING;
        out->identity.flags = record.flags;
        out->identity.doodad_set =
            flags & MODF_HAS_SET_LIST ? first_listed_set(builder, i, record.doodad_set) : record.doodad_set;
        bool has_box = rst_all_finite(record.bounds.min, 3) && rst_all_finite(record.bounds.max, 3);
        if (!has_box)
            rst_catalog_fault(&builder->catalog, "MODF", i, "its box is not finite");
        *bounds++ = has_box ? rst_box_in_world(&record.bounds, builder->origin) : rst_box_at(&out->transform);
        out++;
    }
    return ROOST_OK;
}

static roost_code assemble(listing_builder *builder, size_t header_size, roost_listing **result)
{
    const rst_context *context = builder->catalog.context;
    const roost_listing *counts = &builder->counts;
    size_t arrays_size = (counts->placement_count + counts->building_count) * sizeof(roost_placement) +
                         counts->building_count * sizeof(roost_box);
    roost_listing *listing =
        rst_checked_alloc(context, builder->catalog.path,
                          header_size + arrays_size + rst_catalog_export_size(&builder->catalog));
    if (!listing)
        return ROOST_NO_MEMORY;
    roost_placement *placements = (roost_placement *)((char *)listing + header_size);
    roost_placement *buildings = placements + counts->placement_count;
    roost_box *bounds = (roost_box *)(buildings + counts->building_count);
    *listing = *counts;
    listing->placements = placements;
    listing->buildings = buildings;
    listing->building_bounds = bounds;
    listing->model_paths = rst_catalog_export(&builder->catalog, bounds + counts->building_count);
    listing->building_paths = listing->model_paths + counts->model_path_count;

    roost_code code = place_doodads(builder, placements);
    if (!code)
        code = place_buildings(builder, buildings, bounds);
    if (code)
        context->free(context->user, listing);
    else
        *result = listing;
    return code;
}

static roost_code check_limits(const rst_walk *walk)
{
    const rst_chunk *chunks = walk->chunks;
    uint32_t records = record_count(chunks, &doodad_kind) + record_count(chunks, &building_kind);
    uint32_t names = chunks[RST_MMID].size / 4 + chunks[RST_MWID].size / 4;
    const char *path = walk->file->path;
    roost_code code = rst_check_count(walk->context, path, "placements", records, ROOST_MAX_PLACEMENTS);
    return code ? code : rst_check_count(walk->context, path, "model names", names, ROOST_MAX_TILE_MODELS);
}

roost_code rst_listing_build(rst_walk *walk, double origin, size_t header_size, roost_listing **listing)
{
    listing_builder builder = {
        {.context = walk->context, .path = walk->file->path}, walk->chunks, origin, {0}};
    roost_listing *counts = &builder.counts;
    roost_code code = check_limits(walk);
    if (!code)
        code = rst_walk_load(walk, RST_MHDR);
    if (!code)
        code = name_records(&builder, &doodad_kind, &counts->placement_count);
    counts->model_path_count = builder.catalog.count;
    builder.catalog.is_building = true;
    if (!code)
        code = name_records(&builder, &building_kind, &counts->building_count);
    counts->building_path_count = builder.catalog.count - counts->model_path_count;
    if (!code)
        code = assemble(&builder, header_size, listing);
    rst_catalog_close(&builder.catalog);
    walk->context->free(walk->context->user, walk->payloads);
    return code;
}
