/* Meshes as Godot's surfaces: each draw with just the vertices that it uses, in the layout of format
 * version 2. This runs on workers. */
#include "render/upload/upload.h"

#include "render/affine.h"
#include "transform.h"

#include <godot/PackedByteArray.h>
#include <godot/RenderingServer.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A larger draw is cut up, so that no part is much over 200 KB. */
#define MAX_VERTICES 4096U
#define MAX_INDICES 24576U
#define MAX_SURFACES 256U /* Godot's limit for one mesh */

#define FORMAT(name) ((uint64_t)GD_RenderingServer_ARRAY_FORMAT_##name)
#define POSITION_BYTES 12U
#define NORMAL_BYTES 4U
#define SKIN_BYTES 16U

typedef struct builder builder;

typedef struct vertex_layout {
    uint64_t format;
    size_t attribute_bytes;
    void (*convert)(const builder *self, uint32_t vertex, float normal[3], uint8_t *attributes);
} vertex_layout;

struct builder {
    render_mesh *mesh;
    const roost_mesh_info *info;
    const vertex_layout *layout;
    roost_code code;
    uint32_t uv_offsets[3];
    uint16_t bone_places[256]; /* in Godot's skeleton */
    uint32_t surfaces_in_patch[PATCHES];

    /* The surface that is being gathered. */
    uint32_t patch, draw, vertex_count, index_count;
    uint32_t vertices[MAX_VERTICES];
    uint16_t indices[MAX_INDICES];
    uint16_t places[]; /* for each of Roost's vertices: 0, or 1 more than its place in `vertices` */
};

static const uint8_t *vertex_at(const builder *self, uint32_t vertex)
{
    const roost_mesh *mesh = self->info->mesh;
    return (const uint8_t *)mesh->vertex_data + (size_t)vertex * mesh->layout.stride;
}

static void widen_normal(const int8_t stored[3], float normal[3])
{
    for (int i = 0; i < 3; i++)
        normal[i] = stored[i];
}

static void convert_model(const builder *self, uint32_t vertex, float normal[3], uint8_t *attributes)
{
    const roost_vertex *from = &self->info->mesh->vertices[vertex];
    memcpy(normal, from->normal, sizeof from->normal);
    memcpy(attributes, from->uv, sizeof from->uv);
}

static void convert_horizon(const builder *self, uint32_t vertex, float normal[3], uint8_t *attributes)
{
    widen_normal(((const roost_terrain_vertex *)self->info->mesh->vertex_data)[vertex].normal, normal);
}

static void convert_terrain(const builder *self, uint32_t vertex, float normal[3], uint8_t *attributes)
{
    const roost_terrain_vertex *from = (const roost_terrain_vertex *)self->info->mesh->vertex_data + vertex;
    uint32_t row = vertex % ROOST_CHUNK_VERTICES / 17, column = vertex % ROOST_CHUNK_VERTICES % 17;
    bool is_centre = column > 8;
    float cells[2] = {(float)column - (is_centre ? 8.5F : 0), (float)row + (is_centre ? 0.5F : 0)};
    widen_normal(from->normal, normal);
    memcpy(attributes, from->color, 3);
    attributes[3] = (uint8_t)place_in_patch(from->chunk);
    memcpy(attributes + 4, cells, sizeof cells);
}

static void convert_liquid(const builder *self, uint32_t vertex, float normal[3], uint8_t *attributes)
{
    const roost_liquid_vertex *from = (const roost_liquid_vertex *)self->info->mesh->vertex_data + vertex;
    memcpy(attributes, (float[]){from->uv[0], from->uv[1], from->depth, 0}, 4 * sizeof(float));
}

/* The group's ambient light goes into its vertices, so that groups can share materials. It goes as a float,
 * since Compatibility reads only the first byte of a custom attribute of four. */
static void convert_building(const builder *self, uint32_t vertex, float normal[3], uint8_t *attributes)
{
    const uint8_t *bytes = vertex_at(self, vertex);
    const roost_building_vertex *from = (const void *)bytes;
    widen_normal(from->normal, normal);
    const uint8_t *ambient = self->info->group->ambient;
    float weight_and_ambient[2] = {(float)from->blend / 255,
                                   (float)(ambient[0] << 16 | ambient[1] << 8 | ambient[2])};
    memcpy(attributes, from->color, 4);
    for (size_t i = 0; i < 3; i++)
        memcpy(attributes + 4 + 8 * i, bytes + self->uv_offsets[i], 8);
    memcpy(attributes + 28, weight_and_ambient, sizeof weight_and_ambient);
}

static const vertex_layout layouts[] = {
    [ROOST_MESH_MODEL] = {FORMAT(TEX_UV) | FORMAT(TEX_UV2), 16, convert_model},
    [ROOST_MESH_TERRAIN] = {FORMAT(COLOR) | FORMAT(TEX_UV), 12, convert_terrain},
    [ROOST_MESH_LIQUID] = {FORMAT(TEX_UV) | FORMAT(TEX_UV2), 16, convert_liquid},
    [ROOST_MESH_BUILDING] = {FORMAT(COLOR) | FORMAT(TEX_UV) | FORMAT(TEX_UV2) | FORMAT(CUSTOM0) |
                                 (uint64_t)GD_RenderingServer_ARRAY_CUSTOM_RGBA_FLOAT
                                     << FORMAT(CUSTOM0_SHIFT),
                             36, convert_building},
    [ROOST_MESH_HORIZON] = {0, 0, convert_horizon},
};

/* Onto an octahedron, whose lower half is folded outward. Without a direction, it points up. */
static void encode_normal(const float normal[3], uint8_t *out)
{
    float sum = fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]);
    bool has_direction = sum > 1e-12F && isfinite(sum);
    float flat[2] = {has_direction ? normal[0] / sum : 0, has_direction ? normal[1] / sum : 1};
    uint16_t encoded[2];
    for (int i = 0; i < 2; i++) {
        float folded = has_direction && normal[2] < 0 ? copysignf(1 - fabsf(flat[!i]), flat[i]) : flat[i];
        encoded[i] = (uint16_t)((folded * 0.5F + 0.5F) * UINT16_MAX);
    }
    memcpy(out, encoded, sizeof encoded);
}

static void convert_skin(const builder *self, uint32_t vertex, uint8_t *out)
{
    const roost_vertex *from = &self->info->mesh->vertices[vertex];
    uint16_t skin[8] = {0}, *weights = skin + 4;
    for (int i = 0; i < 4; i++) {
        skin[i] = from->weights[i] ? self->bone_places[from->bones[i]] : 0;
        weights[i] = (uint16_t)(from->weights[i] * 257);
    }
    if (!(weights[0] | weights[1] | weights[2] | weights[3]))
        weights[0] = UINT16_MAX;
    memcpy(out, skin, sizeof skin);
}

static void choose_bones(builder *self)
{
    const roost_mesh *from = self->info->mesh;
    render_mesh *mesh = self->mesh;
    for (const roost_vertex *vertex = from->vertices; vertex < from->vertices + from->vertex_count; vertex++)
        for (int i = 0; i < 4; i++)
            if (vertex->weights[i] && !self->bone_places[vertex->bones[i]]) {
                mesh->bones[mesh->bone_count++] = vertex->bones[i];
                self->bone_places[vertex->bones[i]] = (uint16_t)mesh->bone_count;
            }
}

gd_dictionary surface_describe(uint64_t format, gd_packed_byte_array arrays[4], uint32_t vertex_count,
                               const roost_box *bounds)
{
    static const char *const keys[] = {"vertex_data", "attribute_data", "skin_data", "index_data"};
    format |= FORMAT(VERTEX) | FORMAT(INDEX) | (uint64_t)GD_RenderingServer_ARRAY_FLAG_FORMAT_VERSION_2;
    gd_dictionary surface = gd_dictionary_new();
    gd_put(&surface, "primitive", gd_from_int(GD_RenderingServer_PRIMITIVE_TRIANGLES));
    gd_put(&surface, "format", gd_from_int((int64_t)format));
    gd_put(&surface, "vertex_count", gd_from_int(vertex_count));
    gd_put(&surface, "index_count", gd_from_int(gd_PackedByteArray_size(&arrays[ARRAY_INDICES]) / 2));
    gd_put(&surface, "aabb", gd_from_aabb(to_godot_box(bounds)));
    for (int i = 0; i < 4; i++)
        gd_put(&surface, keys[i], gd_move(GD_PACKED_BYTE_ARRAY, &arrays[i]));
    return surface;
}

static roost_box write_vertices(const builder *self, uint8_t *const out[4])
{
    roost_box bounds = BOX_EMPTY;
    uint8_t *normals = out[ARRAY_VERTICES] + (size_t)self->vertex_count * POSITION_BYTES;
    uint8_t *attributes = out[ARRAY_ATTRIBUTES];
    for (size_t i = 0; i < self->vertex_count; i++) {
        float position[3], normal[3] = {0};
        memcpy(position, vertex_at(self, self->vertices[i]), sizeof position);
        memcpy(out[ARRAY_VERTICES] + i * POSITION_BYTES, position, sizeof position);
        box_include(&bounds, position);
        self->layout->convert(self, self->vertices[i], normal,
                              attributes ? attributes + i * self->layout->attribute_bytes : NULL);
        encode_normal(normal, normals + i * NORMAL_BYTES);
        if (out[ARRAY_SKIN])
            convert_skin(self, self->vertices[i], out[ARRAY_SKIN] + i * SKIN_BYTES);
    }
    return bounds;
}

static roost_code add_surface(builder *self)
{
    render_mesh *mesh = self->mesh;
    if (self->surfaces_in_patch[self->patch] == MAX_SURFACES)
        return ROOST_OVER_LIMIT;
    size_t count = self->vertex_count, total = 0;
    size_t sizes[4] = {count * (POSITION_BYTES + NORMAL_BYTES), count * self->layout->attribute_bytes,
                       mesh->bone_count ? count * SKIN_BYTES : 0, self->index_count * sizeof(uint16_t)};
    gd_packed_byte_array arrays[4] = {0};
    uint8_t *out[4];
    mesh_surface *surfaces = realloc(mesh->surfaces, (mesh->surface_count + 1) * sizeof *surfaces);
    mesh->surfaces = surfaces ? surfaces : mesh->surfaces;
    bool has_memory = surfaces != NULL;
    for (int i = 0; i < 4; i++) {
        out[i] = bytes_resize(&arrays[i], sizes[i]);
        has_memory &= out[i] || !sizes[i];
        total += sizes[i];
    }
    upload_part *part = has_memory ? upload_add_part(&mesh->upload, self->patch, total) : NULL;
    if (!part) {
        for (int i = 0; i < 4; i++)
            gd_free(&arrays[i]);
        return ROOST_NO_MEMORY;
    }
    roost_box bounds = write_vertices(self, out);
    memcpy(out[ARRAY_INDICES], self->indices, sizes[ARRAY_INDICES]);
    uint64_t skin = mesh->bone_count ? FORMAT(BONES) | FORMAT(WEIGHTS) : 0;
    part->surface =
        surface_describe(self->layout->format | FORMAT(NORMAL) | skin, arrays, self->vertex_count, &bounds);
    surfaces[mesh->surface_count++] = (mesh_surface){
        .patch = self->patch, .index = self->surfaces_in_patch[self->patch]++, .draw = self->draw};
    mesh->triangle_count += self->index_count / 3;
    return ROOST_OK;
}

static void end_surface(builder *self)
{
    if (self->index_count && !self->code)
        self->code = add_surface(self);
    while (self->vertex_count)
        self->places[self->vertices[--self->vertex_count]] = 0;
    self->index_count = 0;
}

/* Triangles join the last surface if that has the same patch and draw. */
static void add_triangles(builder *self, uint32_t patch, uint32_t draw, uint32_t first_index, uint32_t count)
{
    const roost_mesh *from = self->info->mesh;
    if (patch != self->patch || draw != self->draw)
        end_surface(self);
    self->patch = patch;
    self->draw = draw;
    for (uint32_t triangle = 0; triangle < count / 3 && !self->code; triangle++) {
        if (self->vertex_count + 3 > MAX_VERTICES || self->index_count == MAX_INDICES)
            end_surface(self);
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t i = first_index + 3 * triangle + corner;
            uint32_t vertex = from->indices ? from->indices[i] : ((const uint32_t *)from->index_data)[i];
            if (!self->places[vertex]) {
                self->vertices[self->vertex_count++] = vertex;
                self->places[vertex] = (uint16_t)self->vertex_count;
            }
            self->indices[self->index_count++] = (uint16_t)(self->places[vertex] - 1);
        }
    }
}

static void add_model(builder *self, const roost_model *model)
{
    if (model->bone_count)
        choose_bones(self);
    for (uint32_t i = 0; i < model->draw_count; i++)
        add_triangles(self, 0, i, model->draws[i].first_index, model->draws[i].index_count);
}

static void add_terrain(builder *self, const roost_terrain *terrain)
{
    for (uint32_t patch = 0; patch < PATCHES; patch++)
        for (uint32_t draw = 0; draw < terrain->draw_count; draw++)
            for (uint32_t i = 0; i < terrain->draws[draw].chunk_count; i++) {
                uint32_t number = terrain->chunk_order[terrain->draws[draw].first_chunk + i];
                const roost_terrain_chunk *chunk = &terrain->chunks[number];
                if (patch_of_chunk(number) == patch)
                    add_triangles(self, patch, draw, chunk->first_index, chunk->index_count);
            }
}

static void add_liquid(builder *self, const roost_liquid *liquid)
{
    for (uint32_t i = 0; i < liquid->draw_count; i++)
        add_triangles(self, 0, i, liquid->draws[i].first_index, liquid->draws[i].index_count);
}

/* The draws of one material become one surface. */
static void add_group(builder *self, const roost_building_group *group)
{
    const roost_mesh *from = self->info->mesh;
    for (const roost_attribute *each = from->attributes; each < from->attributes + from->attribute_count;
         each++)
        if (each->semantic >= ROOST_ATTRIBUTE_UV0 && each->semantic <= ROOST_ATTRIBUTE_UV2)
            self->uv_offsets[each->semantic - ROOST_ATTRIBUTE_UV0] = each->offset;
    for (uint32_t material = 0, next; material != ROOST_NONE && !self->code; material = next) {
        next = ROOST_NONE;
        for (const roost_building_draw *draw = group->draws; draw < group->draws + group->draw_count;
             draw++) {
            if (draw->material == material)
                add_triangles(self, 0, material, draw->first_index, draw->index_count);
            else if (draw->material > material && draw->material < next)
                next = draw->material;
        }
    }
}

roost_code mesh_convert(render_mesh *mesh, const roost_mesh_info *info)
{
    if (info->mesh->kind > ROOST_MESH_HORIZON)
        return ROOST_UNSUPPORTED;
    builder *self = calloc(1, sizeof *self + info->mesh->vertex_count * sizeof *self->places);
    if (!self)
        return ROOST_NO_MEMORY;
    self->mesh = mesh;
    self->info = info;
    self->layout = &layouts[info->mesh->kind];
    if (info->model)
        add_model(self, info->model);
    else if (info->terrain)
        add_terrain(self, info->terrain);
    else if (info->liquid)
        add_liquid(self, info->liquid);
    else if (info->group)
        add_group(self, info->group);
    else
        add_triangles(self, 0, 0, 0, info->mesh->index_count);
    end_surface(self);
    roost_code code = self->code;
    free(self);
    return code;
}
