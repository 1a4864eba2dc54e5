/* Builds the vertex and index buffers, the bounds and the collision mesh. */
#include "reader.h"
#include "scan.h"

#include "../../mesh/mesh.h"

/* Elements between chances to yield. One bad vertex sends only its own piece down the slow path. */
#define VERTEX_PIECE 256U
#define INDEX_PIECE 12288U

#define ADDRESSABLE_VERTICES 65536U

static const roost_attribute attributes[] = {
    {ROOST_ATTRIBUTE_POSITION, ROOST_COMPONENT_FLOAT, 3, offsetof(roost_vertex, position)},
    {ROOST_ATTRIBUTE_WEIGHTS, ROOST_COMPONENT_UNORM8, 4, offsetof(roost_vertex, weights)},
    {ROOST_ATTRIBUTE_BONES, ROOST_COMPONENT_UINT8, 4, offsetof(roost_vertex, bones)},
    {ROOST_ATTRIBUTE_NORMAL, ROOST_COMPONENT_FLOAT, 3, offsetof(roost_vertex, normal)},
    {ROOST_ATTRIBUTE_UV0, ROOST_COMPONENT_FLOAT, 2, offsetof(roost_vertex, uv[0])},
    {ROOST_ATTRIBUTE_UV1, ROOST_COMPONENT_FLOAT, 2, offsetof(roost_vertex, uv[1])},
};
static const rst_mesh_format mesh_format = RST_MESH_FORMAT(ROOST_MESH_MODEL, roost_vertex, attributes);

static void turn_y_up(float point[3])
{
    rst_store3(point, rst_to_y_up(rst_load3(point)));
}

static void store_extent(rst_extent extent, roost_box *box)
{
    rst_store3(box->min, rst_min4(extent.low, extent.high));
    rst_store3(box->max, rst_max4(extent.low, extent.high));
}

static void set_bounds(const rst_model_reader *reader, rst_extent extent)
{
    roost_box *bounds = &reader->model->shown.bounds;
    if (reader->options->up_axis == ROOST_UP_Y)
        extent = (rst_extent){rst_to_y_up(extent.low), rst_to_y_up(extent.high)};
    store_extent(extent, bounds);
    roost_box stored;
    if (rst_read_box(reader, reader->image.data + reader->layout->bounds_field, &stored)) {
        rst_store3(bounds->min, rst_min4(rst_load3(bounds->min), rst_load3(stored.min)));
        rst_store3(bounds->max, rst_max4(rst_load3(bounds->max), rst_load3(stored.max)));
    }
}

static roost_code read_vertices(rst_model_reader *reader, roost_vertex *vertices)
{
    rst_records records = reader->parts[RST_VERTICES];
    uint32_t bone_count = reader->parts[RST_BONES].count;
    rst_extent extent = RST_EMPTY_EXTENT;
    unsigned faults = 0;
    for (uint32_t first = 0; first < records.count; first += VERTEX_PIECE) {
        uint32_t count = rst_min(records.count - first, VERTEX_PIECE);
        faults |= rst_copy_vertices(vertices + first, rst_record(records, first), count, bone_count, &extent);
        for (uint32_t i = first; reader->options->up_axis == ROOST_UP_Y && i < first + count; i++) {
            turn_y_up(vertices[i].position);
            turn_y_up(vertices[i].normal);
        }
        roost_code code = rst_spend(reader, 10 * count);
        if (code != ROOST_OK)
            return code;
    }
    if (faults & RST_BAD_POSITION)
        rst_complain(reader, ROOST_CORRUPT, "vertex positions", "some are NaN or huge, and were set to 0");
    if ((faults & RST_BAD_BONE) && bone_count)
        rst_complain(reader, ROOST_CORRUPT, "vertex bones",
                     "some are not among its %u bones, and were dropped", bone_count);
    set_bounds(reader, extent);
    return ROOST_OK;
}

static void reverse_winding(uint16_t *indices, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += 3) {
        uint16_t second = indices[i + 1];
        indices[i + 1] = indices[i + 2];
        indices[i + 2] = second;
    }
}

/* Returns the largest result. */
static uint16_t apply_map(uint16_t *indices, uint32_t count, const uint8_t *map)
{
    uint16_t largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = rst_u16(map + (size_t)2 * indices[i]);
        largest = indices[i] > largest ? indices[i] : largest;
    }
    return largest;
}

static roost_code read_indices(rst_model_reader *reader, uint16_t *indices)
{
    const rst_skin *skin = &reader->skin;
    uint32_t vertex_count = reader->parts[RST_VERTICES].count;
    uint32_t unmapped =
        rst_count_ascending(skin->vertex_map.data, rst_min(skin->vertex_map.count, ADDRESSABLE_VERTICES));
    roost_code code = ROOST_OK;
    for (uint32_t first = 0; first < skin->indices.count && code == ROOST_OK; first += INDEX_PIECE) {
        uint32_t count = rst_min(skin->indices.count - first, INDEX_PIECE);
        uint32_t largest = rst_copy_indices(indices + first, rst_record(skin->indices, first), count);
        if (largest >= skin->vertex_map.count)
            return rst_fail(reader->context->error, ROOST_CORRUPT,
                            "%s: indices: %u is not among the skin's %u vertices", skin->path, largest,
                            skin->vertex_map.count);
        if (largest >= unmapped)
            largest = apply_map(indices + first, count, skin->vertex_map.data);
        if (largest >= vertex_count)
            return rst_fail(reader->context->error, ROOST_CORRUPT,
                            "%s: vertex map: %u is not among the model's %u vertices: the skin is damaged, "
                            "or another model's",
                            skin->path, largest, vertex_count);
        if (reader->options->winding == ROOST_WINDING_CW)
            reverse_winding(indices + first, count);
        code = rst_spend(reader, count);
    }
    return code;
}

roost_code rst_read_mesh(rst_model_reader *reader)
{
    uint32_t vertex_count = reader->parts[RST_VERTICES].count;
    uint32_t index_count = reader->skin.indices.count;
    if (index_count == 0) {
        rst_read_box(reader, reader->image.data + reader->layout->bounds_field, &reader->model->shown.bounds);
        return ROOST_OK;
    }
    reader->mesh = rst_mesh_alloc(reader->context, reader->path, &mesh_format, vertex_count, index_count);
    if (!reader->mesh)
        return ROOST_NO_MEMORY;
    reader->mesh_size = rst_mesh_size(reader->mesh);

    roost_vertex *vertices = (roost_vertex *)reader->mesh->vertices;
    uint16_t *indices = (uint16_t *)reader->mesh->indices;
    reader->mesh->layout = (roost_vertex_layout){sizeof *vertices,
                                                 offsetof(roost_vertex, position),
                                                 offsetof(roost_vertex, weights),
                                                 offsetof(roost_vertex, bones),
                                                 offsetof(roost_vertex, normal),
                                                 offsetof(roost_vertex, uv[0]),
                                                 offsetof(roost_vertex, uv[1])};
    roost_code code = read_indices(reader, indices);
    return code == ROOST_OK ? read_vertices(reader, vertices) : code;
}

/* Clears `is_tame` when one of them is not. */
static roost_code read_points(rst_model_reader *reader, rst_records records, float *points,
                              rst_extent *extent, bool *is_tame)
{
    bool is_y_up = reader->options->up_axis == ROOST_UP_Y;
    roost_code code = ROOST_OK;
    for (uint32_t first = 0; first < records.count && code == ROOST_OK; first += INDEX_PIECE) {
        uint32_t end = rst_min(records.count, first + INDEX_PIECE);
        rst_extent grown = *extent;
        bool are_tame = true;
        for (size_t i = first; i < end; i++) {
            rst_f4 point = rst_load3(records.data + 12 * i);
            point = is_y_up ? rst_to_y_up(point) : point;
            are_tame &= rst_is_tame4(point);
            grown = (rst_extent){rst_min4(grown.low, point), rst_max4(grown.high, point)};
            rst_store3(points + 3 * i, point);
        }
        *extent = grown;
        *is_tame &= are_tame;
        code = rst_spend(reader, 3 * (end - first));
    }
    return code;
}

static roost_code read_collision_indices(rst_model_reader *reader, const roost_collision *collision,
                                         bool *is_sound)
{
    uint32_t total = collision->triangle_count * 3;
    roost_code code = ROOST_OK;
    for (uint32_t first = 0; first < total && code == ROOST_OK; first += INDEX_PIECE) {
        uint32_t count = rst_min(total - first, INDEX_PIECE);
        uint16_t *indices = (uint16_t *)collision->indices + first;
        *is_sound &= rst_copy_indices(indices, rst_record(reader->parts[RST_COLLISION_INDICES], first),
                                      count) < collision->vertex_count;
        if (reader->options->winding == ROOST_WINDING_CW)
            reverse_winding(indices, count);
        code = rst_spend(reader, count);
    }
    return code;
}

roost_code rst_read_collision(rst_model_reader *reader)
{
    roost_collision *collision = &reader->model->shown.collision;
    rst_extent extent = RST_EMPTY_EXTENT;
    bool is_sound = true;
    roost_code code = read_collision_indices(reader, collision, &is_sound);
    if (code == ROOST_OK && collision->triangle_count)
        code = read_points(reader, reader->parts[RST_COLLISION_POSITIONS], (float *)collision->positions,
                           &extent, &is_sound);
    if (code != ROOST_OK)
        return code;
    if (!is_sound)
        rst_complain(reader, ROOST_CORRUPT, "collision mesh",
                     "an index or a position is bad, so it is left out");
    if (!is_sound || collision->triangle_count == 0) {
        *collision = (roost_collision){0};
        return ROOST_OK;
    }
    store_extent(extent, &collision->bounds);

    rst_records normals = reader->parts[RST_COLLISION_NORMALS];
    bool has_normals = normals.count == collision->triangle_count;
    if (has_normals)
        code = read_points(reader, normals, (float *)collision->normals, &extent, &has_normals);
    if (!has_normals)
        collision->normals = NULL;
    return code;
}
