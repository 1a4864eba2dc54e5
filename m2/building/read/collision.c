/* Keeps the triangles that collide, only the vertices that they use, and a tree of boxes over them. */
#include "group.h"

#include "../tree.h"

#define PIECE 4096U /* a multiple of RST_LEAF_TRIANGLES and of WORD_MARKS */
#define WORD_MARKS 64U
#define MOST_VERTICES 65536U /* a roost_collision's indices have 16 bits */

/* A face's flags. */
#define DETAIL 0x4U
#define COLLIDES 0x8U
#define RENDERED 0x20U

typedef struct collider {
    rst_group_reader *reader;
    uint32_t face_count, triangle_count, vertex_count;
    uint32_t *faces;   /* those that collide. It starts the block of `is_used` */
    uint16_t *numbers; /* of each stored vertex that is kept */
    uint8_t *is_used;

    roost_box *tree;
    float *positions;
    uint16_t *indices;
} collider;

typedef roost_code piece_step(collider *self, uint32_t first, uint32_t end);

static roost_code in_pieces(collider *self, uint32_t count, piece_step *step)
{
    roost_code code = ROOST_OK;
    for (uint32_t first = 0; !code && first < count; first += PIECE) {
        uint32_t end = rst_min(first + PIECE, count);
        code = step(self, first, end);
        if (!code)
            code = rst_group_spend(self->reader, 2 * (end - first));
    }
    return code;
}

static roost_code list_faces(collider *self, uint32_t first, uint32_t end)
{
    const uint8_t *flags = self->reader->faces.data;
    const size_t size = self->reader->face_size;
    uint32_t *next = self->faces + self->triangle_count;
    RST_UNROLL(4)
    for (uint32_t face = first; face < end; face++) {
        unsigned bits = flags[face * size] & (DETAIL | COLLIDES | RENDERED);
        const uint64_t colliding = 1ULL << COLLIDES | 1ULL << (COLLIDES | DETAIL) | 1ULL << RENDERED |
                                   1ULL << (RENDERED | COLLIDES) | 1ULL << (RENDERED | COLLIDES | DETAIL);
        *next = face;
        next += colliding >> bits & 1;
    }
    self->triangle_count = (uint32_t)(next - self->faces);
    return ROOST_OK;
}

RST_INLINE roost_code mark_with(collider self, uint32_t first, uint32_t end, uint32_t index_size)
{
    const uint8_t *indices = self.reader->indices;
    const uint32_t vertex_count = self.reader->vertex_count;
    for (uint32_t i = first; i < end; i++) {
        size_t at = (size_t)3 * self.faces[i];
        RST_UNROLL(3)
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t index = rst_stored_index(indices, index_size, at + corner);
            if (RST_RARELY(index >= vertex_count))
                return rst_fail_index(self.reader, index);
            self.is_used[index] = 1;
        }
    }
    return ROOST_OK;
}

static roost_code mark_vertices(collider *self, uint32_t first, uint32_t end)
{
    return self->reader->index_size == 2 ? mark_with(*self, first, end, 2) : mark_with(*self, first, end, 4);
}

/* The marks of WORD_MARKS vertices, as bits. Most vertices are in long runs that are not used. */
static uint64_t marks_from(const collider *self, uint32_t vertex)
{
    uint64_t marks = 0;
    RST_UNROLL(8)
    for (uint32_t i = 0; i < WORD_MARKS; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, self->is_used + vertex + i, sizeof bytes);
        marks |= bytes * 0x0102040810204080U >> 56 << i; /* gathers the low bit of each byte */
    }
    return marks;
}

static roost_code count_vertices(collider *self, uint32_t first, uint32_t end)
{
    for (uint32_t word = first; word < end; word += WORD_MARKS)
        self->vertex_count += rst_popcount(marks_from(self, word));
    return ROOST_OK;
}

RST_INLINE void store_box(roost_box *box, rst_extent extent)
{
    rst_store4(box, extent.low);
    rst_store3(box->max, extent.high);
}

static roost_code copy_vertices(collider *self, uint32_t first, uint32_t end)
{
    const uint8_t *stored = self->reader->positions;
    const size_t last = self->reader->vertex_count - 1;
    const bool is_y_up = self->reader->root->options.up_axis == ROOST_UP_Y;
    uint16_t *numbers = self->numbers;
    float *positions = self->positions;
    size_t count = self->vertex_count;
    for (uint32_t word = first; word < end; word += WORD_MARKS) {
        for (uint64_t marks = marks_from(self, word); marks; marks &= marks - 1) {
            size_t vertex = word + rst_trailing_zeros(marks);
            const uint8_t *at = stored + 12 * vertex;
            rst_f4 point = RST_RARELY(vertex == last) ? rst_load3(at) : rst_load4(at);
            if (RST_RARELY(!rst_is_tame4(point)))
                point = rst_wmo_point(at, ROOST_UP_Z);
            rst_store4(positions + 3 * count, is_y_up ? rst_to_y_up(point) : point);
            numbers[vertex] = (uint16_t)count++;
        }
    }
    self->vertex_count = (uint32_t)count;
    return ROOST_OK;
}

RST_INLINE void copy_triangles_with(collider self, uint32_t first, uint32_t end, uint32_t index_size)
{
    const uint8_t *stored = self.reader->indices;
    const size_t second = self.reader->root->options.winding == ROOST_WINDING_CW ? 2 : 1;
    const uint32_t *face = self.faces + first;
    uint16_t *out = self.indices + (size_t)3 * first;
    for (uint32_t leaf = first; leaf < end; leaf += RST_LEAF_TRIANGLES) {
        rst_extent extent = RST_EMPTY_EXTENT;
        for (const uint32_t *stop = face + rst_min(RST_LEAF_TRIANGLES, end - leaf); face < stop;
             face++, out += 3) {
            const uint8_t *triangle = stored + (size_t)3 * index_size * *face;
            size_t a = self.numbers[rst_stored_index(triangle, index_size, 0)];
            size_t b = self.numbers[rst_stored_index(triangle, index_size, 1)];
            size_t c = self.numbers[rst_stored_index(triangle, index_size, 2)];
            out[0] = (uint16_t)a;
            out[second] = (uint16_t)b;
            out[3 - second] = (uint16_t)c;
            rst_f4 corners[3] = {rst_load4(self.positions + 3 * a), rst_load4(self.positions + 3 * b),
                                 rst_load4(self.positions + 3 * c)};
            extent = rst_extent_with(extent, rst_min4(rst_min4(corners[0], corners[1]), corners[2]),
                                     rst_max4(rst_max4(corners[0], corners[1]), corners[2]));
        }
        store_box(&self.tree[leaf / RST_LEAF_TRIANGLES], extent);
    }
}

static roost_code copy_triangles(collider *self, uint32_t first, uint32_t end)
{
    if (self->reader->index_size == 2)
        copy_triangles_with(*self, first, end, 2);
    else
        copy_triangles_with(*self, first, end, 4);
    return ROOST_OK;
}

static roost_code bound_parents(const collider *self, const rst_tree_shape *shape)
{
    roost_code code = ROOST_OK;
    roost_box *parent = self->tree + shape->starts[1];
    for (uint32_t level = 0; level + 1 < shape->level_count; level++) {
        uint32_t end = shape->starts[level + 1];
        for (uint32_t first = shape->starts[level]; !code && first < end; first += RST_NODE_CHILDREN) {
            rst_extent extent = RST_EMPTY_EXTENT;
            for (uint32_t child = first; child < rst_min(first + RST_NODE_CHILDREN, end); child++)
                extent = rst_extent_with(extent, rst_load3(self->tree[child].min),
                                         rst_load3(self->tree[child].max));
            store_box(parent++, extent);
            code = rst_group_spend(self->reader, 8);
        }
    }
    return code;
}

static roost_code keep(collider *self)
{
    rst_group_reader *reader = self->reader;
    rst_building_group *group = reader->group;
    rst_tree_shape shape = rst_tree_shape_of(self->triangle_count);
    uint32_t box_count = shape.starts[shape.level_count];
    size_t float_count = (size_t)3 * self->vertex_count + 1; /* positions are moved four floats at a time */
    size_t size = box_count * sizeof *self->tree + float_count * sizeof *self->positions +
                  (size_t)3 * self->triangle_count * sizeof *self->indices;
    group->tree = self->tree = rst_checked_alloc(reader->context, reader->path, size);
    if (!self->tree)
        return ROOST_NO_MEMORY;
    self->positions = (float *)(self->tree + box_count);
    self->indices = (uint16_t *)(self->positions + float_count);
    self->vertex_count = 0;
    roost_code code = in_pieces(self, reader->vertex_count, copy_vertices);
    if (!code)
        code = in_pieces(self, self->triangle_count, copy_triangles);
    if (!code)
        code = bound_parents(self, &shape);
    if (code)
        return code;
    group->shown.collision = (roost_collision){.positions = self->positions,
                                               .indices = self->indices,
                                               .vertex_count = self->vertex_count,
                                               .triangle_count = self->triangle_count,
                                               .bounds = self->tree[box_count - 1]};
    group->shared.size += size;
    rst_box_enclose(&group->shown.bounds, &group->shown.collision.bounds);
    return ROOST_OK;
}

static roost_code choose_and_keep(collider *self)
{
    rst_group_reader *reader = self->reader;
    roost_code code = in_pieces(self, self->face_count, list_faces);
    if (!code)
        code = in_pieces(self, self->triangle_count, mark_vertices);
    if (!code)
        code = in_pieces(self, reader->vertex_count, count_vertices);
    if (code || !self->triangle_count)
        return code;
    if (self->vertex_count <= MOST_VERTICES)
        return keep(self);
    rst_warn(reader->context, ROOST_OVER_LIMIT,
             "%s: collision: left out: %u vertices is over the limit of %u", reader->path, self->vertex_count,
             MOST_VERTICES);
    return ROOST_OK;
}

roost_code rst_read_group_collision(rst_group_reader *reader)
{
    collider self = {.reader = reader,
                     .face_count = rst_min(reader->faces.size / reader->face_size, reader->index_count / 3)};
    if (!self.face_count || reader->group->shown.flags & (ROOST_GROUP_UNREACHABLE | ROOST_GROUP_ANTIPORTAL))
        return ROOST_OK;
    size_t mark_count = (size_t)reader->vertex_count + WORD_MARKS;
    self.faces =
        rst_checked_alloc(reader->context, reader->path,
                          self.face_count * sizeof *self.faces + mark_count * (sizeof *self.numbers + 1));
    if (!self.faces)
        return ROOST_NO_MEMORY;
    self.numbers = (uint16_t *)(self.faces + self.face_count);
    self.is_used = memset(self.numbers + mark_count, 0, mark_count);
    roost_code code = choose_and_keep(&self);
    reader->context->free(reader->context->user, self.faces);
    return code;
}
