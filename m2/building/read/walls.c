/* A group's draws, its indices, and the bounds of each draw. */
#include "group.h"

#include "../../mesh/mesh.h"

#define INDEX_PIECE 12288U /* a multiple of 3 */
#define VERTEX_PIECE 16384U
#define HAS_WIDE_MATERIAL 0x2U

typedef struct vertex_range {
    uint32_t first, last;
} vertex_range;

/* Returns where the last draw's indices end. Those after it only collide. */
static uint32_t read_draws(rst_group_reader *reader)
{
    roost_building_group *shown = &reader->group->shown;
    uint32_t transitions = rst_u16(reader->header + 0x28);
    /* The file's own classes are no guide: many exterior groups file their batches as interior. */
    roost_lighting lighting = rst_is_lit_outdoors(shown) ? ROOST_LIGHTING_OUTDOORS : ROOST_LIGHTING_INDOORS;
    uint32_t end = 0;
    bool has_warned = false;
    for (uint32_t i = 0; i < reader->batches.size / RST_MOBA_SIZE; i++) {
        const uint8_t *batch = reader->batches.data + (size_t)i * RST_MOBA_SIZE;
        roost_building_draw draw = {.first_index = rst_u32(batch + 0x0C),
                                    .index_count = rst_u16(batch + 0x10) / 3U * 3U,
                                    .material =
                                        batch[0x16] & HAS_WIDE_MATERIAL ? rst_u16(batch + 0x0A) : batch[0x17],
                                    .lighting = i < transitions ? ROOST_LIGHTING_TRANSITION : lighting};
        if (i < transitions)
            reader->transition_vertices = rst_min(rst_u16(batch + 0x14) + 1U, reader->vertex_count);
        bool has_triangles =
            draw.first_index % 3 == 0 && rst_fits(reader->index_count, draw.first_index, draw.index_count, 1);
        if (!has_triangles || draw.material >= reader->root->outline.material_count) {
            if (!has_warned)
                rst_warn(reader->context, ROOST_CORRUPT, "%s: MOBA[%u]: left out: its %s", reader->path, i,
                         has_triangles ? "material is not among the root's"
                                       : "triangles are not among the file's");
            has_warned = true;
        } else if (draw.index_count) {
            reader->draws[shown->draw_count++] = draw;
            shown->triangle_count += draw.index_count / 3;
            end = draw.first_index + draw.index_count > end ? draw.first_index + draw.index_count : end;
        }
    }
    return end;
}

/* Returns the largest. */
static uint32_t copy_indices(const rst_group_reader *reader, uint32_t first, uint32_t count)
{
    const roost_mesh *mesh = reader->meshes.walls;
    if (reader->index_size == 2 && mesh->indices)
        return rst_copy_indices((uint16_t *)mesh->indices + first, reader->indices + (size_t)2 * first,
                                count);
    uint32_t largest = 0;
    for (uint32_t i = first; i < first + count; i++) {
        uint32_t index = rst_stored_index(reader->indices, reader->index_size, i);
        rst_mesh_set_index(mesh, i, index);
        largest = index > largest ? index : largest;
    }
    return largest;
}

static roost_code read_indices(rst_group_reader *reader)
{
    const roost_mesh mesh = *reader->meshes.walls;
    bool is_reversed = reader->root->options.winding == ROOST_WINDING_CW;
    roost_code code = ROOST_OK;
    for (uint32_t first = 0; !code && first < mesh.index_count; first += INDEX_PIECE) {
        uint32_t count = rst_min(mesh.index_count - first, INDEX_PIECE);
        uint32_t largest = copy_indices(reader, first, count);
        if (largest >= reader->vertex_count)
            return rst_fail_index(reader, largest);
        for (uint32_t i = first; is_reversed && i < first + count; i += 3) {
            uint32_t second = rst_mesh_index(&mesh, i + 1);
            rst_mesh_set_index(&mesh, i + 1, rst_mesh_index(&mesh, i + 2));
            rst_mesh_set_index(&mesh, i + 2, second);
        }
        code = rst_group_spend(reader, is_reversed || reader->index_size > 2 ? count : count / 8);
    }
    return code;
}

static vertex_range range_of(const roost_mesh *mesh, const roost_building_draw *draw)
{
    vertex_range range = {UINT32_MAX, 0};
    size_t at = draw->first_index;
    size_t end = at + draw->index_count;
    if (mesh->indices && draw->index_count >= 8) {
        rst_bits low = rst_splat16(UINT16_MAX);
        rst_bits high = rst_splat16(0);
        for (; at + 8 <= end; at += 8) {
            rst_bits indices = rst_load_bits(mesh->indices + at);
            low = rst_min_u16(low, indices);
            high = rst_max_u16(indices, high);
        }
        uint16_t lanes[2][8];
        rst_store_bits(lanes[0], low);
        rst_store_bits(lanes[1], high);
        for (int i = 0; i < 8; i++)
            range = (vertex_range){rst_min(range.first, lanes[0][i]),
                                   lanes[1][i] > range.last ? lanes[1][i] : range.last};
    }
    for (; at < end; at++) {
        uint32_t index = rst_mesh_index(mesh, at);
        range = (vertex_range){rst_min(range.first, index), index > range.last ? index : range.last};
    }
    return range;
}

static roost_code measure(rst_group_reader *reader, vertex_range range, roost_box *box)
{
    const roost_mesh *mesh = reader->meshes.walls;
    const size_t stride = mesh->layout.stride;
    rst_extent extent = RST_EMPTY_EXTENT;
    roost_code code = ROOST_OK;
    for (uint32_t first = range.first; !code && first <= range.last; first += VERTEX_PIECE) {
        uint32_t count = rst_min(range.last + 1 - first, VERTEX_PIECE);
        const uint8_t *vertex = (const uint8_t *)mesh->vertex_data + first * stride;
        RST_UNROLL(4)
        for (uint32_t i = 0; i < count; i++, vertex += stride)
            extent = rst_extent_with(extent, rst_load4(vertex), rst_load4(vertex));
        code = rst_group_spend(reader, count);
    }
    *box = rst_box_between(extent.low, extent.high);
    return code;
}

/* The stored boxes are coarse, and late files have none. Real draws barely overlap; once those of another
 * file have cost several passes over the mesh, the rest get the box of all of it. */
static roost_code bound_draws(rst_group_reader *reader)
{
    const roost_mesh *mesh = reader->meshes.walls;
    roost_building_group *shown = &reader->group->shown;
    int64_t allowance = 8 * ((int64_t)mesh->vertex_count + mesh->index_count);
    roost_building_draw *draw = reader->draws;
    roost_building_draw *end = draw + shown->draw_count;
    roost_code code = ROOST_OK;
    for (; !code && draw < end && allowance > 0; draw++) {
        vertex_range range = range_of(mesh, draw);
        reader->work += draw->index_count / 8;
        allowance -= draw->index_count + range.last - range.first;
        code = measure(reader, range, &draw->bounds);
        rst_box_enclose(&shown->bounds, &draw->bounds);
    }
    if (code || draw == end)
        return code;
    roost_box whole;
    code = measure(reader, (vertex_range){0, mesh->vertex_count - 1}, &whole);
    rst_box_enclose(&shown->bounds, &whole);
    for (; draw < end; draw++)
        draw->bounds = whole;
    return code;
}

roost_code rst_read_group_walls(rst_group_reader *reader)
{
    uint32_t index_count = read_draws(reader);
    if (!index_count)
        return ROOST_OK;
    roost_code code = rst_read_group_vertices(reader, index_count);
    if (!code)
        code = read_indices(reader);
    return code ? code : bound_draws(reader);
}
