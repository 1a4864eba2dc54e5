/* A tile's MH2O instances and MCLQ records, as patches for the liquid builder. */
#include "tile_file.h"

#include <roost/m2/checked.h>

#include <stdlib.h>

#define MCLQ_BYTES 804U
#define MCLQ_CORNERS 0x008U
#define MCLQ_CELLS 0x290U
#define MCLQ_DRY 0x8U
#define MCLQ_FIRST_FLAG 0x4U /* water; ocean, magma and slime follow, as their ids do */
#define MCLQ_KINDS 4U
#define FIRST_LIQUID_OBJECT 42U

typedef struct mh2o_header {
    uint32_t instances, count, attributes;
} mh2o_header;

typedef struct mh2o_instance {
    uint16_t id, format;
    float lowest, highest;
    uint8_t column, row, width, height;
    uint32_t cell_bits, vertices;
} mh2o_instance;

/* Whole arrays follow each other in this order. */
typedef struct vertex_format {
    uint32_t height_bytes, uv_bytes, depth_bytes;
} vertex_format;

static const vertex_format formats[] = {{4, 0, 1}, {4, 4, 0}, {0, 0, 1}, {4, 4, 1}};
#define FORMAT_COUNT (sizeof formats / sizeof *formats)

typedef struct water_reader {
    rst_tile_file file;
    mh2o_header headers[ROOST_TILE_CHUNKS]; /* checked; the count is 0 in one that was bad */
    rst_liquid_patch *patches;
    uint32_t patch_count;
    uint32_t *offsets; /* all that MH2O uses, sorted on first need; in the block of `patches` */
    uint32_t offset_count;
} water_reader;

static uint32_t corner_bytes(vertex_format format)
{
    return format.height_bytes + format.uv_bytes + format.depth_bytes;
}

static mh2o_instance instance_of(const water_reader *reader, uint32_t chunk, size_t index)
{
    mh2o_instance instance;
    memcpy(&instance, reader->file.mh2o.data + reader->headers[chunk].instances + index * sizeof instance,
           sizeof instance);
    return instance;
}

static roost_code read_headers(water_reader *reader)
{
    rst_tile_file *file = &reader->file;
    if (strcmp(file->cut_tag, "MH2O") == 0 || (file->mh2o.size && file->mh2o.size < sizeof reader->headers))
        return rst_fail(file->context->error, ROOST_CORRUPT, "%s: MH2O: it is cut off", file->path);
    if (!file->mh2o.size)
        return ROOST_OK;
    memcpy(reader->headers, file->mh2o.data, sizeof reader->headers);
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        mh2o_header *header = &reader->headers[i];
        if (!header->count)
            continue;
        if (!header->instances ||
            !rst_fits(file->mh2o.size, header->instances, header->count, sizeof(mh2o_instance))) {
            rst_tile_complain(file, "MH2O", i, "its liquids lie outside MH2O, and are left out");
            header->count = 0;
        } else if (header->count > ROOST_MAX_CHUNK_LIQUIDS) {
            return rst_fail(file->context->error, ROOST_OVER_LIMIT,
                            "%s: MH2O of chunk %u: %u liquids is over the limit of %u", file->path, i,
                            header->count, ROOST_MAX_CHUNK_LIQUIDS);
        }
    }
    return ROOST_OK;
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void sort_offsets(water_reader *reader)
{
    uint32_t *next = reader->offsets;
    for (uint32_t chunk = 0; chunk < ROOST_TILE_CHUNKS; chunk++) {
        const mh2o_header *header = &reader->headers[chunk];
        if (!header->count)
            continue;
        *next++ = header->instances;
        *next++ = header->attributes;
        for (uint32_t i = 0; i < header->count; i++) {
            mh2o_instance instance = instance_of(reader, chunk, i);
            *next++ = instance.cell_bits;
            *next++ = instance.vertices;
        }
    }
    reader->offset_count = (uint32_t)(next - reader->offsets);
    qsort(reader->offsets, reader->offset_count, sizeof *next, compare_offsets);
}

/* Only database tables name the format of a LiquidObject, so it is told from the room that its data has.
 * FORMAT_COUNT where none fits exactly: converted maps keep such ids but lose the data. */
static uint32_t guess_format(water_reader *reader, uint32_t offset, uint32_t corners)
{
    if (!reader->offset_count)
        sort_offsets(reader);
    uint32_t low = 0;
    for (uint32_t high = reader->offset_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (reader->offsets[middle] > offset)
            high = middle;
        else
            low = middle + 1;
    }
    uint32_t end =
        rst_min(low < reader->offset_count ? reader->offsets[low] : UINT32_MAX, reader->file.mh2o.size);
    uint32_t format = 0;
    while (format < FORMAT_COUNT && (uint64_t)offset + corners * corner_bytes(formats[format]) != end)
        format++;
    return format;
}

static void find_vertices(water_reader *reader, uint32_t chunk, mh2o_instance instance,
                          rst_liquid_patch *patch)
{
    uint32_t corners = (patch->width + 1) * (patch->height + 1);
    bool is_object = instance.format >= FIRST_LIQUID_OBJECT;
    uint32_t number = is_object ? guess_format(reader, instance.vertices, corners) : instance.format;
    if (number >= FORMAT_COUNT ||
        !rst_fits(reader->file.mh2o.size, instance.vertices, corners, corner_bytes(formats[number]))) {
        if (!is_object)
            rst_tile_complain(&reader->file, "MH2O", chunk,
                              "a liquid's vertices are cut off or of no known format, so it lies flat");
        return;
    }
    vertex_format format = formats[number];
    const uint8_t *heights = reader->file.mh2o.data + instance.vertices;
    const uint8_t *uvs = heights + (size_t)corners * format.height_bytes;
    const uint8_t *depths = uvs + (size_t)corners * format.uv_bytes;
    patch->heights = (rst_corner_values){format.height_bytes ? heights : NULL, 4};
    patch->uvs = (rst_corner_values){format.uv_bytes ? uvs : NULL, 4};
    patch->depths = (rst_corner_values){format.depth_bytes ? depths : NULL, 1};
    patch->full_depth = format.height_bytes ? RST_WATER_FULL_DEPTH : RST_OCEAN_FULL_DEPTH;
}

/* A whole chunk, flat. */
static rst_liquid_patch chunk_patch(const rst_tile_file *file, uint32_t chunk, uint32_t id, float level)
{
    return (rst_liquid_patch){
        .id = id,
        .first_column = (int32_t)(file->col * RST_TILE_CELLS + chunk % RST_TILE_SIDE * RST_CHUNK_SIDE) -
                        RST_HALF_MAP_CELLS,
        .first_row = (int32_t)(file->row * RST_TILE_CELLS + chunk / RST_TILE_SIDE * RST_CHUNK_SIDE) -
                     RST_HALF_MAP_CELLS,
        .width = RST_CHUNK_SIDE,
        .height = RST_CHUNK_SIDE,
        .level = rst_is_tame(level) ? level : 0,
        .full_depth =
            rst_liquid_kind_of(id) == ROOST_LIQUID_OCEAN ? RST_OCEAN_FULL_DEPTH : RST_WATER_FULL_DEPTH,
    };
}

static void add_instance(water_reader *reader, uint32_t chunk, mh2o_instance instance)
{
    rst_tile_file *file = &reader->file;
    rst_liquid_patch patch = chunk_patch(file, chunk, instance.id, instance.lowest);
    patch.first_column += instance.column;
    patch.first_row += instance.row;
    patch.width = instance.width;
    patch.height = instance.height;
    if (instance.column + patch.width > RST_CHUNK_SIDE || instance.row + patch.height > RST_CHUNK_SIDE ||
        !rst_fits(file->mh2o.size, instance.cell_bits, (patch.width * patch.height + 7) / 8, 1)) {
        rst_tile_complain(file, "MH2O", chunk,
                          "a liquid's cells lie outside the chunk or MH2O, so it is left out");
        return;
    }
    patch.cell_bits = instance.cell_bits ? file->mh2o.data + instance.cell_bits : NULL;
    if (instance.vertices)
        find_vertices(reader, chunk, instance, &patch);
    reader->patches[reader->patch_count++] = patch;
}

/* How many records the chunk says that it has. */
static uint32_t count_records(const water_reader *reader, uint32_t chunk)
{
    const uint8_t *header = reader->file.mcnks[chunk].data;
    uint32_t size = header && !reader->file.is_split ? rst_u32(header + RST_MCNK_MCLQ_SIZE) : 0;
    return size > RST_CHUNK_HEAD && !reader->headers[chunk].count
               ? rst_min((size - RST_CHUNK_HEAD) / MCLQ_BYTES, MCLQ_KINDS)
               : 0;
}

/* There is a record for each of the chunk's liquid flags; without a flag, the first wet cell tells. */
static uint32_t take_record_id(uint32_t *flags, const uint8_t *cells)
{
    static const uint8_t by_cell_type[8] = {1, 2, 1, 4, 1, 1, 3, 1};
    for (uint32_t kind = 0; kind < MCLQ_KINDS; kind++) {
        if (*flags & MCLQ_FIRST_FLAG << kind) {
            *flags &= ~(MCLQ_FIRST_FLAG << kind);
            return kind + 1;
        }
    }
    uint32_t cell = 0;
    while (cell + 1 < RST_CHUNK_SIDE * RST_CHUNK_SIDE && cells[cell] & MCLQ_DRY)
        cell++;
    return by_cell_type[cells[cell] & 7];
}

static void add_records(water_reader *reader, uint32_t chunk, uint32_t count)
{
    rst_view mcnk = reader->file.mcnks[chunk];
    rst_view records = rst_mcnk_part(mcnk, RST_MCNK_MCLQ, "MCLQ");
    uint32_t flags = rst_u32(mcnk.data + RST_MCNK_FLAGS);
    if (records.size / MCLQ_BYTES < count)
        rst_tile_complain(&reader->file, "MCLQ", chunk,
                          "it is missing or cut off, so its liquid is left out");
    for (size_t i = 0; i < rst_min(count, records.size / MCLQ_BYTES); i++) {
        const uint8_t *record = records.data + i * MCLQ_BYTES;
        rst_liquid_patch patch =
            chunk_patch(&reader->file, chunk, take_record_id(&flags, record + MCLQ_CELLS), rst_f32(record));
        rst_corner_values first_bytes = {record + MCLQ_CORNERS, 8};
        patch.heights = (rst_corner_values){first_bytes.data + 4, 8};
        if (rst_liquid_kind_of(patch.id) == ROOST_LIQUID_MAGMA)
            patch.uvs = first_bytes;
        else
            patch.depths = first_bytes;
        patch.cell_bytes = record + MCLQ_CELLS;
        patch.dry_mask = MCLQ_DRY;
        reader->patches[reader->patch_count++] = patch;
    }
}

static roost_code read_patches(water_reader *reader, const rst_tile_files *files)
{
    size_t most = 0;
    for (uint32_t chunk = 0; chunk < ROOST_TILE_CHUNKS; chunk++)
        most += reader->headers[chunk].count + count_records(reader, chunk);
    if (!most)
        return ROOST_OK;
    roost_code code = rst_tile_file_locate(&reader->file, files);
    if (code)
        return code;
    /* An instance has two offsets, and so has its chunk. */
    reader->patches = rst_checked_alloc(reader->file.context, files->path,
                                        most * (sizeof *reader->patches + 4 * sizeof *reader->offsets));
    if (!reader->patches)
        return ROOST_NO_MEMORY;
    reader->offsets = (uint32_t *)(reader->patches + most);
    for (uint32_t chunk = 0; chunk < ROOST_TILE_CHUNKS; chunk++) {
        for (uint32_t i = 0; i < reader->headers[chunk].count; i++)
            add_instance(reader, chunk, instance_of(reader, chunk, i));
        uint32_t records = count_records(reader, chunk);
        if (records)
            add_records(reader, chunk, records);
    }
    return rst_checked_proceed(reader->file.context, files->path);
}

roost_code rst_water_build(const rst_context *context, const rst_tile_files *files,
                           const rst_liquid_options *options, roost_liquid **liquid, roost_mesh **mesh)
{
    /* From the map's centre, so that positions are those of rst_grid_line. */
    static const rst_liquid_grid grid = {.column_step = {0, -RST_CELL_YARDS},
                                         .row_step = {-RST_CELL_YARDS, 0}};
    water_reader reader = {0};
    *liquid = NULL;
    *mesh = NULL;
    roost_code code = rst_tile_file_open(&reader.file, context, files->path, files->root, true);
    if (!code)
        code = read_headers(&reader);
    if (!code)
        code = read_patches(&reader, files);
    if (!code)
        code = rst_liquid_build(context, files->path, &grid, reader.patches, reader.patch_count, options,
                                liquid, mesh);
    context->free(context->user, reader.patches);
    return code;
}
