/* The vertices, indices and bounds of a tile's ground. */
#include "terrain.h"

#include "../simd/simd.h"
#include "../world/transform.h"

#include <roost/m2/checked.h>

#define PADDED_VERTICES 148U /* a multiple of 4 */
#define CHUNK_CELLS (RST_CHUNK_SIDE * RST_CHUNK_SIDE)
#define CHUNK_INDICES (CHUNK_CELLS * RST_CELL_INDICES)
#define CHUNKS_BETWEEN_TURNS 64U

/* Each chunk adds its heights to a base of its own, so a point that two share comes out twice, a rounding
 * apart. Steps past this many yards are the map's own, and stay. */
#define WELD_YARDS (1.0F / 64)

#define NEUTRAL_COLOR 0xFF7F7F7FU
#define UP_NORMAL 0x7F0000U

static const roost_attribute attributes[] = {
    {ROOST_ATTRIBUTE_POSITION, ROOST_COMPONENT_FLOAT, 3, offsetof(roost_terrain_vertex, position)},
    {ROOST_ATTRIBUTE_NORMAL, ROOST_COMPONENT_SNORM8, 3, offsetof(roost_terrain_vertex, normal)},
    {ROOST_ATTRIBUTE_CHUNK, ROOST_COMPONENT_UINT8, 1, offsetof(roost_terrain_vertex, chunk)},
    {ROOST_ATTRIBUTE_COLOR, ROOST_COMPONENT_UNORM8, 4, offsetof(roost_terrain_vertex, color)},
};
static const rst_mesh_format mesh_format =
    RST_MESH_FORMAT(ROOST_MESH_TERRAIN, roost_terrain_vertex, attributes);

/* One chunk's vertices, as an array for each attribute. */
typedef struct chunk_arrays {
    float heights[PADDED_VERTICES];
    uint32_t normals[PADDED_VERTICES]; /* with the chunk's index */
    uint32_t colors[PADDED_VERTICES];
} chunk_arrays;

typedef struct mesh_writer {
    rst_terrain_builder *builder;
    roost_terrain_vertex *vertices; /* NULL when all is holes */
    float spare_height;             /* for damaged chunks, so that they do not stretch the bounds */
    float south_edges[RST_TILE_SIDE][RST_CHUNK_SIDE + 1]; /* of the latest chunk in each column */
    float east_edge[RST_CHUNK_SIDE + 1];                  /* of the latest chunk */
} mesh_writer;

static void read_heights(const mesh_writer *writer, uint32_t index, float *heights)
{
    const rst_chunk_source *source = &writer->builder->sources[index];
    if (!source->heights) {
        for (uint32_t i = 0; i < ROOST_CHUNK_VERTICES; i++)
            heights[i] = writer->spare_height;
        return;
    }
    bool are_tame = true;
    for (size_t i = 0; i < ROOST_CHUNK_VERTICES; i += 4) {
        size_t at = rst_min((uint32_t)i, ROOST_CHUNK_VERTICES - 4);
        rst_f4 four = rst_add4(rst_load4(source->heights + 4 * at), rst_splat4(source->base_height));
        are_tame &= rst_is_tame4(four);
        rst_store4(heights + at, four);
    }
    if (are_tame)
        return;
    rst_tile_complain(&writer->builder->root, "MCVT", index,
                      "some heights are NaN or huge, and were set to its base");
    for (uint32_t i = 0; i < ROOST_CHUNK_VERTICES; i++)
        heights[i] = rst_is_tame(heights[i]) ? heights[i] : source->base_height;
}

static void weld(float *height, float neighbor)
{
    *height = fabsf(*height - neighbor) < WELD_YARDS ? neighbor : *height;
}

static void weld_edges(mesh_writer *writer, uint32_t index, float *heights)
{
    const rst_chunk_source *source = &writer->builder->sources[index];
    bool has_west = index % RST_TILE_SIDE && source[-1].heights;
    bool has_north = index >= RST_TILE_SIDE && (source - RST_TILE_SIDE)->heights;
    float *south_edge = writer->south_edges[index % RST_TILE_SIDE];
    for (size_t i = 0; has_west && i <= RST_CHUNK_SIDE; i++)
        weld(&heights[i * RST_VERTEX_ROW], writer->east_edge[i]);
    for (size_t i = 0; has_north && i <= RST_CHUNK_SIDE; i++)
        weld(&heights[i], south_edge[i]);
    for (size_t i = 0; i <= RST_CHUNK_SIDE; i++) {
        writer->east_edge[i] = heights[i * RST_VERTEX_ROW + RST_CHUNK_SIDE];
        south_edge[i] = heights[RST_CHUNK_SIDE * RST_VERTEX_ROW + i];
    }
}

static void read_normals(const uint8_t *stored, uint32_t index, bool is_y_up, uint32_t *normals)
{
    const size_t last = ROOST_CHUNK_VERTICES - 1;
    memset(normals, 0, PADDED_VERTICES * sizeof *normals);
    if (stored) {
        for (size_t i = 0; i < last; i++)
            normals[i] = rst_u32(stored + 3 * i);
        normals[last] = rst_u32(stored + 3 * last - 1) >> 8;
    }
    for (size_t i = 0; i < PADDED_VERTICES; i += 4) {
        rst_bits four = rst_mask32(rst_load_bits(normals + i), 0xFFFFFF);
        /* A shader could not normalise one of no length. */
        four = rst_or(four, rst_mask32(rst_equal32(four, rst_splat32(0)), UP_NORMAL));
        if (is_y_up) {
            rst_bits yz = rst_right32(four, 8);
            rst_bits y = rst_mask32(yz, 0xFF);
            /* -128 becomes 127. */
            rst_bits minus_y = rst_mask32(rst_sub32(rst_equal32(y, rst_splat32(0x80)), y), 0xFF);
            four = rst_or(rst_or(rst_mask32(four, 0xFF), rst_mask32(yz, 0xFF00)), rst_left32(minus_y, 16));
        }
        rst_store_bits(normals + i, rst_or(four, rst_splat32(index << 24)));
    }
}

/* Editors leave colours of all zeros where they mean none. */
static void read_colors(const uint8_t *stored, uint32_t *colors)
{
    rst_bits any = rst_splat32(0);
    for (size_t i = 0; stored && i < ROOST_CHUNK_VERTICES; i += 4) {
        size_t at = rst_min((uint32_t)i, ROOST_CHUNK_VERTICES - 4);
        rst_bits bgra = rst_load_bits(stored + 4 * at);
        any = rst_or(any, bgra);
        rst_store_bits(colors + at, rst_or(rst_swap_red_blue(bgra), rst_splat32(0xFF000000)));
    }
    if (rst_is_zero(rst_mask32(any, 0xFFFFFF)))
        for (uint32_t i = 0; i < PADDED_VERTICES; i++)
            colors[i] = NEUTRAL_COLOR;
}

/* `south` and `east` are the chunk's corner, in cells of the map. */
RST_INLINE void write_vertices(roost_terrain_vertex *vertex, const chunk_arrays *arrays, uint32_t south,
                               uint32_t east, bool is_y_up)
{
    float across[RST_VERTEX_ROW]; /* a row's corners, then its centres */
    for (uint32_t i = 0; i < RST_VERTEX_ROW; i++) {
        float y = rst_grid_line(2 * east + 2 * i % RST_VERTEX_ROW);
        across[i] = is_y_up ? -y : y;
    }
    for (uint32_t line = 0, i = 0; line < RST_VERTEX_ROW; line++) {
        float x = rst_grid_line(2 * south + line);
        const float *ys = across + line % 2 * (RST_CHUNK_SIDE + 1);
        for (uint32_t end = i + RST_CHUNK_SIDE + 1 - line % 2; i < end; i++, vertex++, ys++) {
            vertex->position[0] = x;
            vertex->position[is_y_up ? 2 : 1] = *ys;
            vertex->position[is_y_up ? 1 : 2] = arrays->heights[i];
            memcpy((char *)vertex + offsetof(roost_terrain_vertex, normal), &arrays->normals[i], 4);
            memcpy(vertex->color, &arrays->colors[i], 4);
        }
    }
}

static void write_chunk(mesh_writer *writer, uint32_t index)
{
    rst_terrain *terrain = writer->builder->terrain;
    const rst_chunk_source *source = &writer->builder->sources[index];
    uint32_t south = terrain->shown.row * RST_TILE_CELLS + index / RST_TILE_SIDE * RST_CHUNK_SIDE;
    uint32_t east = terrain->shown.col * RST_TILE_CELLS + index % RST_TILE_SIDE * RST_CHUNK_SIDE;
    size_t first = (size_t)index * ROOST_CHUNK_VERTICES;
    chunk_arrays arrays;
    read_heights(writer, index, arrays.heights);
    weld_edges(writer, index, arrays.heights);
    if (terrain->heights)
        memcpy(terrain->heights + first, arrays.heights, ROOST_CHUNK_VERTICES * sizeof(float));

    rst_f4 low = rst_load4(arrays.heights + ROOST_CHUNK_VERTICES - 4);
    rst_f4 high = low;
    for (size_t i = 0; i + 4 < ROOST_CHUNK_VERTICES; i += 4) {
        low = rst_min4(low, rst_load4(arrays.heights + i));
        high = rst_max4(high, rst_load4(arrays.heights + i));
    }
    low = rst_min4(low, RST_SWIZZLE(low, 2, 3, 0, 1));
    high = rst_max4(high, RST_SWIZZLE(high, 2, 3, 0, 1));
    terrain->chunks[index].bounds =
        rst_grid_box(south, east, RST_CHUNK_SIDE, rst_lane(rst_min4(low, RST_LANE(low, 1)), 0),
                     rst_lane(rst_max4(high, RST_LANE(high, 1)), 0), terrain->up_axis);
    if (!writer->vertices)
        return;
    read_normals(source->normals, index, terrain->up_axis == ROOST_UP_Y, arrays.normals);
    read_colors(source->colors, arrays.colors);
    if (terrain->up_axis == ROOST_UP_Y)
        write_vertices(writer->vertices + first, &arrays, south, east, true);
    else
        write_vertices(writer->vertices + first, &arrays, south, east, false);
}

/* `whole` is the indices of chunk 0, were it without holes. */
static void write_indices(uint16_t *out, const uint16_t *whole, uint32_t index, uint64_t holes)
{
    uint16_t first = (uint16_t)(index * ROOST_CHUNK_VERTICES);
    for (size_t i = 0; !holes && i < CHUNK_INDICES; i += 8)
        rst_store_bits(out + i, rst_add16(rst_load_bits(whole + i), rst_splat16(first)));
    for (size_t cell = 0; holes && cell < CHUNK_CELLS; cell++)
        for (size_t i = 0; !(holes >> cell & 1) && i < RST_CELL_INDICES; i++)
            *out++ = (uint16_t)(whole[cell * RST_CELL_INDICES + i] + first);
}

/* Lays the chunks out draw by draw. */
static void write_draws(const rst_terrain_builder *builder)
{
    rst_terrain *terrain = builder->terrain;
    roost_terrain_draw *draws = (roost_terrain_draw *)terrain->shown.draws;
    uint16_t whole[CHUNK_INDICES];
    for (uint32_t cell = 0; cell < CHUNK_CELLS; cell++)
        rst_write_cell(whole + (size_t)cell * RST_CELL_INDICES,
                       rst_chunk_cell(cell / RST_CHUNK_SIDE, cell % RST_CHUNK_SIDE),
                       builder->options->winding);
    for (uint32_t i = 0, indices = 0, chunks = 0; i < builder->draw_count; i++) {
        draws[i] = builder->draws[i];
        draws[i].first_index = indices;
        draws[i].first_chunk = chunks;
        indices += draws[i].index_count;
        chunks += draws[i].chunk_count;
        draws[i].index_count = draws[i].chunk_count = 0;
    }
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        roost_terrain_chunk *chunk = &terrain->chunks[i];
        roost_terrain_draw *draw = &draws[builder->draw_of_chunk[i]];
        if (!draw->chunk_count)
            draw->bounds = chunk->bounds;
        rst_box_enclose(&draw->bounds, &chunk->bounds);
        terrain->chunk_order[draw->first_chunk + draw->chunk_count++] = (uint8_t)i;
        chunk->first_index = draw->first_index + draw->index_count;
        draw->index_count += chunk->index_count;
        if (builder->mesh)
            write_indices((uint16_t *)builder->mesh->indices + chunk->first_index, whole, i, chunk->holes);
    }
    terrain->shown.bounds = draws[0].bounds;
    for (uint32_t i = 1; i < builder->draw_count; i++)
        rst_box_enclose(&terrain->shown.bounds, &draws[i].bounds);
}

roost_code rst_build_terrain_mesh(rst_terrain_builder *builder)
{
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < builder->draw_count; i++)
        index_count += builder->draws[i].index_count;
    builder->terrain->shown.triangle_count = index_count / 3;
    mesh_writer writer = {.builder = builder};
    if (index_count) {
        builder->mesh = rst_mesh_alloc(builder->context, builder->root.path, &mesh_format,
                                       ROOST_TILE_CHUNKS * ROOST_CHUNK_VERTICES, index_count);
        if (!builder->mesh)
            return ROOST_NO_MEMORY;
        writer.vertices = (roost_terrain_vertex *)builder->mesh->vertex_data;
    }
    const rst_chunk_source *sound = builder->sources;
    while (!sound->heights)
        sound++;
    writer.spare_height = sound->base_height + rst_tame_f32(sound->heights);
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        write_chunk(&writer, i);
        if ((i + 1) % CHUNKS_BETWEEN_TURNS == 0 && rst_checked_proceed(builder->context, builder->root.path))
            return ROOST_CANCELLED;
    }
    write_draws(builder);
    return ROOST_OK;
}
