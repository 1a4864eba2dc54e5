/* Interleaves a group's arrays into vertices, which is where its build spends most of its time. */
#include "group.h"

#include "../../mesh/mesh.h"

/* One bad float sends only its own piece down the slow path. */
#define PIECE 512U
#define UV_SIZE 8U
#define AT(field) offsetof(roost_building_vertex, field)

_Static_assert(AT(normal) == 12 && AT(blend) == 15 && AT(color) == 16 && sizeof(roost_building_vertex) == 28,
               "the fast path writes words");

#define ATTRIBUTES(second_set, third_set)                                                                    \
    {                                                                                                        \
        {ROOST_ATTRIBUTE_POSITION, ROOST_COMPONENT_FLOAT, 3, AT(position)},                                  \
            {ROOST_ATTRIBUTE_NORMAL, ROOST_COMPONENT_SNORM8, 3, AT(normal)},                                 \
            {ROOST_ATTRIBUTE_BLEND, ROOST_COMPONENT_UNORM8, 1, AT(blend)},                                   \
            {ROOST_ATTRIBUTE_COLOR, ROOST_COMPONENT_UNORM8, 4, AT(color)},                                   \
            {ROOST_ATTRIBUTE_UV0, ROOST_COMPONENT_FLOAT, 2, AT(uv)},                                         \
            {ROOST_ATTRIBUTE_UV1, ROOST_COMPONENT_FLOAT, 2, AT(uv) + (size_t)UV_SIZE * (second_set)},        \
            {ROOST_ATTRIBUTE_UV2, ROOST_COMPONENT_FLOAT, 2, AT(uv) + (size_t)UV_SIZE * (third_set)},         \
    }

static const roost_attribute attributes[RST_UV_SETS][7] = {ATTRIBUTES(0, 0), ATTRIBUTES(1, 0),
                                                           ATTRIBUTES(1, 2)};

/* A run of vertices. Only `blend_colors` may be NULL. */
typedef struct piece {
    uint8_t *out;
    const uint8_t *positions, *normals, *uvs[RST_UV_SETS], *blend_colors;
    const uint32_t *colors;
    uint32_t count, uv_count;
    roost_up_axis up_axis;
} piece;

RST_INLINE size_t stride_for(uint32_t uv_count)
{
    return AT(uv) + (size_t)UV_SIZE * uv_count;
}

/* Zeroes floats that are not tame. False if a position had one. */
static bool write_with_care(const piece *run, size_t first)
{
    bool is_sound = true;
    for (size_t i = first; i < run->count; i++) {
        uint8_t *out = run->out + i * stride_for(run->uv_count);
        roost_building_vertex *vertex = (roost_building_vertex *)out;
        is_sound &= rst_is_tame4(rst_load3(run->positions + 12 * i));
        rst_store3(vertex->position, rst_wmo_point(run->positions + 12 * i, run->up_axis));
        float normal[3];
        rst_store3(normal, rst_scale4(rst_wmo_point(run->normals + 12 * i, run->up_axis), 127));
        for (int axis = 0; axis < 3; axis++) {
            float value = normal[axis] < -128 ? -128 : normal[axis] > 127 ? 127 : normal[axis];
            vertex->normal[axis] = (int8_t)lrintf(value);
        }
        vertex->blend = run->blend_colors ? run->blend_colors[4 * i + 3] : UINT8_MAX;
        memcpy(vertex->color, &run->colors[i], 4);
        for (size_t set = 0; set < run->uv_count; set++) {
            const uint8_t *uv = run->uvs[set] + UV_SIZE * i;
            memcpy(out + AT(uv) + UV_SIZE * set, (float[]){rst_tame_f32(uv), rst_tame_f32(uv + 4)}, UV_SIZE);
        }
    }
    return is_sound;
}

RST_INLINE rst_f4 load_vector(const uint8_t *at, bool is_y_up)
{
    rst_f4 value = rst_load4(at);
    return is_y_up ? rst_flip_by(RST_SWIZZLE(value, 0, 2, 1, 3), (rst_f4){1, 1, -1, 1}) : value;
}

/* The normals of four vertices as bytes, each with its blend value. */
RST_INLINE rst_bits pack_normals(const piece *run, size_t i, bool is_y_up)
{
    rst_bits scaled[4];
    RST_UNROLL(4)
    for (size_t j = 0; j < 4; j++)
        scaled[j] = rst_round_to_i32(rst_scale4(load_vector(run->normals + 12 * (i + j), is_y_up), 127));
    rst_bits bytes = rst_narrow_to_i8(scaled[0], scaled[1], scaled[2], scaled[3]);
    rst_bits blends = run->blend_colors ? rst_load_bits(run->blend_colors + 4 * i) : rst_splat32(UINT32_MAX);
    return rst_select(rst_splat32(0xFFFFFF), bytes, blends);
}

/* Writes fours of vertices, reading one float past each, and returns how many vertices that was: 0 if a
 * float was not tame. */
RST_INLINE size_t write_fours(piece run, size_t count, uint32_t uv_count, bool is_y_up)
{
    const size_t stride = stride_for(uv_count);
    rst_bits sizes = rst_splat32(0);
    for (size_t i = 0; i < count; i += 4) {
        uint8_t *out = run.out + i * stride;
        rst_bits normals = pack_normals(&run, i, is_y_up);
        rst_bits colors = rst_load_bits(run.colors + i);
        const rst_f4 words[2] = {rst_floats_of(rst_zip_low32(normals, colors)),
                                 rst_floats_of(rst_zip_high32(normals, colors))};
        RST_UNROLL(2)
        for (size_t pair = 0; pair < 2; pair++, out += 2 * stride) {
            size_t vertex = i + 2 * pair;
            rst_f4 positions[2] = {load_vector(run.positions + 12 * vertex, is_y_up),
                                   load_vector(run.positions + 12 * vertex + 12, is_y_up)};
            rst_f4 uvs = rst_load4(run.uvs[0] + UV_SIZE * vertex);
            sizes =
                rst_with_sizes(rst_with_sizes(sizes, rst_bits_of(positions[0])), rst_bits_of(positions[1]));
            sizes = rst_with_sizes(sizes, rst_bits_of(uvs));
            rst_store4(out, positions[0]);
            rst_store4(out + AT(normal), RST_MIX(words[pair], uvs, 0, 1, 0, 1));
            rst_store4(out + stride, positions[1]);
            rst_store4(out + stride + AT(normal), RST_MIX(words[pair], uvs, 2, 3, 2, 3));
            RST_UNROLL(2)
            for (size_t set = 1; set < uv_count; set++) {
                uvs = rst_load4(run.uvs[set] + UV_SIZE * vertex);
                sizes = rst_with_sizes(sizes, rst_bits_of(uvs));
                memcpy(out + AT(uv) + UV_SIZE * set, &uvs, UV_SIZE);
                memcpy(out + stride + AT(uv) + UV_SIZE * set, (char *)&uvs + UV_SIZE, UV_SIZE);
            }
        }
    }
    return rst_are_sizes_tame(sizes) ? count : 0;
}

RST_INLINE size_t write_fours_with(const piece *run, size_t count, uint32_t uv_count)
{
    if (run->up_axis == ROOST_UP_Y)
        return write_fours(*run, count, uv_count, true);
    return write_fours(*run, count, uv_count, false);
}

/* Returns how many vertices from the start it wrote. */
static size_t write_quickly(const piece *run, bool is_last)
{
    size_t count = (run->count - is_last) & ~3U;
    if (run->uv_count == 1)
        return write_fours_with(run, count, 1);
    return run->uv_count == 2 ? write_fours_with(run, count, 2) : write_fours_with(run, count, 3);
}

static const uint8_t *values_from(const uint8_t *values, size_t first, size_t size)
{
    static const uint8_t zeros[12 * (PIECE + 1)];
    return values ? values + first * size : zeros;
}

roost_code rst_read_group_vertices(rst_group_reader *reader, uint32_t index_count)
{
    const rst_mesh_format format = {ROOST_MESH_BUILDING, (uint32_t)stride_for(reader->uv_count),
                                    attributes[reader->uv_count - 1],
                                    sizeof *attributes / sizeof **attributes};
    roost_mesh *mesh =
        rst_mesh_alloc(reader->context, reader->path, &format, reader->vertex_count, index_count);
    if (!mesh)
        return ROOST_NO_MEMORY;
    reader->meshes.walls = mesh;
    uint32_t colors[PIECE];
    piece run = {.colors = colors, .uv_count = reader->uv_count, .up_axis = reader->root->options.up_axis};
    bool is_sound = true;
    roost_code code = ROOST_OK;
    for (uint32_t first = 0; !code && first < reader->vertex_count; first += run.count) {
        uint32_t end =
            first < reader->transition_vertices ? reader->transition_vertices : reader->vertex_count;
        run.count = rst_min(end - first, PIECE);
        run.out = (uint8_t *)mesh->vertex_data + (size_t)first * format.stride;
        run.positions = values_from(reader->positions, first, 12);
        run.normals = values_from(reader->normals, first, 12);
        for (uint32_t set = 0; set < RST_UV_SETS; set++)
            run.uvs[set] = values_from(reader->uvs[set], first, UV_SIZE);
        run.blend_colors = reader->blend_colors ? reader->blend_colors + (size_t)4 * first : NULL;
        rst_read_group_light(reader, first, run.count, colors);
        size_t written = write_quickly(&run, first + run.count == reader->vertex_count);
        is_sound &= write_with_care(&run, written);
        code = rst_group_spend(reader, 20 * run.count - 16 * (uint32_t)written);
    }
    if (!is_sound)
        rst_warn(reader->context, ROOST_CORRUPT,
                 "%s: MOVT: some positions are NaN or huge, and were set to 0", reader->path);
    return code;
}
